package table

import (
	"bytes"
	"math/bits"
	"slices"
)

const (
	codeBits   = 64 - indexBits
	window     = 16 // key bytes looked at in one round
	fewItems   = 48
	digitBits  = 10
	digitCount = 1 << digitBits
)

// sorter orders distinct keys. Real keys use few of the 256 values at each
// position (a phone number uses ten), so it numbers the values that occur, packs
// as many positions as fit into 40 bits, and radix-sorts those codes. Keys with
// equal codes go round again from the next position. An item is a code above an entry's number.
type sorter struct {
	spare       []uint64
	index       *index
	weights     [window][256]uint64
	left, right [16]byte
}

// sorted returns an item for each entry, in key order.
func (t *index) sorted() []uint64 {
	items := allocate[uint64](int(t.count))
	for i := range items {
		items[i] = uint64(i + 1)
	}
	s := sorter{spare: allocate[uint64](len(items)), index: t}
	s.sortFrom(items, 0)
	return items
}

func (s *sorter) tail(item uint64, depth int, scratch *[16]byte) []byte {
	key := s.index.textAt(uint32(item)&indexMask, scratch)
	return key[min(depth, len(key)):]
}

// sortFrom orders items whose keys share their first depth bytes.
func (s *sorter) sortFrom(items []uint64, depth int) {
	if len(items) <= fewItems {
		slices.SortFunc(items, func(a, b uint64) int {
			return bytes.Compare(s.tail(a, depth, &s.left), s.tail(b, depth, &s.right))
		})
		return
	}
	positions, codes := s.weigh(items, depth)
	for i, item := range items {
		var code uint64
		tail := s.tail(item, depth, &s.left)
		for position, b := range tail[:min(len(tail), positions)] {
			code += s.weights[position%window][b]
		}
		items[i] = code<<indexBits | item&indexMask
	}
	radixSort(items, s.spare[:len(items)], bits.Len64(codes-1))
	for start, end := 0, 0; start < len(items); start = end {
		for end = start + 1; end < len(items) && items[end]>>indexBits == items[start]>>indexBits; {
			end++
		}
		if end-start > 1 {
			s.sortFrom(items[start:end], depth+positions)
		}
	}
}

// weigh sets what each byte adds to a code at each position. It returns how
// many positions a code covers, and how many codes there can be.
func (s *sorter) weigh(items []uint64, depth int) (positions int, codes uint64) {
	var seen [window][256]bool
	shortest := window
	for _, item := range items {
		tail := s.tail(item, depth, &s.left)
		shortest = min(shortest, len(tail))
		for position, b := range tail[:min(len(tail), window)] {
			seen[position%window][b] = true
		}
	}
	var symbols [window]uint64
	for codes = 1; positions < window; positions++ {
		if positions >= shortest {
			symbols[positions]++ // rank 0 is for keys that have ended
		}
		for b, occurs := range &seen[positions] {
			if occurs {
				s.weights[positions][b] = symbols[positions]
				symbols[positions]++
			}
		}
		if codes*symbols[positions] > 1<<codeBits {
			break
		}
		codes *= symbols[positions]
	}
	for position, unit := positions-1, uint64(1); position >= 0; position-- {
		for b := range s.weights[position] {
			s.weights[position][b] *= unit
		}
		unit *= symbols[position]
	}
	return positions, codes
}

// radixSort orders items by the low width bits of their codes.
func radixSort(items, spare []uint64, width int) {
	if len(items) < digitCount/2 {
		slices.Sort(items)
		return
	}
	from, to := items, spare
	for shift := indexBits; shift < indexBits+width; shift += digitBits {
		var next [digitCount]uint32
		for _, item := range from {
			next[item>>(shift&63)%digitCount]++
		}
		var start uint32
		for digit, count := range &next {
			next[digit], start = start, start+count
		}
		for _, item := range from {
			digit := item >> (shift & 63) % digitCount
			to[next[digit]] = item
			next[digit]++
		}
		from, to = to, from
	}
	if &from[0] != &items[0] {
		copy(items, from)
	}
}
