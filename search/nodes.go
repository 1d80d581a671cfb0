package search

import (
	"unsafe"

	"github.com/spar/spar/games"
)

const (
	nodeBytes = int(unsafe.Sizeof(node{}))
	// blockNodes take a megabyte, the unit of a tree's limit. They are several times [games.MaxMoves].
	blockNodes = 1 << 20 / nodeBytes
)

// nodeStore holds the nodes of a [Tree], the root first. It grows a block at a time: one slice would leave
// four times its size behind as it grew. Only the first block grows gradually, so that a small tree is cheap.
type nodeStore struct {
	blocks [][]node
	end    int // the place after the last node
}

// reset leaves only a root. It keeps the blocks for the next tree.
func (s *nodeStore) reset() {
	if s.blocks == nil {
		s.blocks = make([][]node, 1)
	}
	s.blocks[0] = append(s.blocks[0][:0], node{visits: 1})
	s.end = 1
}

// at returns the node in a place, until the next add.
func (s *nodeStore) at(place int32) *node {
	return &s.blocks[uint(place)/uint(blockNodes)][uint(place)%uint(blockNodes)]
}

func (s *nodeStore) childrenOf(n *node) []node {
	return s.blocks[uint(n.first)/uint(blockNodes)][uint(n.first)%uint(blockNodes):][:n.count]
}

// placeFor returns where some new nodes would begin. They must lie in one block.
func (s *nodeStore) placeFor(count int) int {
	if left := blockNodes - s.end%blockNodes; count > left {
		return s.end + left
	}
	return s.end
}

// add makes a node for each move, and returns the place of the first.
func (s *nodeStore) add(moves []games.Move) int32 {
	first := s.placeFor(len(moves))
	if first/blockNodes == len(s.blocks) {
		s.blocks = append(s.blocks, make([]node, 0, blockNodes))
	}
	block := s.blocks[first/blockNodes][:first%blockNodes]
	for _, m := range moves {
		block = append(block, node{move: m})
	}
	s.blocks[first/blockNodes] = block
	s.end = first + len(moves)
	return int32(first)
}
