package cli

import urfave "github.com/urfave/cli/v2"

func (p *program) evolveCommand() *urfave.Command {
	return p.learnerCommand("evolve", "evolve an evaluator by NEAT with NSGA-II", "generations", "population", "trials")
}
