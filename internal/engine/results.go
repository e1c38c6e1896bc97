package engine

import (
	"context"
	"encoding/binary"
	"io"
	"sync"

	"example.com/mrgo/internal/program"
	"example.com/mrgo/internal/runs"
	"example.com/mrgo/pkg/seqfile"
)

// Deliver takes the next whole results of a partition, from one goroutine at a time.
type Deliver func(partition int, results []byte) error

// inOrder calls produce, whose workers each make a resultBuffer, and delivers
// their results in the order of their units. With several workers that takes a store.
func (e *Engine) inOrder(ctx context.Context, workers int, deliver Deliver, produce func(func() *resultBuffer) error) error {
	if workers == 1 {
		// A worker can outlive a cancelled stage. It must not deliver once this function has returned.
		var delivering sync.Mutex
		defer func() {
			delivering.Lock()
			defer delivering.Unlock()
			deliver = func(int, []byte) error { return context.Cause(ctx) }
		}()
		return produce(func() *resultBuffer {
			return e.newResultBuffer(func(_ []byte, partition int, results []byte) error {
				delivering.Lock()
				defer delivering.Unlock()
				return deliver(partition, results)
			})
		})
	}
	store := e.NewStore()
	defer store.Discard()
	err := produce(func() *resultBuffer {
		writer := store.NewWriter()
		return e.newResultBuffer(func(unit []byte, partition int, results []byte) error {
			return writer.Add(unit, binary.BigEndian.AppendUint16(results, uint16(partition)))
		})
	})
	if err == nil {
		err = store.Seal(ctx)
	}
	if err != nil {
		return err
	}
	return runs.Copy(store.Read(ctx, runs.Range{}), func(_, tagged []byte) error {
		end := len(tagged) - 2
		return deliver(int(binary.BigEndian.Uint16(tagged[end:])), tagged[:end])
	})
}

// resultBuffer holds one worker's results until there are enough to pass on.
// A unit is a block of input or a range of keys; its name sorts as it does.
type resultBuffer struct {
	program.Results
	partition int
	others    [][]byte
	unit      []byte
	pass      func(unit []byte, partition int, results []byte) error
}

func (e *Engine) newResultBuffer(pass func([]byte, int, []byte) error) *resultBuffer {
	header, _ := program.ParseFormat(e.options.Format)
	b := &resultBuffer{others: make([][]byte, e.options.Reducers), pass: pass}
	b.Raw, b.Flush = header != nil, b.flush
	b.Limit = int(min(e.workerMemory()/int64(8*e.options.Reducers), 64<<10))
	return b
}

func (b *resultBuffer) choose(partition int) {
	b.others[b.partition] = b.Buffer
	b.partition, b.Buffer = partition, b.others[partition]
}

func (b *resultBuffer) flush() (err error) {
	if len(b.Buffer) > 0 {
		err = b.pass(b.unit, b.partition, b.Buffer)
	}
	b.Buffer = b.Buffer[:0]
	return err
}

func (b *resultBuffer) flushAll() error {
	for partition := range b.others {
		b.choose(partition)
		if err := b.flush(); err != nil {
			return err
		}
	}
	return nil
}

func (b *resultBuffer) startUnit(unit []byte) error {
	err := b.flushAll()
	b.unit = unit
	return err
}

// Part turns the results of one partition into the bytes of its part file.
type Part struct {
	out     io.Writer
	records *seqfile.Writer
}

// NewPart starts a part file on out.
func (e *Engine) NewPart(out io.Writer) (*Part, error) {
	part := &Part{out: out}
	header, err := program.ParseFormat(e.options.Format)
	if header != nil {
		header.KeyClass, header.ValueClass = e.program.ResultClasses.Key, e.program.ResultClasses.Value
		part.records, err = seqfile.NewWriter(out, *header)
	}
	return part, err
}

// Deliver adds results to the part. It ignores their partition.
func (p *Part) Deliver(_ int, results []byte) error {
	if p.records != nil {
		return runs.EachRecord(results, p.records.AppendRaw)
	}
	_, err := p.out.Write(results)
	return err
}

// Close completes the part, and leaves its writer open.
func (p *Part) Close() error {
	if p.records != nil {
		return p.records.Close()
	}
	return nil
}

// WritePart writes all that produce delivers to out, as one part file.
func (e *Engine) WritePart(out io.Writer, produce func(Deliver) error) error {
	part, err := e.NewPart(out)
	if err == nil {
		err = produce(part.Deliver)
	}
	if err != nil {
		return err
	}
	return part.Close()
}
