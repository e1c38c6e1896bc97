package rows

import (
	"iter"
	"math/bits"

	"example.com/mrgo/internal/scan"
)

// Words yields the parts of line between runs of ASCII white space: space, tab, LF, VT, FF and CR.
func Words(line []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var start int
		var inWord uint64
		for base := 0; base <= len(line); base += 64 {
			letters := ^scan.Spaces(line[base:])
			afterLetter := letters<<1 | inWord
			starts, ends := letters&^afterLetter, afterLetter&^letters
			for ; ends != 0; ends &= ends - 1 {
				if inWord == 0 {
					start, starts = base+bits.TrailingZeros64(starts), starts&(starts-1)
				}
				inWord = 0
				if end := base + bits.TrailingZeros64(ends); !yield(line[start:end:end]) {
					return
				}
			}
			if starts != 0 {
				start = base + bits.TrailingZeros64(starts)
			}
			inWord = letters >> 63
		}
	}
}
