//go:build !amd64 || purego

package scan

import (
	"encoding/binary"
	"unsafe"
)

// LineEnds stores the offset of each LF and CR in dst, which must hold
// len(text)+Slack values, and returns how many there are.
func LineEnds(dst []uint32, text []byte) int { return lineEndsPortable(dst, text) }

// Fields finds the fields of each line i. From starts[i*stride] on, it stores where each
// starts, and then one past the line's end, as far as stride allows. It stores their number
// in counts[i], or 0 if the line has a refused byte or more than MaxFields.
func Fields(starts []uint32, stride int, counts []uint8, text []byte, lines []Span, separator *Separator) {
	fieldsPortable(starts, stride, counts, text, lines, separator)
}

// Numbers reads the field from starts[i*stride] to one before the next offset, for each
// line i below count. Text needs Slack spare capacity. Offsets that make no sense do no harm.
func Numbers(dst *Column, text []byte, starts []uint32, stride, count int, form Form) {
	numbersPortable(dst, text, starts, stride, count, form)
}

// Prefetch brings what the pointers point at into the processor's cache.
func Prefetch(pointers []unsafe.Pointer) { touch(pointers) }

// touch loads a byte of each. The loads do not wait for each other, so their misses overlap.
//
//go:noinline
func touch(pointers []unsafe.Pointer) (sum byte) {
	for _, pointer := range pointers {
		sum += *(*byte)(pointer)
	}
	return sum
}

// Head returns text, which is shorter than 16 bytes, as two zero-padded little-endian words.
func Head(text []byte) (first, second uint64) {
	var padded [16]byte
	copy(padded[:], text)
	return binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])
}

func spacesVector([]byte) (uint64, bool) { return 0, false }
