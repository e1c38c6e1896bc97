package rows

import (
	"bytes"
	"math/bits"
	"strings"

	"example.com/mrgo/internal/scan"
)

// BatchSize is the most lines that a Batch takes at a time.
const BatchSize = scan.MaxLines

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
	if b.row.text, b.lines = text, lines; cap(text)-len(text) < scan.Slack {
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
		b.readColumn(column)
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
	b.row.line, b.row.first = uint8(i), i*b.stride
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
		if c := b.row.text[:line.Start+1][line.Start]; edges[c] != 0 || c == ',' || c == ';' || c == b.parser.separator.Byte || c == utf8Comma[0] || c == gbkComma[0] {
			b.counts[i] = 0
		}
	}
}

var plainForms = [...]scan.Form{
	Key: scan.Unmarked, Int: scan.Whole, Float: scan.Float, Decimal: scan.Amount, Address: scan.Dotted, Status: scan.Whole,
}

// readColumn reads a column's plain fields together, and then any others one by one. An odd landmark is left to Parse.
func (b *Batch) readColumn(column int) {
	numbers, kind := &b.row.numbers[column], b.row.kinds[column]
	scan.Numbers(numbers, b.row.text, b.row.starts[column:], b.stride, len(b.lines), plainForms[kind])
	for group, failed := range numbers.Failed[:(len(b.lines)+3)/4] {
		for ; failed != 0; failed &= failed - 1 {
			i := 4*group + bits.TrailingZeros8(failed)
			if i >= len(b.lines) || b.Row(i) == nil {
				continue
			}
			if kind == Address || kind == Status || b.parser.parseField(&b.row, column, b.row.Text(column), b.parser.separator.Byte) != "" {
				b.counts[i] = 0
			}
		}
	}
}
