// Package rows reads delimited rows as people really keep them: with other
// separators, quotes, spaces, decimal commas, headers and titles. A row is read
// as in the clean file, or refused with the cause.
//
// A row is judged by its own bytes and the 4 KiB on either side, never by what
// came first in the file. So the result is the same however the file is split.
//
// Jobs use it through mr.Rows.
package rows

import (
	"errors"
	"fmt"
	"strings"
)

// Kind says what a column holds.
type Kind uint8

// A row is refused unless its Int, Float and Decimal columns hold such numbers.
// Address and Status are landmarks: they may hold anything, but help to
// recognize a row whose columns have moved.
const (
	Other   Kind = iota // anything
	Text                // words, such as a name
	Key                 // an identifier; refused if a spreadsheet has turned it into 1.38E+10
	Int                 // a 64-bit integer
	Float               // a measurement: a finite float64, never grouped in thousands
	Decimal             // an amount: exact to 18 digits, and perhaps grouped in thousands
	Address             // usually an IP address
	Status              // usually an integer
)

func (k Kind) numeric() bool { return k == Int || k == Float || k == Decimal }

// Column describes one column.
type Column struct {
	Name string
	Kind Kind
	// Aliases are other names for it in a header. Case, spaces, punctuation and a unit do not matter.
	Aliases []string
	// Pinned makes it an error, which cannot be skipped, for a header to put the column
	// elsewhere or to give its place another name. Set it where the wrong column would give a wrong result.
	Pinned bool
	// Optional says that the column vanishes when it is empty and separators are
	// squeezed. Optional columns stand together, after an Address and before columns of numbers only.
	Optional bool
}

// Layout describes a file's rows. Further columns after these are ignored.
type Layout struct {
	Columns []Column
	// Separator is the usual one; the default is a comma. Tabs, semicolons, commas
	// and full-width commas are read too, and spaces if a column is Optional.
	Separator byte
	// SkipShort skips rows with too few fields, which are otherwise bad rows.
	SkipShort bool
	// AnyHeaderNames accepts a header whose names are unknown, for files without customary names.
	AnyHeaderNames bool
	// Explain may return the reason why a refused row is not of this layout, or "".
	Explain func(fields [][]byte) string
}

// MaxColumns is the most columns that a Layout can have.
const MaxColumns = 64

var errOptional = errors.New("a layout's optional columns stand together, after an Address and before numbers only")

// Check reports a layout that cannot work.
func (l Layout) Check() error {
	if len(l.Columns) == 0 || len(l.Columns) > MaxColumns {
		return fmt.Errorf("a layout has 1 to %d columns, not %d", MaxColumns, len(l.Columns))
	}
	if l.Separator == '"' || l.Separator >= 0x80 {
		return errors.New("a layout's separator is an ASCII character other than the double quote")
	}
	var sawAddress, sawOptional, sawNumber bool
	for _, column := range l.Columns {
		number := column.Kind.numeric() || column.Kind == Status
		if column.Optional && (!sawAddress || sawNumber || number) || sawOptional && !column.Optional && !number {
			return errOptional
		}
		sawAddress = sawAddress || column.Kind == Address
		sawNumber = sawOptional && number
		sawOptional = sawOptional || column.Optional
	}
	if sawOptional && !sawNumber {
		return errOptional
	}
	return nil
}

// String lists the columns, as in "id, name and height".
func (l Layout) String() string {
	var names []string
	for _, column := range l.Columns {
		names = append(names, column.Name)
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// Verdict says what becomes of a row that was not read.
type Verdict uint8

// The verdicts.
const (
	Bad     Verdict = iota // fails the job, unless bad rows are allowed
	Blank                  // holds nothing, and is not counted
	Skipped                // a header, a title or a short row: counted and reported
	Fatal                  // always fails the job
)

// Error is the reason why a row was not read.
type Error struct {
	Verdict Verdict
	Reason  string
}

func (e *Error) Error() string { return e.Reason }

func refuse(verdict Verdict, format string, args ...any) *Error {
	return &Error{verdict, fmt.Sprintf(format, args...)}
}
