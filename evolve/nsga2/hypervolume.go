package nsga2

import (
	"cmp"
	"math"
	"slices"
)

// Hypervolume returns the volume that some points dominate, above a reference point (Zitzler and Thiele, 1998).
// It is NaN for a front that would take too long, which needs hundreds of points in four objectives, or dozens in more.
func Hypervolume(points [][]float64, reference []float64) float64 {
	const mostSteps = 1e8
	var front [][]float64
	for _, i := range Fronts(points)[0] {
		isAbove := true
		for objective, least := range reference {
			isAbove = isAbove && points[i][objective] > least
		}
		if isAbove {
			front = append(front, points[i])
		}
	}
	steps := 1.0
	for range reference[1:] {
		steps *= float64(len(front))
	}
	if steps > mostSteps {
		return math.NaN()
	}
	return sliced(front, reference)
}

// sliced cuts the volume across the last objective, at each point. A slice is as deep as the gap to the next
// point, and its face is the volume of the points above it in the other objectives (While and others, 2006).
func sliced(points [][]float64, reference []float64) (volume float64) {
	last := len(reference) - 1
	points = slices.SortedStableFunc(slices.Values(points), func(a, b []float64) int { return cmp.Compare(b[last], a[last]) })
	face := 0.0
	for i, point := range points {
		floor := reference[last]
		if i+1 < len(points) {
			floor = points[i+1][last]
		}
		switch {
		case last == 0:
			face = 1
		case last == 1:
			face = max(face, point[0]-reference[0])
		case point[last] > floor:
			face = sliced(points[:i+1], reference[:last])
		}
		volume += float64(face * (point[last] - floor))
	}
	return volume
}
