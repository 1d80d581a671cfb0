package main

import "github.com/spar/spar/games"

var spec = games.Spec[Position]{
	Name:       "morris",
	Start:      Position{hand: [2]int{9, 9}},
	Board:      board,
	Sides:      [2]string{"White", "Black"},
	Symmetries: board.Symmetries(),
	MoveText: func(p Position, m games.Move) string {
		from, to := ends(m)
		switch {
		case p.capturing:
			return "x" + board.Cells[to].Name
		case from == to:
			return board.Cells[to].Name
		}
		return board.Cells[from].Name + "-" + board.Cells[to].Name
	},
	MoveCells: func(_ Position, m games.Move) []int {
		from, to := ends(m)
		if from == to {
			return []int{to}
		}
		return []int{from, to}
	},
	HowToPlay: "Place your nine men, and then move them along the lines. Three in a line are a mill, which takes an opposing man. " +
		"A side with three men may move to any point. A side with two, or with no move, has lost.",
	Prompt: func(p Position, part int) string {
		switch {
		case p.capturing:
			return "You have a mill. Choose a man to take."
		case p.hand[p.turn] > 0:
			return "Choose a point for a new man."
		case part == 0:
			return "Choose a man to move."
		}
		return "Choose where it goes."
	},
	Draws: games.Draws[Position]{
		Clock:      func(p Position) int { return p.quiet },
		ClockLimit: 100,
		Key: func(p Position) Position {
			p.quiet = 0
			return p
		},
	},
}
