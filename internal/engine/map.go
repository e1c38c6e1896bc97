package engine

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"example.com/mrgo/internal/input"
	"example.com/mrgo/internal/program"
	"example.com/mrgo/internal/runs"
	"example.com/mrgo/internal/table"
	"example.com/mrgo/pkg/rows"
)

// Shuffle is where one worker's map output goes.
type Shuffle struct {
	Send runs.Send
	// Sorted asks for long stretches of keys in order.
	Sorted bool
	// Close, if set, follows the last record of a worker that has not failed.
	Close func() error
}

// Map runs the map stage of a job that has a reduce stage.
func (e *Engine) Map(ctx context.Context, pieces []input.Piece, shuffleFor func(worker int) Shuffle) error {
	return e.mapPieces(ctx, pieces, func(w *mapWorker, worker int) (finish func() error) {
		shuffle := shuffleFor(worker)
		output := program.MapOutput{Send: shuffle.Send, Combine: e.program.Combines && !e.options.NoCombine, Memory: e.workerMemory()}
		var grouper *table.Grouper
		if shuffle.Sorted && !output.Combine {
			grouper = table.NewGrouper(output.Memory, shuffle.Send)
			output.Send = grouper.Add
		}
		w.mapper = e.program.NewMapper(&w.Worker, output)
		return func() error {
			if w.mapper.Flush(); w.Err == nil && grouper != nil {
				w.Err = grouper.Flush()
			}
			if w.Err == nil && shuffle.Close != nil {
				return shuffle.Close()
			}
			return w.Err
		}
	})
}

// MapOnly runs a map-only job, and delivers its results in the order of the input.
func (e *Engine) MapOnly(ctx context.Context, pieces []input.Piece, deliver Deliver) error {
	return e.inOrder(ctx, e.options.Workers, deliver, func(newResults func() *resultBuffer) error {
		return e.mapPieces(ctx, pieces, func(w *mapWorker, _ int) func() error {
			results := newResults()
			w.mapper = e.program.NewMapper(&w.Worker, program.MapOutput{Results: &results.Results})
			w.startBlock = func() error {
				return results.startUnit(binary.BigEndian.AppendUint64(nil, uint64(w.at.piece)<<32|uint64(w.at.block)))
			}
			return results.flushAll
		})
	})
}

// mapPieces gives each worker to prepare, which sets its mapper and returns what ends its output.
func (e *Engine) mapPieces(ctx context.Context, pieces []input.Piece, prepare func(*mapWorker, int) func() error) error {
	f := &feed{sources: make([]source, len(pieces))}
	f.open = func(piece input.Piece) (*input.Reader, error) { return input.Open(piece, e.program, e.Progress) }
	for i, piece := range pieces {
		f.sources[i].Piece = piece
	}
	defer f.close()
	workers := make([]mapWorker, e.options.Workers)
	err := inParallel(ctx, len(workers), func(i int) error {
		w := &workers[i]
		w.engine, w.at.piece = e, -1
		var finish func() error
		for f.next(ctx, &w.block, &w.at) {
			if finish == nil {
				finish = prepare(w, i)
			}
			if err := w.mapBlock(); err != nil {
				f.fail(w.at, err)
				return nil
			}
			f.done(w.at)
		}
		if w.block = (input.Block{}); finish == nil || ctx.Err() != nil || !f.matters(position{piece: len(pieces)}) {
			return nil
		}
		return finish()
	})
	if ctx.Err() != nil {
		return err
	}
	e.countRows(workers, f)
	return cmp.Or(f.err(), err)
}

// mapWorker maps blocks on one goroutine.
type mapWorker struct {
	program.Worker
	engine     *Engine
	mapper     program.Mapper
	startBlock func() error
	block      input.Block
	at         position
	tally      tally
}

// mapBlock leaves w.at after the block's last row, or on the row that has failed.
func (w *mapWorker) mapBlock() error {
	if w.startBlock != nil {
		if err := w.startBlock(); err != nil {
			w.at.piece = noFile
			return err
		}
	}
	w.Text, w.Row = w.block.Text, w.block.Start
	mapRows := w.mapLines
	if w.mapper.Lines == nil {
		mapRows = w.mapRecords
	}
	err := guarded(func() error {
		if err := mapRows(); err != nil {
			return err
		}
		w.mapper.Settle()
		return w.Err
	})
	switch {
	case err == nil:
		w.tally.seen += int64(w.at.row)
		return nil
	case !errors.Is(err, program.ErrData):
		w.at.piece = noFile
		return err
	case w.mapper.Lines == nil:
		return err
	}
	// The row to blame may be an earlier one, whose value was waiting to be combined.
	w.at.row = 0
	for lines := range w.block.Lines() {
		for _, line := range lines {
			if int(line.Start) < w.Row {
				w.at.row++
			}
		}
	}
	return fmt.Errorf("%w: %s", err, quoteRow(w.Line()))
}

func (w *mapWorker) mapLines() error {
	for all := range w.block.Lines() {
		lines, first := all, w.at.row
		if w.block.HighStart {
			lines = beforeUTF16(w.Text, all)
		}
		for i := 0; i < len(lines); i++ {
			var err error
			if i, err = w.mapper.Lines(lines, i); i < len(lines) {
				w.at.row = first + i
				if err = w.leaveOut(err, w.Text[lines[i].Start:lines[i].End]); err != nil {
					return err
				}
			}
		}
		if w.at.row = first + len(lines); len(lines) < len(all) {
			w.Row = int(all[len(lines)].Start)
			return errUTF16
		}
	}
	return nil
}

var errUTF16 = program.DataError(errors.New("the text is UTF-16, which cannot be read once Hadoop has cut it into lines or cat has joined it to other text; " +
	"save it as UTF-8, or name the file to mrgo run or mrgo submit"))

// beforeUTF16 returns the lines up to the first that starts with a byte order mark of UTF-16.
func beforeUTF16(text []byte, lines []rows.Span) []rows.Span {
	for i, line := range lines {
		if first := text[line.Start]; first >= 0xfe && first^text[line.Start+1] == 0xfe^0xff {
			return lines[:i]
		}
	}
	return lines
}

func (w *mapWorker) mapRecords() error {
	return runs.EachRecord(w.block.Text, func(key, value []byte) error {
		w.Row, w.Emitted = w.at.row, false
		err := w.mapper.Record(key, value)
		if err != nil || w.Err != nil {
			err = w.leaveOut(err, value)
		}
		if err == nil {
			w.at.row++
		}
		return err
	})
}
