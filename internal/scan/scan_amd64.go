//go:build !purego

package scan

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var vector = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// LineEnds stores the offset of each LF and CR in dst, which must hold
// len(text)+Slack values, and returns how many there are.
func LineEnds(dst []uint32, text []byte) int {
	if vector && cap(text)-len(text) >= Slack && len(dst) >= len(text)+Slack {
		return lineEndsAVX2(&dst[0], unsafe.SliceData(text), len(text))
	}
	return lineEndsPortable(dst, text)
}

// Separators stores the offset after each separator in dst[1:] and returns how
// many there are, or -1 if the line holds a refused byte or MaxFields separators.
func Separators(dst *Offsets, line []byte, separator *Separator) int {
	if vector && cap(line)-len(line) >= Slack {
		return separatorsAVX2(&dst[1], unsafe.SliceData(line), len(line), separator)
	}
	return separatorsPortable(dst, line, separator)
}

// onOnePage reports whether n bytes from the start of text can be loaded. A load
// past the end of a slice cannot fault while it stays on a page that the slice touches.
func onOnePage(text []byte, n uintptr) bool {
	return len(text) > 0 && uintptr(unsafe.Pointer(unsafe.SliceData(text)))%4096 <= 4096-n
}

// Head returns text, which is shorter than 16 bytes, as two zero-padded little-endian words.
//
//go:nocheckptr
//go:norace
func Head(text []byte) (first, second uint64) {
	if !onOnePage(text, 16) {
		return headPortable(text)
	}
	words, keep := (*[2]uint64)(unsafe.Pointer(unsafe.SliceData(text))), &headMasks[len(text)&15]
	return words[0] & keep[0], words[1] & keep[1]
}

var headMasks = func() (masks [16][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

func spacesVector(text []byte) (uint64, bool) {
	if vector && (len(text) >= 64 || onOnePage(text, 64)) {
		return spacesAVX2(unsafe.SliceData(text)), true
	}
	return 0, false
}

//go:noescape
func lineEndsAVX2(dst *uint32, text *byte, length int) int

//go:noescape
func separatorsAVX2(dst *uint32, line *byte, length int, separator *Separator) int

//go:noescape
func spacesAVX2(text *byte) uint64
