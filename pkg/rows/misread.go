package rows

import (
	"bytes"
	"net/netip"
	"slices"
)

// misread catches a row whose numbers parse, but are not the numbers meant.
func (p *Parser) misread(d dialect) *Error {
	fields, width := p.fields.filled, len(p.layout.Columns)
	surplus := len(fields) >= p.surplusFrom &&
		(!p.hasText || slices.ContainsFunc(p.fields.all[width:], func(field []byte) bool { return !startsWithDigit(field) }))
	if (surplus || !p.addressesHavePoints()) && p.isShifted(fields) {
		return errShifted
	}
	if surplus {
		if err := p.misreadSurplus(d); err != nil {
			return err
		}
	}
	if last := width - 1; p.optional > 0 && p.kinds[last] == Status && !isNumber(p.arranged[last]) &&
		isNumber(p.arranged[p.optional+width-p.narrowest-1]) {
		return refuse(Bad, "the row's numbers seem to stand one column early: %s (column %d) is %.40q",
			p.layout.Columns[last].Name, width, p.arranged[last])
	}
	return nil
}

// misreadSurplus catches further columns that are not that.
func (p *Parser) misreadSurplus(d dialect) *Error {
	fields := p.fields.filled
	if err := p.gluedHeader(fields, d); err != nil {
		return err
	}
	// A name and a number can be further columns too, so the rows around decide. An IP address leaves no doubt.
	if first := p.secondRowAt(fields); first > 0 && (p.optional > 0 || !p.neighborsAreAsWide(d, len(fields), first)) {
		return errGlued
	}
	return p.cutAmount(d)
}

// cutAmount catches an unquoted 1,600 or 800,50, which pushes every later column to the right.
func (p *Parser) cutAmount(d dialect) *Error {
	fields, width := p.fields.filled, len(p.layout.Columns)
	if d.separator != ',' || !isNumber(fields[width]) {
		return nil
	}
	for _, i := range p.checked {
		if p.kinds[i] != Decimal || !isDigits(bytes.TrimPrefix(fields[i], []byte("-"))) || !startsWithDigit(fields[i+1]) {
			continue
		}
		whole, _, _ := bytes.Cut(fields[i+1], []byte{'.'})
		typical := len(whole) == 3 && len(fields[i]) <= 3 || len(whole) == 2
		if typical || !p.neighborsAreAsWide(d, len(fields), width) {
			return refuse(Bad, "%s (column %d) may be %s,%s cut at its comma, since the row has more than %d columns; quote the number or drop the comma",
				p.layout.Columns[i].Name, i+1, fields[i], fields[i+1], width)
		}
	}
	return nil
}

// addressesHavePoints is a quick, loose test that each Address column holds an IPv4 address.
func (p *Parser) addressesHavePoints() bool {
	for _, i := range p.checked {
		if field := p.arranged[i]; p.kinds[i] == Address && (len(field) < 2 || bytes.IndexByte(field[1:min(len(field), 4)], '.') < 0) {
			return false
		}
	}
	return true
}

// addressesFit reports whether each Address column holds an IP address.
func (p *Parser) addressesFit(fields [][]byte) bool {
	for _, column := range p.checked {
		if p.kinds[column] == Address && (column >= len(fields) || !IsAddress(fields[column])) {
			return false
		}
	}
	return true
}

// IsAddress reports whether field is an IP address. It lets an IPv4 part pass 255, as in made-up data.
func IsAddress(field []byte) bool {
	if bytes.IndexByte(field, ':') >= 0 {
		_, err := netip.ParseAddr(string(field[:min(len(field), 64)]))
		return err == nil
	}
	parts := 0
	for part := range bytes.SplitSeq(field, []byte{'.'}) {
		if parts++; !isDigits(part) || len(part) > 3 {
			return false
		}
	}
	return parts == 4
}

// looksLikeRow reports whether fields start with a row, going by the columns from first up to any optional one.
func (p *Parser) looksLikeRow(fields [][]byte, first int) bool {
	if len(fields) < p.narrowest {
		return false
	}
	for i, column := range p.layout.Columns[first:] {
		if column.Optional {
			break
		}
		field := fields[first+i]
		if column.Kind.numeric() && !isNumber(field) || column.Kind == Text && startsWithDigit(field) ||
			column.Kind == Key && len(field) == 0 || column.Kind == Address && !IsAddress(field) {
			return false
		}
	}
	return true
}

// isShifted reports whether the fields make a row once a leading number is dropped, and not before.
func (p *Parser) isShifted(fields [][]byte) bool {
	if offset, rest, found := bytes.Cut(fields[0], []byte{'\t'}); found && isDigits(offset) && len(rest) > 0 {
		return p.looksLikeRow(fields, 1) // Hadoop's text output puts a tab after the offset, whatever the row's separator
	}
	for _, i := range p.checked {
		if p.kinds[i] == Key && i+1 < len(fields) && isDigits(fields[i]) && !isNumber(fields[i+1]) {
			return false
		}
	}
	return isDigits(fields[0]) && p.looksLikeRow(fields[1:], 0) && !p.looksLikeRow(fields, 0)
}

// secondRowAt returns the width of a first row whose last field could run into a second row's first, or 0.
func (p *Parser) secondRowAt(fields [][]byte) int {
	for width := max(p.narrowest, 2); width+p.narrowest-1 <= len(fields) && p.narrowest > 1; width++ {
		if p.looksLikeRow(fields[width-1:], 1) && (p.kinds[0] != Int || endsInAnotherInt(fields[width-1])) {
			return width
		}
	}
	return 0
}

// endsInAnotherInt is true of 160.01 and 1601, but not of 160.0.
func endsInAnotherInt(field []byte) bool {
	last := len(field) - 1
	return last > 0 && startsWithDigit(field[last:]) && field[last-1] != '.' && field[last-1] != ','
}

// neighborsAreAsWide reports whether a row next to this one has width fields too, and neither has only narrow.
func (p *Parser) neighborsAreAsWide(d dialect, width, narrow int) bool {
	var found bool
	before, after := p.around()
	for _, next := range [...]func() []byte{
		func() (line []byte) { line, before = lineBefore(before); return line },
		func() (line []byte) { line, after = lineAfter(after); return line },
	} {
		p.neighbor.split(next(), d)
		if len(p.neighbor.all) == narrow {
			return false
		}
		found = found || len(p.neighbor.all) == width || len(p.neighbor.all) == len(p.fields.all)
	}
	return found
}

var byteOrderMark = []byte("\ufeff")

// lineBefore returns the last line of text that is not empty, and the text before it.
func lineBefore(text []byte) (line, rest []byte) {
	text = bytes.TrimRight(text, "\r\n\ufeff")
	start := len(text)
	for start > 0 && text[start-1] != '\n' && text[start-1] != '\r' {
		start--
	}
	return bytes.TrimPrefix(text[start:], byteOrderMark), text[:start]
}

// lineAfter returns the first line of text that is not empty, and the text after it.
func lineAfter(text []byte) (line, rest []byte) {
	text = bytes.TrimLeft(text, "\r\n")
	end := 0
	for end < len(text) && text[end] != '\n' && text[end] != '\r' {
		end++
	}
	return bytes.TrimPrefix(text[:end], byteOrderMark), text[end:]
}
