// Package builtin lists the games that come with Spar.
package builtin

import (
	"slices"

	"github.com/spar/spar/games"
	"github.com/spar/spar/games/amazons"
	"github.com/spar/spar/games/breakthrough"
	"github.com/spar/spar/games/checkers"
	"github.com/spar/spar/games/chess"
	"github.com/spar/spar/games/draughts"
	"github.com/spar/spar/games/hex"
	"github.com/spar/spar/games/kalah"
	"github.com/spar/spar/games/othello"
)

// Games are all of them, in every size.
var Games = slices.Concat(
	othello.Games,
	[]*games.Game{checkers.Game, chess.Game},
	hex.Games,
	breakthrough.Games,
	[]*games.Game{kalah.Game},
	amazons.Games,
	[]*games.Game{draughts.Game},
)
