package program

import (
	"bytes"
	"errors"
	"fmt"

	"example.com/mrgo/pkg/rows"
)

// Limits that keep users' counters within Hadoop's defaults.
const (
	MaxCounters    = 50
	MaxCounterName = 64
)

// ErrData marks failures that would happen again on the same input.
var ErrData = errors.New("the job cannot process this input")

type dataError struct{ error }

func (e dataError) Unwrap() []error { return []error{e.error, ErrData} }

// DataError returns err, marked with ErrData.
func DataError(err error) error { return dataError{err} }

// Worker is what the engine and the job share on one goroutine.
type Worker struct {
	// Text holds the current row, from offset Row, and the text around it.
	Text []byte
	Row  int
	// Emitted says whether the job has emitted for the current row.
	Emitted bool
	// Err is the first failure that the job's function did not get to see.
	Err      error
	Counters map[string]*int64

	_ [64]byte // keeps workers off each other's cache lines
}

// Fail records a fault of the current row or key.
func (w *Worker) Fail(err error) { w.Abort(DataError(err)) }

// Abort records a failure, unless there is one already or err is nil.
func (w *Worker) Abort(err error) {
	if w.Err == nil {
		w.Err = err
	}
}

// Count adds to a counter.
func (w *Worker) Count(name string, delta int64) {
	counter := w.Counters[name]
	if counter == nil {
		if len(w.Counters) == MaxCounters || name == "" || len(name) > MaxCounterName {
			w.Fail(fmt.Errorf("cannot count %.80q: a job has at most %d counters, with names of 1 to %d bytes", name, MaxCounters, MaxCounterName))
			return
		}
		if w.Counters == nil {
			w.Counters = map[string]*int64{}
		}
		counter = new(int64)
		w.Counters[name] = counter
	}
	*counter += delta
}

// Line returns the current row of a text input.
func (w *Worker) Line() []byte {
	line := w.Text[w.Row:]
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		return line[:end]
	}
	return line
}

// Around implements rows.Surroundings.
func (w *Worker) Around() (before, after []byte) {
	end := w.Row + len(w.Line())
	return w.Text[max(w.Row-rows.Reach, 0):w.Row], w.Text[end:min(end+rows.Reach, len(w.Text))]
}
