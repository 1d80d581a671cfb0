//go:build !amd64 || purego

package kernel

import "github.com/spar/spar/games"

func (p *Program) run(b *games.Batch, features, values []float32) { p.runGo(b, features, values) }
