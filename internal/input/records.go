package input

import (
	"fmt"
	"io"

	"example.com/mrgo/internal/program"
	"example.com/mrgo/internal/runs"
	"example.com/mrgo/pkg/seqfile"
	"example.com/mrgo/pkg/writable"
)

type sequenceCursor struct{ *seqfile.Reader }

func (c sequenceCursor) Next() (key, value []byte, err error) { return c.NextRaw() }

func (o *opener) readSequenceFile(file io.Reader, start, end int64) error {
	whole, err := seqfile.NewReader(file)
	if err != nil {
		return err
	}
	header, records := whole.Header(), whole
	if start > 0 || end < o.piece.Size {
		o.Close()
		if file, err = o.at(start); err != nil {
			return err
		}
		if records, err = seqfile.NewSplitReader(header, file, start, min(end, o.piece.Size)); err != nil {
			return err
		}
	}
	has := program.Classes{Key: header.KeyClass, Value: header.ValueClass}
	switch wanted := o.program.RecordClasses; wanted {
	case has:
		o.Next = recordBlocks(sequenceCursor{records})
	case program.Classes{}:
		lines, err := recordLines(records, o.program.Types)
		o.Next = TextBlocks(lines, MaxLine)
		return err
	default:
		return program.DataError(fmt.Errorf("the SequenceFile holds %s and %s, but this job reads %s and %s", has.Key, has.Value, wanted.Key, wanted.Value))
	}
	return nil
}

func recordBlocks(records runs.Cursor) func(*Block) error {
	var err error
	return func(b *Block) error {
		for b.Text = b.Text[:0]; err == nil && len(b.Text) < blockSize; {
			var key, value []byte
			if key, value, err = records.Next(); err == nil {
				b.Text = runs.AppendRecord(b.Text, key, value)
			}
		}
		if b.Start, b.End = 0, len(b.Text); b.End > 0 {
			return nil // an error waits for the next call, so that it gets the right place
		}
		return err
	}
}

// recordLines gives each record as the line that text output would hold for it.
func recordLines(records *seqfile.Reader, known []writable.Writable) (io.Reader, error) {
	var parts [2]writable.Writable
	for i, class := range []string{records.Header().KeyClass, records.Header().ValueClass} {
		var ok bool
		if parts[i], ok = writable.ForClass(class, known...); !ok {
			return nil, program.DataError(fmt.Errorf("the SequenceFile holds %s, which this job cannot turn into text; read it with mr.Records", class))
		}
	}
	appendLine := program.TextFormat(parts[0], parts[1])
	return LineStream(func(dst []byte) ([]byte, error) {
		if err := records.Next(parts[0], parts[1]); err != nil {
			return dst, err
		}
		return appendLine(dst)
	}), nil
}

// LineStream returns a reader of what appendLine appends, until that returns io.EOF.
func LineStream(appendLine func(dst []byte) ([]byte, error)) io.Reader {
	return &lineStream{appendLine: appendLine}
}

type lineStream struct {
	appendLine   func([]byte) ([]byte, error)
	line, unread []byte
}

func (s *lineStream) Read(p []byte) (n int, err error) {
	if len(s.unread) == 0 {
		if s.line, err = s.appendLine(s.line[:0]); err == io.EOF {
			return 0, io.EOF
		} else if err != nil {
			return 0, err
		}
		s.unread = s.line
	}
	n = copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}
