//go:build !amd64 || purego

package othello

import "github.com/spar/spar/games"

func vector() games.Vector                   { return games.Vector{} }
func legal(mine, theirs uint64) uint64       { return legalGo(mine, theirs) }
func flips(mine, theirs, disc uint64) uint64 { return flipsGo(mine, theirs, disc) }
