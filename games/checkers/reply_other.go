//go:build !amd64 || purego

package checkers

import "github.com/spar/spar/games"

func replyAll(dst, src *games.Lanes, hint games.Move) { replyAllGo(dst, src, hint) }
