package cli

import urfave "github.com/urfave/cli/v2"

func (p *program) trainCommand() *urfave.Command {
	return p.learnerCommand("train", "train an evaluator by deep Q-learning", "model", "rounds")
}
