// Package traffic is the job that sums a mobile network's packets and bytes for each phone.
package traffic

import (
	"fmt"
	"strconv"

	"example.com/mrgo/pkg/exact"
	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/rows"
	"example.com/mrgo/pkg/writable"
)

// Traffic is Java's TrafficWritable.
type Traffic struct {
	PacketsUp, PacketsDown, BytesUp, BytesDown int64
}

// Write implements writable.Writable.
func (t *Traffic) Write(w *writable.Writer) {
	w.Long(t.PacketsUp)
	w.Long(t.PacketsDown)
	w.Long(t.BytesUp)
	w.Long(t.BytesDown)
}

// Read implements writable.Writable.
func (t *Traffic) Read(r *writable.Reader) { *t = Traffic{r.Long(), r.Long(), r.Long(), r.Long()} }

// TypeCode is the typed-bytes code.
func (*Traffic) TypeCode() byte { return 101 }

// JavaClass names the Java class with the same bytes.
func (*Traffic) JavaClass() string { return "mrgo.TrafficWritable" }

// AppendText puts a tab after each number, as the Java class's toString does.
func (t *Traffic) AppendText(dst []byte) ([]byte, error) { return t.appendNumbers(dst), nil }

func (t *Traffic) appendNumbers(dst []byte) []byte {
	for _, n := range [...]int64{t.PacketsUp, t.PacketsDown, t.BytesUp, t.BytesDown} {
		dst = append(strconv.AppendInt(dst, n, 10), '\t')
	}
	return dst
}

// Totals is the job's accumulator.
type Totals struct {
	PacketsUp, PacketsDown, BytesUp, BytesDown exact.Int
}

// Add adds one row's numbers.
func (s *Totals) Add(t Traffic) error {
	s.PacketsUp.Add(t.PacketsUp)
	s.PacketsDown.Add(t.PacketsDown)
	s.BytesUp.Add(t.BytesUp)
	s.BytesDown.Add(t.BytesDown)
	return nil
}

// Merge adds another accumulator.
func (s *Totals) Merge(other Totals) error {
	s.PacketsUp.Merge(other.PacketsUp)
	s.PacketsDown.Merge(other.PacketsDown)
	s.BytesUp.Merge(other.BytesUp)
	s.BytesDown.Merge(other.BytesDown)
	return nil
}

func (s *Totals) parts() [4]*exact.Int {
	return [...]*exact.Int{&s.PacketsUp, &s.PacketsDown, &s.BytesUp, &s.BytesDown}
}

// Write implements writable.Writable.
func (s *Totals) Write(w *writable.Writer) {
	for _, part := range s.parts() {
		part.Write(w)
	}
}

// Read implements writable.Writable.
func (s *Totals) Read(r *writable.Reader) {
	for _, part := range s.parts() {
		part.Read(r)
	}
}

// TypeCode is the typed-bytes code.
func (*Totals) TypeCode() byte { return 111 }

func (s *Totals) traffic() (_ Traffic, err error) {
	var sums [4]int64
	for i, part := range s.parts() {
		if sums[i], err = part.Int64(); err != nil {
			return Traffic{}, fmt.Errorf("%s: %w", layout.Columns[packetsUp+i].Name, err)
		}
	}
	return Traffic{sums[0], sums[1], sums[2], sums[3]}, nil
}

// Job returns the traffic job.
func Job() *mr.Job {
	job := mr.Fold("traffic", mr.Rows(layout, mapRow), finish)
	job.Summary = "Packets and bytes, up and down, for each phone in an 11-column traffic log."
	return job
}

func mapRow(row *rows.Row, out *mr.Emitter[writable.Text, Traffic]) error {
	out.Emit(row.Text(phone), trafficOf(row))
	return nil
}

func finish(phone writable.Text, totals Totals, out *mr.Emitter[writable.Text, Traffic]) error {
	t, err := totals.traffic()
	if err == nil {
		out.Emit(phone, t)
	}
	return err
}
