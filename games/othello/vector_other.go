//go:build !amd64 || purego

package othello

import "github.com/spar/spar/games"

func vector() games.Vector                   { return games.Vector{} }
func legal(mine, theirs uint64) uint64       { return legalGo(mine, theirs) }
func flips(mine, theirs, disc uint64) uint64 { return flipsGo(mine, theirs, disc) }

func finish(mine, theirs, odd uint64, target int) (reaches bool, nodes int) {
	return finishGo(mine, theirs, odd, target)
}

func (o *options) list(mine, theirs uint64) { o.listGo(mine, theirs) }
