// Package nsga2 is the selection of NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002). A point
// has a value for each objective, and higher is better in all of them.
package nsga2

import (
	"cmp"
	"math"
	"slices"
)

// dominates reports whether a is nowhere worse than b, and somewhere better.
func dominates(a, b []float64) bool {
	better := false
	for i := range a {
		if a[i] < b[i] {
			return false
		}
		better = better || a[i] > b[i]
	}
	return better
}

// Fronts is the non-dominated sort. The first front lists the points that nothing dominates, the
// second those that only the first dominates, and so on.
//
// In descending order a point can be dominated only by earlier ones, and whatever a front dominates
// the fronts before it do too. So each point's front is found by bisection, in linear memory.
func Fronts(points [][]float64) [][]int {
	var fronts [][]int
	for _, p := range order(len(points), func(a, b int) int { return slices.Compare(points[b], points[a]) }) {
		rank, _ := slices.BinarySearchFunc(fronts, points[p], func(front []int, point []float64) int {
			for _, q := range slices.Backward(front) {
				if dominates(points[q], point) {
					return -1
				}
			}
			return 1
		})
		if rank == len(fronts) {
			fronts = append(fronts, nil)
		}
		fronts[rank] = append(fronts[rank], p)
	}
	return fronts
}

// standing is a point's place in a population.
type standing struct {
	rank     int     // its front, from 0
	crowding float64 // the distance between its neighbours in that front; infinite at the ends
}

// compare is the crowded comparison. It is negative if s is the better.
func (s standing) compare(t standing) int {
	return cmp.Or(s.rank-t.rank, cmp.Compare(t.crowding, s.crowding))
}

// standingsOf returns the standing of each point.
func standingsOf(points [][]float64) []standing {
	standings := make([]standing, len(points))
	for rank, front := range Fronts(points) {
		for _, p := range front {
			standings[p].rank = rank
		}
		for objective := range points[0] {
			value := func(i int) float64 { return points[front[i]][objective] }
			slices.SortStableFunc(front, func(a, b int) int { return cmp.Compare(points[a][objective], points[b][objective]) })
			last := len(front) - 1
			span := value(last) - value(0)
			if span == 0 && last > 0 {
				continue // it has no ends
			}
			standings[front[0]].crowding, standings[front[last]].crowding = math.Inf(1), math.Inf(1)
			for i := 1; i < last; i++ {
				standings[front[i]].crowding += (value(i+1) - value(i-1)) / span
			}
		}
	}
	return standings
}

// Order returns the numbers of the points by the crowded comparison, the best first. The survivors
// are a prefix of it, and a binary tournament is won by the earlier of two.
func Order(points [][]float64) []int {
	standings := standingsOf(points)
	return order(len(points), func(a, b int) int { return standings[a].compare(standings[b]) })
}

func order(n int, compare func(a, b int) int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	slices.SortStableFunc(indices, compare)
	return indices
}
