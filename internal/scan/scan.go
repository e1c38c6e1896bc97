// Package scan finds bytes in text and reads numbers, many at a time. Each function has a portable
// form, and on amd64 a vector form that the purego build tag turns off.
package scan

import (
	"encoding/binary"
	"math/bits"
)

// Slack is the spare capacity that text needs for the vector forms.
const Slack = 64

// Span is where a line starts and ends in a text.
type Span struct{ Start, End uint32 }

const (
	// MaxFields is the most fields that Fields counts.
	MaxFields = 127
	// FieldSlack is the spare room that Fields needs after the last line's cells.
	FieldSlack = 256
)

// Separator is a byte to find, and a few that make Fields give up on a line.
type Separator struct {
	byNibble [16]byte // each refused byte, at the index of its low four bits
	Byte     byte
	refused  string
}

// NewSeparator needs refused bytes that are ASCII, and differ in their low four bits.
func NewSeparator(separator byte, refused string) Separator {
	s := Separator{Byte: separator, refused: refused}
	s.byNibble[0] = 0xff
	for _, b := range []byte(refused) {
		s.byNibble[b%16] = b
	}
	return s
}

const (
	ones  = 0x0101010101010101
	lows  = 0x7f7f7f7f7f7f7f7f
	highs = 0x8080808080808080
)

// equalBytes sets the top bit of each byte of word that equals b.
func equalBytes(word uint64, b byte) uint64 {
	x := word ^ ones*uint64(b)
	return ^(x&lows + lows | x) & highs
}

// wordAt returns up to eight bytes of text from offset i, padded with 0xff.
func wordAt(text []byte, i int) uint64 {
	if i+8 <= len(text) {
		return binary.LittleEndian.Uint64(text[i:])
	}
	padded := [8]byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff}
	copy(padded[:], text[i:])
	return binary.LittleEndian.Uint64(padded[:])
}

func lineEndsPortable(dst []uint32, text []byte) int {
	n := 0
	for i := 0; i < len(text); i += 8 {
		word := wordAt(text, i)
		for found := equalBytes(word, '\n') | equalBytes(word, '\r'); found != 0; found &= found - 1 {
			dst[n] = uint32(i + bits.TrailingZeros64(found)/8)
			n++
		}
	}
	return n
}

func fieldsPortable(starts []uint32, stride int, counts []uint8, text []byte, lines []Span, separator *Separator) {
	for i, span := range lines {
		cells, line := starts[i*stride:], text[span.Start:span.End]
		cells[0] = span.Start
		n := 1
		var refused uint64
		for offset := 0; offset < len(line) && n <= MaxFields; offset += 8 {
			word := wordAt(line, offset)
			for found := equalBytes(word, separator.Byte); found != 0; found &= found - 1 {
				cells[n] = span.Start + uint32(offset+bits.TrailingZeros64(found)/8+1)
				n++
			}
			for j := range len(separator.refused) {
				refused |= equalBytes(word, separator.refused[j])
			}
		}
		if cells[n], counts[i] = span.End+1, uint8(n); n > MaxFields || refused != 0 {
			counts[i] = 0
		}
	}
}

// Spaces returns a bit for each of the first 64 bytes of text, set for ASCII
// white space and for positions past the end.
func Spaces(text []byte) uint64 {
	var mask uint64
	if len(text) < 64 {
		mask = ^uint64(0) << len(text)
	}
	if wide, ok := spacesVector(text); ok {
		return mask | wide
	}
	return mask | spacesPortable(text)
}

func spacesPortable(text []byte) uint64 {
	var mask uint64
	for i := 0; i < min(len(text), 64); i += 8 {
		word := wordAt(text, i)
		low := word & lows
		tabToCR := (low + ones*(0x80-'\t')) &^ (low + ones*(0x7f-'\r')) &^ word & highs
		mask |= (tabToCR | equalBytes(word, ' ')) >> 7 * 0x0102040810204080 >> 56 << i
	}
	return mask
}
