package rows

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/mrgo/internal/scan"
	"example.com/mrgo/internal/seeded"
)

// The bundled jobs' tests cover the rules row by row. These cover the parser's own promises.

var testLayouts = []Layout{
	{SkipShort: true, Columns: []Column{{Name: "id", Kind: Int}, {Name: "name", Kind: Text}, {Name: "height", Kind: Float, Pinned: true}}},
	{Columns: []Column{{Name: "name", Kind: Text}, {Name: "pay", Kind: Decimal, Pinned: true}, {Name: "team", Kind: Key}}},
	{Separator: '\t', AnyHeaderNames: true, Columns: []Column{
		{Name: "phone", Kind: Key, Pinned: true}, {Name: "ip", Kind: Address}, {Name: "host", Optional: true},
		{Name: "bytes", Kind: Int, Pinned: true}, {Name: "status", Kind: Status},
	}},
	{Columns: []Column{{Name: "amount", Kind: Decimal}}},
	{Separator: '|', Columns: []Column{{Name: "from", Kind: Key}, {Name: "to", Kind: Text}}},
	{Columns: []Column{{Name: "from", Kind: Text}, {Name: "to", Kind: Text}}},
}

func describe(layout Layout, row *Row, err error) string {
	if err != nil {
		return fmt.Sprint("refused ", err.(*Error).Verdict, " ", err) //nolint:errorlint // Parse promises this type
	}
	var parts []string
	for i, column := range layout.Columns {
		switch column.Kind {
		case Int:
			parts = append(parts, fmt.Sprint(row.Int(i)))
		case Float:
			parts = append(parts, fmt.Sprint(row.Float(i)))
		case Decimal:
			parts = append(parts, row.Decimal(i).String())
		default:
			parts = append(parts, string(row.Text(i)))
		}
	}
	return strings.Join(parts, "|")
}

// checkShortcut requires that a Batch reads line as a new parser does, if at all, whatever came before.
func checkShortcut(t require.TestingT, before, line string) (plain int) {
	around := func() ([]byte, []byte) { return []byte(before + "\n"), []byte("\n" + before) }
	text := []byte(line + "\n" + strings.Repeat("7", scan.Slack))[:len(line)+1]
	for _, layout := range testLayouts {
		used := NewParser(layout, around)
		_, _ = used.Parse([]byte(before))
		batch := used.NewBatch()
		batch.Read(text, []Span{{}, {End: uint32(len(line))}})
		want, err := NewParser(layout, around).Parse([]byte(line))
		if got := batch.Row(1); got != nil {
			require.Equal(t, describe(layout, want, err), describe(layout, got, nil), "%q after %q, as %s", line, before, layout)
			plain++
		}
	}
	return plain
}

func TestShortcutAgreesWithParse(t *testing.T) {
	fields := []string{
		"1", "42", "180.5", "1.600", "1,600", "170,5", ".5", "5.", ".", "12345678", "123456789", "0.0000001", "-3", "", " 7 ", "1e3", "1.38E+10",
		"Bob", "张三", "height", "10.0.0.1", "10.0", "::1", `"a,b"`, `"9"`, "1 2", "\x00", "１２",
	}
	r := rand.New(rand.NewPCG(5, 6))
	randomLine := func() string {
		parts := make([]string, 1+r.IntN(7))
		for i := range parts {
			parts[i] = fields[r.IntN(len(fields))*r.IntN(3)/2]
		}
		return strings.Join(parts, []string{",", ",", "\t", "\t", ";", "|"}[r.IntN(6)])
	}
	var plain int
	for range 8000 {
		line := randomLine()
		plain += checkShortcut(t, randomLine(), line) + checkShortcut(t, line, line)
	}
	assert.Greater(t, plain, 2000)
}

func FuzzParse(f *testing.F) {
	f.Add("id,name,height", "5,孙七,160.01,张三,180.0")
	f.Add("1;a;2,5", `"x ""y""";1.600,50;7`)
	f.Add("title", "139\t10.0.0.1\t\t5\t200")
	f.Add("a,1,b", "139 10.0.0.1 5 200")
	f.Fuzz(func(t *testing.T, before, line string) { checkShortcut(t, before, line) })
}

func TestNumbers(t *testing.T) {
	for line, want := range map[string]string{
		`a,"1,600.50",x`: "1600.5", `a;1.600,50;x`: "1600.5", "a;1\u00a0600,5;x": "1600.5", `a,"1,234,567",x`: "1234567", `a,1.600,x`: "1.6",
		`a;2450,125;x`: "2450.125", `a;0,125;x`: "0.125", `a,８００．５,x`: "800.5", `a,−5,x`: "-5", `a,8E+2,x`: "800",
		`a,"1,600",x`: "thousands", `a;1.600;x`: "thousands", `a,1_0,x`: "not a number", `a,"1,60,0",x`: "not a number", `a,$5,x`: "not a number",
		`a,1,600,10`: "cut at its comma", `a,1,1.38E+10`: "spreadsheet",
	} {
		row, err := NewParser(testLayouts[1], nil).Parse([]byte(line))
		if err != nil {
			assert.ErrorContains(t, err, want, line)
		} else {
			assert.Equal(t, want, row.Decimal(1).String(), line)
		}
	}
}

func TestTextKeepsItsBytes(t *testing.T) {
	for line, want := range map[string]string{
		"1, \u3000张三\u00a0 ,1": "张三", "1,\xd5\xc5\xc2\xa0,1": "\xd5\xc5\xc2\xa0", `1,"a ""b"", c",1`: `a "b", c`, `1,"Bob,1`: `"Bob`, `1,"Bob" Li,1`: `"Bob" Li`,
	} {
		row, err := NewParser(testLayouts[0], nil).Parse([]byte(line))
		require.NoError(t, err, line)
		assert.Equal(t, want, string(row.Text(1)))
	}
}

func TestCheckRefusesUnworkableLayouts(t *testing.T) {
	for _, layout := range testLayouts {
		assert.NoError(t, layout.Check())
	}
	for _, columns := range [][]Column{nil, {{Optional: true}}, {{Kind: Address}, {Optional: true}, {Kind: Text}}, {{Kind: Address}, {Optional: true}}} {
		assert.Error(t, Layout{Columns: columns}.Check())
	}
}

func TestWords(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var line []byte
		for _, length := range rapid.SliceOf(rapid.IntRange(0, 140)).Draw(t, "lengths") {
			line = append(line, bytes.Repeat([]byte{rapid.SampledFrom([]byte("a\x00\x85\xa0")).Draw(t, "letter")}, length)...)
			line = append(line, rapid.SampledFrom([]string{" ", "\t", "\v", "\f", ""}).Draw(t, "space")...)
		}
		want := bytes.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\v\f", r) })
		require.True(t, slices.EqualFunc(want, slices.Collect(Words(line)), bytes.Equal))
	})
}
