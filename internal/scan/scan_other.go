//go:build !amd64 || purego

package scan

// LineEnds stores the offset of each LF and CR in dst, which must hold
// len(text)+Slack values, and returns how many there are.
func LineEnds(dst []uint32, text []byte) int { return lineEndsPortable(dst, text) }

// Separators stores the offset after each separator in dst[1:] and returns how
// many there are, or -1 if the line holds a refused byte or MaxFields separators.
func Separators(dst *Offsets, line []byte, separator *Separator) int {
	return separatorsPortable(dst, line, separator)
}

// Head returns text, which is shorter than 16 bytes, as two zero-padded little-endian words.
func Head(text []byte) (first, second uint64) { return headPortable(text) }

func spacesVector([]byte) (uint64, bool) { return 0, false }
