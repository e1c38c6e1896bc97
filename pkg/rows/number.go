package rows

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"example.com/mrgo/pkg/exact"
)

const (
	notANumber = "not a number"
	ambiguous  = "which could have decimals or thousands; write it without a thousands separator, or with two or four decimals"
	// maxNumberBytes leaves room for any float64 written out in full.
	maxNumberBytes = 1100
)

// parseField stores a column's number, and returns what is wrong with the field, or "".
func (p *Parser) parseField(row *Row, column int, field []byte, separator byte) (problem string) {
	kind, numbers := p.kinds[column], &row.numbers[column]
	if kind == Key && hasLostDigits(field) {
		return "which a spreadsheet has rounded; export that column as text"
	}
	if !kind.numeric() {
		return ""
	}
	if len(field) > maxNumberBytes {
		return notANumber
	}
	p.digits = appendPlainForm(p.digits[:0], field)
	plain, problem := ungroup(p.digits, kind, separator)
	if problem != "" {
		return problem
	}
	// The parsers do not keep the string, and copying it would allocate for each row.
	text := unsafe.String(unsafe.SliceData(plain), len(plain))
	switch kind {
	case Float:
		numbers.Values[row.line], problem = parseFloat(text)
	case Int:
		numbers.Values[row.line], problem = parseInt(text, plain)
	default:
		d, err := exact.ParseDecimal(plain)
		if err != nil {
			return err.Error()
		}
		numbers.Values[row.line], numbers.Decimals[row.line] = uint64(d.Digits), uint64(-d.Exponent)
	}
	return problem
}

func parseFloat(text string) (bits uint64, problem string) {
	if last := len(text) - 1; last > 0 && (text[last]|' ' == 'd' || text[last]|' ' == 'f') && text[last-1] <= '9' {
		text = text[:last] // Java's Double.parseDouble takes 180d and 180f
	}
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case math.IsInf(x, 0) || math.IsNaN(x):
		return 0, "not a finite number"
	case err != nil:
		return 0, notANumber
	}
	return math.Float64bits(x), ""
}

func parseInt(text string, plain []byte) (bits uint64, problem string) {
	if whole, fraction, found := bytes.Cut(plain, []byte{'.'}); found && len(bytes.Trim(fraction, "0")) == 0 {
		text = text[:len(whole)] // a spreadsheet's 24.0
	}
	if !isDigits(bytes.TrimLeft(plain[:len(text)], "+-")) {
		return 0, "not a whole number"
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, "not a whole number that fits in 64 bits"
	}
	return uint64(n), ""
}

// appendPlainForm appends field with ASCII in place of full-width forms, the minus sign and wide spaces.
func appendPlainForm(dst, field []byte) []byte {
	for len(field) > 0 {
		r, size := rune(field[0]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(field)
		}
		switch {
		case r >= '！' && r <= '～':
			r += '!' - '！'
		case r == '−':
			r = '-'
		case isWideSpace(r, size):
			r = ' '
		case r == '_' || r >= utf8.RuneSelf:
			r = '?' // Go's parsers take underscores, and Java's do not
		}
		dst, field = append(dst, byte(r)), field[size:]
	}
	return dst
}

// ungroup rewrites text in place, without thousands separators and with a point before any decimals.
func ungroup(text []byte, kind Kind, separator byte) (plain []byte, problem string) {
	last := lastMark(text)
	if last < 0 {
		return text, ""
	}
	mark := text[last]
	whole, fraction := text[:last], text[last+1:]
	switch once := lastMark(whole) < 0; {
	case once && mark != ' ':
		// A lone mark before three digits, as in 1,600 and 1.600.
		grouping := isGrouped(text, mark)
		switch {
		case grouping && kind == Int && mark == ',' && separator != ';':
			return append(whole, fraction...), ""
		case grouping && (kind == Int || kind == Decimal && (mark == ',' || separator == ';')):
			return nil, ambiguous
		}
	case kind == Float:
		return nil, notANumber
	case isGrouped(text, mark):
		return without(text, mark), ""
	case mark != ' ' && isGrouped(whole, whole[lastMark(whole)]):
		whole = without(whole, whole[lastMark(whole)])
	default:
		return nil, notANumber
	}
	return append(append(whole, '.'), fraction...), ""
}

func lastMark(text []byte) int {
	for i := len(text) - 1; i >= 0; i-- {
		if text[i] == '.' || text[i] == ',' || text[i] == ' ' {
			return i
		}
	}
	return -1
}

// isGrouped is true of 1,600 and -12,345,678, but not of 0,600 or 1600,000.
func isGrouped(text []byte, mark byte) bool {
	first := true
	for group := range bytes.SplitSeq(bytes.TrimLeft(text, "+-"), []byte{mark}) {
		if !isDigits(group) || len(group) > 3 || first && group[0] == '0' || !first && len(group) < 3 {
			return false
		}
		first = false
	}
	return true
}

func without(text []byte, mark byte) []byte {
	kept := text[:0]
	for _, b := range text {
		if b != mark {
			kept = append(kept, b)
		}
	}
	return kept
}

// hasLostDigits is true of 1.38E+10.
func hasLostDigits(field []byte) bool {
	if len(field) < 6 || !startsWithDigit(field) || field[1] != '.' && field[1] != ',' {
		return false
	}
	decimals, exponent, found := bytes.Cut(field[2:], []byte("E+"))
	return found && isDigits(decimals) && isDigits(exponent)
}

func startsWithDigit(field []byte) bool { return len(field) > 0 && field[0]-'0' <= 9 }

func isDigits(field []byte) bool {
	for _, b := range field {
		if b-'0' > 9 {
			return false
		}
	}
	return len(field) > 0
}

// isNumber judges by shape: a sign, then digits with at most one point or comma.
func isNumber(field []byte) bool {
	if len(field) > 0 && (field[0] == '-' || field[0] == '+') {
		field = field[1:]
	}
	if mark := lastMark(field); mark >= 0 {
		return field[mark] != ' ' && isDigits(field[:mark]) && isDigits(field[mark+1:])
	}
	return isDigits(field)
}

func isNotNumber(field []byte) bool { return !isNumber(field) }
