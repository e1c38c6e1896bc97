package rows

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"example.com/mrgo/internal/scan"
)

// BatchSize is the most lines that a Batch takes at a time.
const BatchSize = 256

// Span is where a line starts and ends in a text.
type Span = scan.Span

// Batch is a shortcut for plain rows. It reads many lines a column at a time, in
// short loops that the processor can overlap, and leaves any other line to Parser.Parse.
type Batch struct {
	parser *Parser
	row    Row
	stride int
	lines  []Span
	counts [BatchSize]uint8 // each line's fields, or 0 if it is not plain
}

// NewBatch returns a Batch that shares the parser's goroutine.
func (p *Parser) NewBatch() *Batch {
	return &Batch{parser: p, row: p.newRows(BatchSize), stride: len(p.layout.Columns) + 1}
}

// expect sets the separator of plain lines, which are those that no other dialect could claim.
func (p *Parser) expect(separator byte) {
	usual := p.layout.Separator
	switch others := strings.Replace(commonSeparators, string(rune(separator)), "", 1); {
	case separator == usual && usual != ',':
		p.separator = scan.NewSeparator(usual, `"`)
	case separator != usual && len(p.layout.Columns) == 1: // a line need not hold this separator to fit
	case usual == ',':
		p.separator = scan.NewSeparator(separator, `"`+strings.Replace(others, ",", "", 1)) // see dropCommasInText
	case strings.IndexByte(commonSeparators, usual) >= 0:
		p.separator = scan.NewSeparator(separator, `"`+others)
	}
}

// Read reads at most BatchSize lines of text. None is plain unless text has 64 bytes of spare capacity.
func (b *Batch) Read(text []byte, lines []Span) {
	p, counts := b.parser, b.counts[:len(lines)]
	if b.row.text, b.lines = text[:cap(text)], lines; cap(text)-len(text) < scan.Slack {
		clear(counts)
		return
	}
	scan.Fields(b.row.starts, b.stride, counts, text, lines, &p.separator)
	for i, count := range counts {
		if int(count) < b.stride-1 || int(count) >= p.surplusFrom && !b.surplusIsNumbers(i) {
			counts[i] = 0
		}
	}
	if p.layout.Separator == ',' && p.separator.Byte != ',' {
		b.dropCommasInText()
	}
	for _, column := range p.checked {
		switch p.kinds[column] {
		case Int:
			b.readInts(column)
		case Float, Decimal:
			b.readFractions(column)
		case Key:
			b.checkKeys(column)
		case Address:
			b.checkAddresses(column)
		case Status:
			b.checkStatuses(column)
		}
	}
	if !p.hasNumber {
		b.dropBlanks()
	}
}

// Row returns line i of the last Read, or nil if it is not plain.
func (b *Batch) Row(i int) *Row {
	if b.counts[i%BatchSize] == 0 {
		return nil
	}
	b.row.first = i * b.stride
	return &b.row
}

// surplusIsNumbers reports whether a line's further columns all start with a
// digit, and so cannot hold the Text column of a second row.
func (b *Batch) surplusIsNumbers(i int) bool {
	surplus := b.row.text[b.row.starts[(i+1)*b.stride-1]-1 : b.lines[i].End]
	for j, c := range surplus {
		if c == b.parser.separator.Byte && !startsWithDigit(surplus[j+1:]) {
			return false
		}
	}
	return b.parser.hasText
}

func (b *Batch) dropCommasInText() {
	for i := range b.lines {
		for column := 0; column < b.stride-1 && b.Row(i) != nil; column++ {
			if !b.row.kinds[column].numeric() && bytes.IndexByte(b.row.field(column), ',') >= 0 {
				b.counts[i] = 0
			}
		}
	}
}

// dropBlanks leaves lines to Parse that could be nothing but separators and spaces.
func (b *Batch) dropBlanks() {
	for i, line := range b.lines {
		if c := b.row.text[line.Start]; edges[c] != 0 || c == ',' || c == ';' || c == b.parser.separator.Byte || c == utf8Comma[0] || c == gbkComma[0] {
			b.counts[i] = 0
		}
	}
}

// readSlowly reads a field that is not a short, plain number.
func (b *Batch) readSlowly(i, column int) {
	if row := b.Row(i); b.parser.parseField(row, column, row.Text(column), b.parser.separator.Byte) != "" {
		b.counts[i] = 0
	}
}

// The loops below take up to eight characters as one word, first in the lowest byte, each XORed with '0'.

const (
	zeros = 0x3030303030303030
	point = '.' ^ '0'
	comma = ',' ^ '0'
)

// wordOf returns the start of the field whose offsets are cell[0] and cell[1], and its width.
func wordOf(text []byte, cell []uint32) (word uint64, width uint32) {
	start := int(cell[0])
	return binary.LittleEndian.Uint64(text[start:start+8:start+8]) ^ zeros, cell[1] - cell[0] - 1
}

