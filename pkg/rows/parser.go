package rows

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"example.com/mrgo/internal/scan"
)

// Reach is how many bytes on either side of a row can bear on it.
const Reach = 4096

// Surroundings gives the text around the row being parsed: up to Reach bytes
// before its first byte and after its last. It is asked only about doubtful rows.
type Surroundings func() (before, after []byte)

// Parser reads the rows of one Layout. It is for one goroutine.
type Parser struct {
	layout Layout
	around Surroundings
	row    Row

	// separator is the last plain row's. Parse takes only lines that no other dialect could claim.
	separator scan.Separator
	checked   []checkedColumn
	narrowest int // the fewest fields that a row can have
	optional  int // the index of the first optional column

	// From surplusFrom fields on, a row's further columns could change its meaning.
	surplusFrom int
	hasText     bool

	dialects         []dialect
	fields, neighbor splitter
	arranged         [][]byte
	text, digits     []byte
	names            [][]string
}

type checkedColumn struct {
	index uint8
	kind  Kind
}

// NewParser returns a parser for a layout that passes Check. With a nil around, each row stands alone.
func NewParser(layout Layout, around Surroundings) *Parser {
	if layout.Separator == 0 {
		layout.Separator = ','
	}
	if around == nil {
		around = func() (before, after []byte) { return nil, nil }
	}
	p := &Parser{layout: layout, around: around}
	p.expect(layout.Separator)
	var hasDecimal bool
	for i, column := range layout.Columns {
		p.row.kinds[i] = column.Kind
		if column.Kind > Text {
			p.checked = append(p.checked, checkedColumn{uint8(i), column.Kind})
		}
		if !column.Optional {
			p.narrowest++
		} else if p.optional == 0 {
			p.optional = i
		}
		p.hasText = p.hasText || column.Kind == Text && i > 0
		hasDecimal = hasDecimal || column.Kind == Decimal
	}
	p.surplusFrom = max(2*p.narrowest-1, len(layout.Columns)+1)
	if hasDecimal {
		p.surplusFrom, p.hasText = len(layout.Columns)+1, false
	}
	p.dialects = dialectsFor(layout.Separator, p.optional > 0)
	return p
}

// expect prepares Parse for lines with this separator.
func (p *Parser) expect(separator byte) {
	usual := p.layout.Separator
	switch {
	case separator == usual && usual != ',':
		p.separator = scan.NewSeparator(usual, `"`)
	case strings.IndexByte(commonSeparators, usual) >= 0:
		p.separator = scan.NewSeparator(separator, `"`+strings.Replace(commonSeparators, string(rune(separator)), "", 1))
	}
}

// Parse reads one line, without its line end. An error is always an *Error.
// It is quickest when line has 64 bytes of spare capacity, which it does not write to.
func (p *Parser) Parse(line []byte) (*Row, error) {
	if cap(line)-len(line) < scan.Slack {
		return p.parseCarefully(line)
	}
	row := &p.row
	count := scan.Separators(&row.starts, line, &p.separator) + 1
	if count < len(p.layout.Columns) {
		return p.parseCarefully(line)
	}
	row.text, row.starts[count] = line, uint32(len(line)+1)
	if count >= p.surplusFrom && !p.surplusIsNumbers(count) {
		return p.parseCarefully(line)
	}
	// Plain numbers of up to eight characters are read as one word. All else goes the careful way.
	padded := line[:cap(line)]
	for _, column := range p.checked {
		i := column.index % MaxColumns
		start := row.starts[i]
		width := row.starts[i+1] - start - 1
		word := binary.LittleEndian.Uint64(padded[start:]) ^ zeros
		plain := width-1 < 8
		switch column.kind {
		case Int:
			word <<= (64 - 8*width) % 64
			row.numbers[i].Digits = int64(valueOf(word))
			plain = plain && nonDigits(word) == 0 || p.parseInPlace(i)
		case Float, Decimal:
			word <<= (64 - 8*width) % 64
			var decimals uint
			if point := uint(bits.TrailingZeros64(nonDigits(word))) &^ 7; point < 64 {
				decimals = (56 - point) / 8
				plain = plain && byte(word>>point) == '.'^'0' && width > 1 && (decimals != 3 || column.kind == Float)
				word = word&^(1<<point<<8-1) | word&(1<<point-1)<<8
			}
			n := &row.numbers[i]
			n.Digits, n.Exponent = int64(valueOf(word)), -int32(decimals)
			n.float = float64(n.Digits) / tens[decimals%8]
			plain = plain && nonDigits(word) == 0 || p.parseInPlace(i)
		case Key:
			plain = byte(word>>8) != '.'^'0' && byte(word>>8) != ','^'0' && byte(word) <= 9 || p.parseInPlace(i)
		case Address:
			plain = startsLikeIPv4(word) && width > 6
		case Status:
			plain = plain && nonDigits(word<<((64-8*width)%64)) == 0
		}
		if !plain {
			return p.parseCarefully(line)
		}
	}
	return row, nil
}

func (p *Parser) parseInPlace(column uint8) bool {
	return p.parseField(int(column), p.row.Text(int(column)), p.separator.Byte) == ""
}

// surplusIsNumbers reports whether the further columns all start with a digit,
// and so cannot hold the Text column of a second row.
func (p *Parser) surplusIsNumbers(count int) bool {
	for i := len(p.layout.Columns); i < count; i++ {
		if field := p.row.Text(i); !p.hasText || !startsWithDigit(field) {
			return false
		}
	}
	return true
}

// The functions below take eight characters, first in the lowest byte, each XORed with '0'.

const zeros = 0x3030303030303030

var tens = [8]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// nonDigits is 0 if all are digits. Otherwise its lowest set bit is in the first that is not.
func nonDigits(word uint64) uint64 { return (word + 0x7676767676767676 | word) & 0x8080808080808080 }

// valueOf joins neighboring digits, then pairs, then fours.
func valueOf(word uint64) uint64 {
	word = word * (1 + 10<<8) >> 8 & 0x00ff00ff00ff00ff
	word = word * (1 + 100<<16) >> 16 & 0x0000ffff0000ffff
	return word * (1 + 10000<<32) >> 32
}

// startsLikeIPv4 looks for one to three digits and a point.
func startsLikeIPv4(word uint64) bool {
	first := uint(bits.TrailingZeros64(nonDigits(word))) &^ 7
	return first-8 < 24 && byte(word>>(first%64)) == '.'^'0'
}
