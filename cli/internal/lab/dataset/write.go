package dataset

import (
	"io"
	"iter"

	"github.com/spar/spar/internal/formats/npz"
)

// Write writes the set as an .npz file.
func (s *Set) Write(out io.Writer) error {
	w, rows := npz.NewWriter(out), []int{s.Positions}
	npz.Add(w, "planes", []int{s.Positions, s.Game.Planes(), len(s.Game.Board().Cells)}, pieces(s, s.unpack))
	npz.Add(w, "features", []int{s.Positions, len(s.Game.Features())}, pieces(s, func(all []float32, game int) []float32 {
		return append(all, s.parts[game].features...)
	}))
	var names []string
	for _, feature := range s.Game.Features() {
		names = append(names, feature.Name)
	}
	w.AddTexts("feature_names", names)
	npz.Add(w, "game", rows, column(s, func(game int, _ row) int32 { return int32(game) }))
	npz.Add(w, "ply", rows, column(s, func(_ int, r row) int32 { return r.ply }))
	npz.Add(w, "outcome", rows, column(s, func(_ int, r row) int8 { return r.outcome }))
	npz.Add(w, "margin", rows, column(s, func(_ int, r row) int32 { return r.margin }))
	npz.Add(w, "value", rows, column(s, func(_ int, r row) float32 { return r.value }))
	return w.Close()
}

// pieces yields what fill appends for each game.
func pieces[T npz.Number](s *Set, fill func(numbers []T, game int) []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		var numbers []T
		for game := range s.parts {
			if numbers = fill(numbers[:0], game); !yield(numbers) {
				return
			}
		}
	}
}

func column[T npz.Number](s *Set, of func(game int, r row) T) iter.Seq[[]T] {
	return pieces(s, func(numbers []T, game int) []T {
		for _, r := range s.parts[game].rows {
			numbers = append(numbers, of(game, r))
		}
		return numbers
	})
}

// unpack appends a byte for each cell of each plane of a game.
func (s *Set) unpack(bits []uint8, game int) []uint8 {
	cells, perPlane := len(s.Game.Board().Cells), s.Game.Bit(1, 0)/64
	for words := s.parts[game].planes; len(words) > 0; words = words[perPlane:] {
		for cell := range cells {
			bits = append(bits, uint8(words[cell/64]>>(cell%64)&1))
		}
	}
	return bits
}
