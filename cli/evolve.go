package cli

import urfave "github.com/urfave/cli/v2"

func (p *program) evolveCommand() *urfave.Command {
	command := p.learnerCommand("evolve", "evolve an evaluator by NEAT with NSGA-II", "generations", "population", "trials")
	command.Flags = append(command.Flags, clusterFlags()...)
	return command
}
