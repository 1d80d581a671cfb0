//go:build !amd64 || purego

package checkers

import "github.com/spar/spar/games"

func replyAll(dst, src *games.Lanes, hint games.Move) { replyAllGo(dst, src, hint) }

func measureLanes(rows []float32, src *games.Lanes) { measureLanesGo(rows, src) }

func expand(dst, src *games.Lanes, i int) { expandGo(dst, src, i) }
