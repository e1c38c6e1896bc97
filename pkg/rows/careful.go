package rows

import (
	"bytes"
	"slices"
)

var (
	errBlank    = &Error{Blank, "empty row"}
	errUTF16    = &Error{Fatal, "the row is UTF-16 text without a byte order mark, or cut into lines by Hadoop; save the file as UTF-8"}
	errUnclosed = &Error{Bad, "a quote is not closed; a field cannot hold a line break"}
	errShifted  = &Error{Bad, "the row is shifted by a leading column, such as an offset or a row number; remove that column"}
	errGlued    = &Error{Bad, "two rows seem to be glued together, as by cat of a file with no final newline; add the line break, or name the files separately"}
)

// Parse reads one line, without its line end. An error is always an *Error.
func (p *Parser) Parse(line []byte) (*Row, error) {
	best, widest := p.dialects[0], -1
	for _, d := range p.dialects {
		// Squeezing a row that already has all its columns would hide an empty one.
		if !d.differs(line) || d.squeezed && widest >= len(p.layout.Columns) {
			continue
		}
		p.fields.split(line, d)
		if len(p.fields.filled) == 0 {
			return nil, errBlank
		}
		if p.arrange(d) && p.parseNumbers(d) == nil && (!d.commasInNumbers || !p.hasCommaInText()) {
			if err := p.misread(d); err != nil {
				return nil, err
			}
			if !d.squeezed && d.separator != p.separator.Byte {
				p.expect(d.separator)
			}
			p.row.setText(p.arranged)
			return &p.row, nil
		}
		if width := len(p.fields.filled); d.isBetter(width, widest) {
			best, widest = d, width
		}
	}
	p.fields.split(line, best)
	return nil, p.diagnose(line, best)
}

func (p *Parser) hasCommaInText() bool {
	for i, field := range p.arranged {
		if !p.kinds[i].numeric() && bytes.IndexByte(field, ',') >= 0 {
			return true
		}
	}
	return false
}

// arrange puts the fields under their columns, if there is only one way to do so.
func (p *Parser) arrange(d dialect) bool {
	columns, fields := p.layout.Columns, p.fields.filled
	if p.optional > 0 && (len(fields) < len(columns) || d.squeezed) {
		if p.unsqueeze(fields) {
			return true
		}
		if d.squeezed {
			return false
		}
	}
	if len(p.fields.all) < len(columns) {
		return false
	}
	p.arranged = append(p.arranged[:0], p.fields.all[:len(columns)]...)
	return true
}

// unsqueeze arranges a row that may have lost empty columns. Its Address must be
// in place, and it must end in exactly as many numbers as the layout does.
func (p *Parser) unsqueeze(fields [][]byte) bool {
	missing := len(p.layout.Columns) - len(fields)
	if missing < 0 || len(fields) < p.narrowest || !p.addressesFit(fields) {
		return false
	}
	numbersFrom := len(fields) - (p.narrowest - p.optional)
	if isNumber(fields[numbersFrom-1]) || slices.ContainsFunc(fields[numbersFrom:], isNotNumber) {
		return false
	}
	p.arranged = append(p.arranged[:0], fields[:numbersFrom]...)
	for range missing {
		p.arranged = append(p.arranged, nil)
	}
	p.arranged = append(p.arranged, fields[numbersFrom:]...)
	return true
}

// badField is a column that does not hold its kind.
type badField struct {
	column  int
	problem string
}

func (p *Parser) parseNumbers(d dialect) *badField {
	for _, column := range p.checked {
		if problem := p.parseField(&p.row, column, p.arranged[column], d.separator); problem != "" {
			return &badField{column, problem}
		}
	}
	return nil
}

// diagnose says why no dialect could read the line, which p.fields holds as d cuts it.
func (p *Parser) diagnose(line []byte, d dialect) *Error {
	fields, columns := p.fields.filled, p.layout.Columns
	short := len(fields) < p.narrowest
	switch {
	case len(line) > 3 && bytes.Count(line, []byte{0}) > len(line)/4 && line[1]&line[2] == 0 && line[1]|line[2] != 0:
		return errUTF16
	case bytes.HasPrefix(bytes.TrimLeft(line, `"`), []byte("sep=")) && len(line) <= len(`"sep=;"`):
		return errTitle
	case p.fields.unclosed && short:
		return errUnclosed
	case short && p.layout.SkipShort:
		return refuse(Skipped, "fewer than %d fields", p.narrowest)
	}
	header := p.judgeHeader(fields, d)
	if header != errHeader && p.belongsToHeader(fields) {
		return errTitle
	}
	if header != nil {
		return header
	}
	if p.layout.Explain != nil {
		if reason := p.layout.Explain(fields); reason != "" {
			return &Error{Bad, reason}
		}
	}
	if err := p.gluedHeader(fields, d); err != nil {
		return err
	}
	if p.isShifted(fields) {
		return errShifted
	}
	if p.secondRowAt(fields) > 0 {
		return errGlued
	}
	if short && !p.holdsData(fields) {
		return refuse(Bad, "the row has %d of %d columns (%s), and if it is a title, no header follows it", len(fields), len(columns), p.layout)
	}
	if p.arrange(d) {
		if bad := p.parseNumbers(d); bad != nil {
			return refuse(Bad, "%s (column %d) is %.40q, %s", columns[bad.column].Name, bad.column+1, p.arranged[bad.column], bad.problem)
		}
	}
	if short || p.optional == 0 {
		return refuse(Bad, "the row has %d of %d columns (%s)", len(fields), len(columns), p.layout)
	}
	return refuse(Bad, "the row has %d fields, and it is not clear which of the %d columns they are (%s): "+
		"that takes an IP address in its place and exactly %d numbers at the end", len(fields), len(columns), p.layout, p.narrowest-p.optional)
}
