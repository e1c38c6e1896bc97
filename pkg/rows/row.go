package rows

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"example.com/mrgo/internal/scan"
	"example.com/mrgo/pkg/exact"
)

// Row is a row that fits its Layout. Its methods take a column's index there.
// It, and the bytes that it returns, are valid until the next row is parsed.
type Row struct {
	text    []byte
	starts  scan.Offsets // field i ends one byte before field i+1 starts
	kinds   [MaxColumns]Kind
	numbers [MaxColumns]number
}

// number is an Int or a Decimal, or a Float.
type number struct {
	exact.Decimal
	float float64
}

// Text returns a column's bytes, without quotes or spaces around them.
func (r *Row) Text(column int) []byte {
	end := r.starts[column+1] - 1
	field := r.text[r.starts[column]:end:end]
	if len(field) > 0 && edges[field[0]]&startsSpace|edges[field[len(field)-1]]&endsSpace != 0 {
		return trim(field)
	}
	return field
}

// Int returns an Int column.
func (r *Row) Int(column int) int64 { return r.number(column, Int).Digits }

// Float returns a Float column.
func (r *Row) Float(column int) float64 { return r.number(column, Float).float }

// Decimal returns a Decimal column.
func (r *Row) Decimal(column int) exact.Decimal { return r.number(column, Decimal).Decimal }

func (r *Row) number(column int, kind Kind) *number {
	if r.kinds[column] != kind {
		panic(wrongKind(column))
	}
	return &r.numbers[column]
}

type wrongKind int

func (k wrongKind) Error() string {
	return fmt.Sprintf("the layout gives the column at index %d another Kind", int(k))
}

// set makes the row from fields that are not next to each other in any line.
func (r *Row) set(fields [][]byte, scratch []byte) []byte {
	scratch = scratch[:0]
	for i, field := range fields {
		scratch = append(append(scratch, field...), 0)
		r.starts[i+1] = uint32(len(scratch))
	}
	r.text = scratch
	return scratch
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
