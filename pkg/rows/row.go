package rows

import (
	"bytes"
	"fmt"
	"math"
	"unicode"
	"unicode/utf8"

	"example.com/mrgo/internal/scan"
	"example.com/mrgo/pkg/exact"
)

// Row is a row that fits its Layout. Its methods take a column's index there.
// It, and the bytes that it returns, are valid until the next row is parsed.
type Row struct {
	text  []byte
	kinds []Kind
	// The slices below hold one or more rows. This one is at line in each column's numbers, and at first in starts.
	line    uint8
	first   int
	starts  []uint32 // a field ends one byte before the next starts
	numbers []scan.Column
}

func (r *Row) field(column int) []byte {
	_ = r.kinds[column]
	end := r.starts[r.first+column+1] - 1
	return r.text[r.starts[r.first+column]:end:end]
}

// Text returns a column's bytes, without quotes or spaces around them.
func (r *Row) Text(column int) []byte {
	field := r.field(column)
	if len(field) > 0 && edges[field[0]]&startsSpace|edges[field[len(field)-1]]&endsSpace != 0 {
		return trim(field)
	}
	return field
}

// Int returns an Int column.
func (r *Row) Int(column int) int64 { return int64(r.value(column, Int)) }

// Float returns a Float column.
func (r *Row) Float(column int) float64 { return math.Float64frombits(r.value(column, Float)) }

// Decimal returns a Decimal column.
func (r *Row) Decimal(column int) exact.Decimal {
	return exact.Decimal{Digits: int64(r.value(column, Decimal)), Exponent: -int32(r.numbers[column].Decimals[r.line])}
}

func (r *Row) value(column int, kind Kind) uint64 {
	if r.kinds[column] != kind {
		panic(wrongKind(column))
	}
	return r.numbers[column].Values[r.line]
}

type wrongKind int

func (k wrongKind) Error() string {
	return fmt.Sprintf("the layout gives the column at index %d another Kind", int(k))
}

// setText copies in fields that are not next to each other in any line.
func (r *Row) setText(fields [][]byte) {
	r.text = r.text[:0]
	for i, field := range fields {
		r.text = append(append(r.text, field...), 0)
		r.starts[i+1] = uint32(len(r.text))
	}
}

const (
	startsSpace = 1 << iota
	endsSpace
)

// edges marks the bytes with which padding can start or end.
var edges = func() (table [256]uint8) {
	for b := range ' ' + 1 {
		table[b] = startsSpace | endsSpace
	}
	for _, space := range wideSpaces {
		encoded := string(space)
		table[encoded[0]] |= startsSpace
		table[encoded[len(encoded)-1]] |= endsSpace
	}
	return table
}()

// wideSpaces are the no-break, narrow no-break and ideographic spaces.
const wideSpaces = "\u00a0\u202f\u3000"

// trim removes what Java's String.trim does and, from UTF-8 text only, wide spaces.
func trim(field []byte) []byte {
	for len(field) > 0 && field[0] <= ' ' {
		field = field[1:]
	}
	for len(field) > 0 && field[len(field)-1] <= ' ' {
		field = field[:len(field)-1]
	}
	if len(field) > 1 && (isWideSpace(utf8.DecodeRune(field)) || isWideSpace(utf8.DecodeLastRune(field))) && utf8.Valid(field) {
		field = bytes.TrimFunc(field, func(r rune) bool { return r <= ' ' || isWideSpace(r, 0) })
	}
	return field[:len(field):len(field)]
}

func isWideSpace(r rune, _ int) bool {
	return r > unicode.MaxASCII && (r == '\u00a0' || r == '\u202f' || r == '\u3000')
}
