package gp

import "slices"

// Cases are the coordinates of some positions, with a byte for each position, eight to a word.
type Cases struct {
	Len     int
	columns [Terminals][]uint64
}

// Add appends a position.
func (c *Cases) Add(coordinates [Terminals]int) {
	for t, value := range coordinates {
		if c.Len%8 == 0 {
			c.columns[t] = append(c.columns[t], 0)
		}
		c.columns[t][c.Len/8] |= uint64(value) << (c.Len % 8 * 8)
	}
	c.Len++
}

const ones, tops = 0x0101010101010101, 0x8080808080808080

// atLeast has 1 in each byte in which a is no less than b. No byte uses its top bit.
func atLeast(a, b uint64) uint64 { return ((a | tops) - b) & tops >> 7 }

// differs has 1 in each byte that is not some value.
func differs(a, value uint64) uint64 { return atLeast(a^value*ones, ones) }

// Run calls each with the program's output for every case. It works on 256 cases at a time.
func (p Program) Run(c *Cases, each func(i, output int)) {
	const words = 32
	var stack [longest][words]uint64
	for first := 0; first < len(c.columns[0]); first += words {
		top := 0
		for _, op := range slices.Backward(p) {
			top += 1 - arities[op]
			if op < Terminals {
				copy(stack[top-1][:], c.columns[op][first:])
				continue
			}
			// The arguments lie on the stack with the first on top, and the result replaces the last.
			last, a := &stack[top-1], &stack[top-2+arities[op]]
			switch op {
			case Edge:
				for w, x := range last {
					last[w] = ones + differs(x, 1)&differs(x, 8)
				}
			case Distance:
				for w, y := range last {
					swap := (a[w] ^ y) & (atLeast(y, a[w]) * 0xff)
					last[w] = (a[w] ^ swap) - (y ^ swap)
				}
			case IfThen:
				for w, then := range &stack[top] {
					last[w] = then ^ (then^last[w])&(differs(a[w], 1)*0xff)
				}
			case Compare:
				for w, y := range last {
					last[w] = ones + atLeast(a[w], y)
				}
			default:
				for w, y := range last {
					last[w] = (a[w] + y) & ((Outputs - 1) * ones)
				}
			}
		}
		for i := 8 * first; i < min(c.Len, 8*(first+words)); i++ {
			each(i, int(stack[0][i/8%words]>>(i%8*8)&(Outputs-1)))
		}
	}
}
