package rows

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
)

var (
	errHeader = &Error{Skipped, "header"}
	errTitle  = &Error{Skipped, "title or units line of a header"}
)

const (
	maxTitleLines = 12
	maxNameBytes  = 128
)

// How well a header's field names a column.
const (
	noMatch = iota
	partMatch
	wholeMatch
)

// judgeHeader returns errHeader for a header that agrees with the layout, a
// Fatal error for one that does not, and nil for a row that is no header.
func (p *Parser) judgeHeader(fields [][]byte, d dialect) *Error {
	columns := p.layout.Columns
	if len(fields) < p.narrowest || slices.ContainsFunc(fields[:min(len(fields), len(columns))], isNumber) {
		return nil
	}
	known, placeholders := 0, true
	names := make([][]string, len(fields))
	for i, field := range fields {
		names[i] = wordsOfName(field)
		placeholders = placeholders && isPlaceholder(field, names[i])
		for c, column := range columns {
			if p.match(c, names[i]) == noMatch {
				continue
			}
			if known++; column.Pinned {
				known++ // one such name is proof enough
			}
		}
	}
	// A sentence is words between spaces too, so a header of unknown names needs real separators.
	unknownNames := p.layout.AnyHeaderNames && !d.squeezed && areDistinctWords(fields[1:])
	anyPinned := slices.ContainsFunc(columns, func(c Column) bool { return c.Pinned })
	if known < 2 && !placeholders && !unknownNames && (anyPinned || known == 0) {
		return nil
	}
	for c, column := range columns {
		if !column.Pinned {
			continue
		}
		// A header may lack the optional columns, as its rows do.
		place := c
		if p.optional > 0 && c >= p.optional {
			place -= max(len(columns)-len(fields), 0)
		}
		best := place
		for i := range names {
			if p.match(c, names[i]) > p.match(c, names[best]) {
				best = i
			}
		}
		if best != place {
			return refuse(Fatal, "the header has %s in column %d, but this job reads it from column %d, which is %.40q; reorder the columns",
				column.Name, best+1, place+1, fields[place])
		}
		if p.match(c, names[place]) == noMatch && !isPlaceholder(fields[place], names[place]) && !p.layout.AnyHeaderNames {
			return refuse(Fatal, "the header calls column %d %.40q, but this job reads %s from it; if that is what it holds, rename it %s",
				place+1, fields[place], column.Name, column.Name)
		}
	}
	return errHeader
}

func areDistinctWords(fields [][]byte) bool {
	for i, field := range fields {
		if len(field) == 0 || startsWithDigit(field) || slices.ContainsFunc(fields[:i], func(other []byte) bool { return bytes.Equal(field, other) }) {
			return false
		}
	}
	return true
}

// gluedHeader catches a header that cat has put at the end of a row. Such a row ends in names, never in a number.
func (p *Parser) gluedHeader(fields [][]byte, d dialect) *Error {
	if len(fields) < 2*p.narrowest-1 || slices.ContainsFunc(fields[len(fields)-p.narrowest+1:], startsWithDigit) {
		return nil
	}
	// Naming takes allocations, so first ask whether the row before ends in words too.
	before, _ := p.around()
	if line, _ := lineBefore(before); bytes.Count(line, []byte{d.separator}) >= len(fields)-1 {
		return nil
	}
	for _, field := range fields[p.narrowest:] {
		name := wordsOfName(field)
		for c, column := range p.layout.Columns {
			if column.Pinned && p.match(c, name) == wholeMatch {
				return &Error{Fatal, "a header is glued to the end of a row, as by cat of a file with no final newline; add the line break, or name the files separately"}
			}
		}
	}
	return nil
}

// belongsToHeader reports whether a row without data is a title above a header, or a line of units below one.
func (p *Parser) belongsToHeader(fields [][]byte) bool {
	if p.holdsData(fields) {
		return false
	}
	before, after := p.around()
	if line, _ := lineBefore(before); len(wordsOfName(fields[0])) == 0 && !slices.ContainsFunc(fields, startsWithDigit) && p.isHeader(line) {
		return true
	}
	for range maxTitleLines {
		var line []byte
		if line, after = lineAfter(after); p.isHeader(line) {
			return true
		}
		if len(line) == 0 || p.holdsData(p.neighbor.filled) {
			break
		}
	}
	return false
}

// holdsData reports whether fields could be what is left of a row.
func (p *Parser) holdsData(fields [][]byte) bool {
	if len(fields) > 1 && isDigits(fields[0]) {
		return true
	}
	numbers := 0
	for _, i := range p.checked {
		if i < len(fields) && (isNumber(fields[i]) || IsAddress(fields[i])) {
			numbers++
		}
	}
	return numbers > 1 || len(fields) == 1 && isDigits(fields[0])
}

// isHeader leaves the line in p.neighbor, cut in the dialect that gives it most fields.
func (p *Parser) isHeader(line []byte) bool {
	best, widest := p.dialects[0], 0
	for _, d := range p.dialects {
		p.neighbor.split(line, d)
		if d.isBetter(len(p.neighbor.filled), widest) {
			best, widest = d, len(p.neighbor.filled)
		}
	}
	p.neighbor.split(line, best)
	return p.judgeHeader(p.neighbor.filled, best) == errHeader
}

// match rates a header's field, given as words, as a name for a column.
func (p *Parser) match(column int, words []string) int {
	if p.names == nil {
		for _, c := range p.layout.Columns {
			var names []string
			for _, name := range append([]string{c.Name}, c.Aliases...) {
				names = append(names, strings.Join(wordsOfName([]byte(name)), ""))
			}
			p.names = append(p.names, slices.DeleteFunc(names, func(name string) bool { return name == "" }))
		}
	}
	joined, rating := strings.Join(words, ""), noMatch
	for _, name := range p.names[column] {
		if joined == name {
			return wholeMatch
		}
		// A short name inside a word is chance: "sal" in "sales".
		if slices.Contains(words, name) || len(name) > 5 && strings.Contains(joined, name) {
			rating = partMatch
		}
	}
	return rating
}

// wordsOfName returns the runs of letters in a header's field, in lower case.
func wordsOfName(field []byte) []string {
	if len(field) > maxNameBytes {
		return []string{string(field[:maxNameBytes])}
	}
	if !utf8.Valid(field) {
		field, _ = simplifiedchinese.GBK.NewDecoder().Bytes(field) // it replaces what it cannot decode
	}
	return strings.FieldsFunc(string(bytes.ToLower(field)), func(r rune) bool { return !unicode.IsLetter(r) })
}

// isPlaceholder is true of the numbered names that programs give to unnamed columns: V3, _c2, Column3.
func isPlaceholder(field []byte, words []string) bool {
	name := strings.Join(words, "")
	return bytes.ContainsAny(field, "0123456789") &&
		(len(name) == 1 || slices.Contains([]string{"col", "column", "field", "var", "unnamed", "列"}, name))
}
