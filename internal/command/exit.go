package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"example.com/mrgo/pkg/mr"
)

// Name returns the program's name.
func Name() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// UsageError is a fault in the command line.
type UsageError struct{ error }

// Usage marks err as a fault in the command line. It returns nil for nil.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return UsageError{err}
}

func (e UsageError) Unwrap() error { return e.error }

// ExitCode prints err, if any, as one line, and returns 0, 1 or 2.
func ExitCode(stderr io.Writer, err error) int {
	if err == nil {
		return 0
	}
	if _, usage := errors.AsType[UsageError](err); usage {
		fmt.Fprintf(stderr, "%s: %s (see --help)\n", Name(), OneLine(err.Error()))
		return 2
	}
	if !readerHasLeft(err) {
		fmt.Fprintf(stderr, "%s: %s\n", Name(), OneLine(err.Error()))
	}
	return 1
}

// OneLine escapes control characters, so that users' text can neither start a
// line of Hadoop's stderr protocol nor drive a terminal.
func OneLine(text string) string {
	var line strings.Builder
	for {
		i := strings.IndexFunc(text, func(r rune) bool { return r <= unicode.MaxASCII && unicode.IsControl(r) })
		if i < 0 {
			return line.String() + text
		}
		line.WriteString(text[:i] + strings.Trim(strconv.Quote(text[i:i+1]), `"`))
		text = text[i+1:]
	}
}

// PrintNotes shows the rows that a run left out. A failed run shows only its bad rows, and only if some were allowed.
func PrintNotes(stderr io.Writer, report mr.Report, failure error) {
	for _, note := range report.Notes {
		if failure == nil || strings.Contains(note, mr.BadNote) {
			fmt.Fprintf(stderr, "%s: %s\n", Name(), OneLine(note))
		}
	}
}