// rightAligned drops what follows a field of 1 to 8 characters, and puts zeros before it.
func rightAligned(word uint64, width uint32) uint64 { return word << (-8 * int(width) & 63) }

// nonDigits is 0 if all are digits. Otherwise its lowest set bit is in the first that is not.
func nonDigits(word uint64) uint64 { return (word + 0x7676767676767676 | word) & 0x8080808080808080 }

// valueOf joins neighboring digits, then pairs, then fours.
func valueOf(word uint64) uint64 {
	word = word * (1 + 10<<8) >> 8 & 0x00ff00ff00ff00ff
	word = word * (1 + 100<<16) >> 16 & 0x0000ffff0000ffff
	return word * (1 + 10000<<32) >> 32
}

func (b *Batch) readInts(column int) {
	for i := 0; ; i++ {
		if i = b.readPlainInts(column, i); i == len(b.lines) {
			return
		}
		b.readSlowly(i, column)
	}
}

// readPlainInts returns the first line from i on that it cannot read. With no call in it, its loop stays in registers.
func (b *Batch) readPlainInts(column, i int) int {
	text, starts, values, stride := b.row.text, b.row.starts, b.row.values, b.stride
	for cell := i*stride + column; i < len(b.lines); i, cell = i+1, cell+stride {
		if b.counts[uint8(i)] == 0 {
			continue
		}
		word, width := wordOf(text, starts[cell:cell+2:cell+2])
		if word = rightAligned(word, width); width-1 >= 8 || nonDigits(word) != 0 {
			break
		}
		values[cell] = valueOf(word)
	}
	return i
}

func (b *Batch) readFractions(column int) {
	for i := 0; ; i++ {
		if i = b.readPlainFractions(column, i); i == len(b.lines) {
			return
		}
		b.readSlowly(i, column)
	}
}

var tens = [8]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

func (b *Batch) readPlainFractions(column, i int) int {
	text, starts, values, stride := b.row.text, b.row.starts, b.row.values, b.stride
	isFloat := b.row.kinds[column] == Float
	for cell := i*stride + column; i < len(b.lines); i, cell = i+1, cell+stride {
		if b.counts[uint8(i)] == 0 {
			continue
		}
		word, width := wordOf(text, starts[cell:cell+2:cell+2])
		word = rightAligned(word, width)
		var decimals uint
		if others := nonDigits(word); others != 0 {
			at := uint(bits.TrailingZeros64(others)) & 56
			decimals = (56 - at) / 8
			// Three decimals of an amount could be thousands.
			if mark := byte(word >> at); mark != point && mark != comma || width < 2 || decimals == 3 && !isFloat {
				break
			}
			below := uint64(1)<<at - 1
			word = word&^(below<<8|0xff) | word&below<<8
		}
		if width-1 >= 8 || nonDigits(word) != 0 {
			break
		}
		if digits := valueOf(word); isFloat {
			values[cell] = math.Float64bits(float64(int64(digits)) / tens[decimals%8])
		} else {
			values[cell], b.row.exponents[cell] = digits, -int32(decimals)
		}
	}
	return i
}

// checkKeys drops the keys that could have lost digits: those that start with a space, or with a digit and a mark.
func (b *Batch) checkKeys(column int) {
	text, starts, stride := b.row.text, b.row.starts, b.stride
	for i, count := range b.counts[:len(b.lines)] {
		if cell := i*stride + column; count != 0 {
			start := int(starts[cell])
			if (text[start+1]|2 == ','|'.' || edges[text[start]]&startsSpace != 0) && starts[cell+1]-starts[cell] > 6 {
				b.counts[i] = 0
			}
		}
	}
}

// checkAddresses drops the lines in which an IPv4 address has no point where it should.
func (b *Batch) checkAddresses(column int) {
	text, starts, stride := b.row.text, b.row.starts, b.stride
	for i, count := range b.counts[:len(b.lines)] {
		if cell := i*stride + column; count != 0 {
			if word, width := wordOf(text, starts[cell:cell+2:cell+2]); !hasEarlyPoint(word^zeros) || width < 4 {
				b.counts[i] = 0
			}
		}
	}
}

// hasEarlyPoint reports whether the second, third or fourth byte of word is a point.
func hasEarlyPoint(word uint64) bool {
	x := uint32(word)>>8 ^ 0x2e2e2e
	return (x-0x010101)&^x&0x808080 != 0
}

func (b *Batch) checkStatuses(column int) {
	text, starts, stride := b.row.text, b.row.starts, b.stride
	for i, count := range b.counts[:len(b.lines)] {
		if cell := i*stride + column; count != 0 {
			if word, width := wordOf(text, starts[cell:cell+2:cell+2]); width-1 >= 8 || nonDigits(rightAligned(word, width)) != 0 {
				b.counts[i] = 0
			}
		}
	}
}
