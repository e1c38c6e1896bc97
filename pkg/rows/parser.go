package rows

import "example.com/mrgo/internal/scan"

// Reach is how many bytes on either side of a row can bear on it.
const Reach = 4096

// Surroundings gives the text around the row being parsed: up to Reach bytes
// before its first byte and after its last. It is asked only about doubtful rows.
type Surroundings func() (before, after []byte)

// Parser reads the rows of one Layout. It is for one goroutine.
type Parser struct {
	layout Layout
	around Surroundings
	kinds  [MaxColumns]Kind

	checked   []int // the columns whose kind restricts them
	narrowest int   // the fewest fields that a row can have
	optional  int   // the index of the first optional column

	// From surplusFrom fields on, a row's further columns could change its meaning,
	// unless they are numbers and the layout hasText.
	surplusFrom int
	hasText     bool
	hasNumber   bool

	dialects         []dialect
	fields, neighbor splitter
	arranged         [][]byte
	digits           []byte
	names            [][]string
	row              Row

	// separator is the last row's, and the one that a Batch tries.
	separator scan.Separator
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
	var hasDecimal bool
	for i, column := range layout.Columns {
		p.kinds[i] = column.Kind
		if column.Kind > Text {
			p.checked = append(p.checked, i)
		}
		if !column.Optional {
			p.narrowest++
		} else if p.optional == 0 {
			p.optional = i
		}
		p.hasText = p.hasText || column.Kind == Text && i > 0
		p.hasNumber = p.hasNumber || column.Kind.numeric()
		hasDecimal = hasDecimal || column.Kind == Decimal
	}
	p.surplusFrom = max(2*p.narrowest-1, len(layout.Columns)+1)
	if hasDecimal {
		p.surplusFrom, p.hasText = len(layout.Columns)+1, false
	}
	p.dialects = dialectsFor(layout.Separator, p.optional > 0)
	p.row = p.newRows(1)
	p.expect(layout.Separator)
	return p
}

// newRows returns a Row with storage for count rows.
func (p *Parser) newRows(count int) Row {
	width := len(p.layout.Columns)
	return Row{kinds: p.kinds[:width], starts: make([]uint32, count*(width+1)+scan.FieldSlack), numbers: make([]scan.Column, width)}
}
