package inspect

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const bytesPerLine = 8

type printer struct {
	types
	out     *bufio.Writer
	explain bool
	records int64
}

// record prints a key and a value, leaving out a NullWritable as Hadoop's text output does.
func (p *printer) record(place string, key, value part) error {
	var columns []string
	for _, shown := range []part{key, value} {
		if !shown.null {
			columns = append(columns, printable(string(shown.text)))
		}
	}
	line := strings.Join(columns, "\t")
	if p.records++; p.explain {
		fmt.Fprintf(p.out, "record %d, at %s: %s\n", p.records, place, line)
		p.fields("key", key.fields)
		p.fields("value", value.fields)
		line = ""
	}
	_, err := p.out.WriteString(line + "\n")
	return err
}

func (p *printer) fields(title string, fields []field) {
	for _, f := range fields {
		for bytes := range slices.Chunk(f.bytes, bytesPerLine) {
			line := fmt.Sprintf("  %-6s %-*s  %s", title, 3*bytesPerLine-1, fmt.Sprintf("% x", bytes), f.meaning)
			fmt.Fprintln(p.out, strings.TrimRight(line, " "))
			title, f.meaning = "", ""
		}
	}
}

func quote(text []byte) string { return strconv.Quote(string(text)) }

// printable escapes what would break a line or drive a terminal. Tabs stay, since they separate fields.
func printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsControl(r) && r != '\t' || r == utf8.RuneError && size == 1 {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}
