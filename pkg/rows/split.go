package rows

import (
	"bytes"
	"unicode/utf8"
)

// maxFields bounds the work on one line. The last field takes whatever follows.
const maxFields = 4 * MaxColumns

// dialect is one way to cut a line into fields.
type dialect struct {
	separator  byte // ' ' stands for any run of spaces and tabs, if squeezed
	squeezed   bool
	wideCommas bool
	rawQuotes  bool // quotes are ordinary characters, as they are to Java's split
	usual      bool
	// commasInNumbers limits the dialect to lines whose columns have commas in numbers only.
	commasInNumbers bool
}

const commonSeparators = "\t;,"

// dialectsFor lists the dialects in the order in which they are tried.
func dialectsFor(usual byte, spaces bool) []dialect {
	var dialects []dialect
	if usual == ',' {
		// "Oslo;-3,5" is two fields at its comma too.
		dialects = []dialect{{separator: '\t', commasInNumbers: true}, {separator: ';', commasInNumbers: true}}
	}
	dialects = append(dialects, dialect{separator: usual, usual: true})
	for _, separator := range []byte(commonSeparators) {
		if separator != usual {
			dialects = append(dialects, dialect{separator: separator})
		}
	}
	dialects = append(dialects, dialect{separator: ',', wideCommas: true}, dialect{separator: usual, rawQuotes: true})
	if spaces {
		dialects = append(dialects, dialect{separator: ' ', squeezed: true})
	}
	return dialects
}

// differs reports whether the dialect could cut line in a way that the usual one does not.
func (d dialect) differs(line []byte) bool {
	switch {
	case d.wideCommas:
		return bytes.Contains(line, wideCommaIn(line))
	case d.rawQuotes:
		return bytes.IndexByte(line, '"') >= 0
	}
	return d.usual || d.squeezed || bytes.IndexByte(line, d.separator) >= 0
}

// isBetter reports whether the dialect, giving width fields, describes a line better than one that gave widest.
func (d dialect) isBetter(width, widest int) bool {
	return width > widest && !d.rawQuotes && !d.commasInNumbers && (!d.squeezed || widest < 3)
}

var utf8Comma, gbkComma = []byte("，"), []byte{0xa3, 0xac}

func wideCommaIn(line []byte) []byte {
	if utf8.Valid(line) {
		return utf8Comma
	}
	return gbkComma
}

// splitter cuts lines, reusing its memory.
type splitter struct {
	all      [][]byte // trimmed and unquoted
	filled   [][]byte // all, without the empty fields at the end
	unclosed bool     // a field starts with a quote that the line does not close
	unquoted []byte
}

func (s *splitter) split(line []byte, d dialect) {
	s.all, s.unquoted, s.unclosed = s.all[:0], s.unquoted[:0], false
	var wideComma []byte
	if d.wideCommas {
		wideComma = wideCommaIn(line)
	}
	for more := true; more; {
		var field []byte
		if len(s.all) == maxFields-1 {
			field, more = trim(line), false
		} else {
			field, line, more = s.cutField(line, d, wideComma)
		}
		if len(field) > 0 || !d.squeezed {
			s.all = append(s.all, field)
		}
	}
	for s.filled = s.all; len(s.filled) > 0 && len(s.filled[len(s.filled)-1]) == 0; {
		s.filled = s.filled[:len(s.filled)-1]
	}
}

func (s *splitter) cutField(line []byte, d dialect, wideComma []byte) (field, rest []byte, more bool) {
	field, rest, more = d.cut(line, wideComma)
	field = trim(field)
	if len(field) == 0 || field[0] != '"' || d.rawQuotes {
		return field, rest, more
	}
	start := len(s.unquoted)
	for quoted := line[bytes.IndexByte(line, '"')+1:]; ; quoted = quoted[1:] {
		part, after, closed := bytes.Cut(quoted, []byte{'"'})
		if !closed {
			s.unclosed = true
			return field, rest, more
		}
		s.unquoted, quoted = append(s.unquoted, part...), after
		if len(after) > 0 && after[0] == '"' {
			s.unquoted = append(s.unquoted, '"')
			continue
		}
		if stray, afterQuote, found := d.cut(after, wideComma); len(trim(stray)) == 0 {
			return trim(s.unquoted[start:]), afterQuote, found
		}
		return field, rest, more // as in "Bob" Smith, where the quotes are part of the text
	}
}

// cut is bytes.Cut at the dialect's separator.
func (d dialect) cut(line, wideComma []byte) (before, after []byte, found bool) {
	for i, b := range line {
		if b == d.separator || d.squeezed && b == '\t' {
			return line[:i], line[i+1:], true
		}
		if d.wideCommas && b == wideComma[0] && bytes.HasPrefix(line[i:], wideComma) {
			return line[:i], line[i+len(wideComma):], true
		}
	}
	return line, nil, false
}
