package cli

import urfave "github.com/urfave/cli/v2"

func (p *program) trainCommand() *urfave.Command {
	command := p.learnerCommand("train", "train an evaluator by deep Q-learning", "model", "rounds")
	command.Flags = append(command.Flags, listFlag("pretrain", "first learn from the games in a `FILE`"))
	return command
}
