package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"

	"example.com/mrgo/internal/input"
)

// position is where a row stands in the input.
type position struct{ piece, block, row int }

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.piece, other.piece), cmp.Compare(p.block, other.block), cmp.Compare(p.row, other.row))
}

// source is one piece and how far it has been read.
type source struct {
	input.Piece
	mu       sync.Mutex
	reader   *input.Reader
	finished bool
	blocks   int
	rows     []int32 // of each block, guarded by the feed's mutex
}

// feed hands out blocks. Each worker has a piece of its own while there are
// enough, and then shares one. After a failure the blocks before it are still
// handed out, so that the failure reported is the first in the input.
type feed struct {
	open    func(input.Piece) (*input.Reader, error)
	sources []source

	mu       sync.Mutex
	taken    int
	shared   int
	failure  error
	failedAt position
}

// next fills block and moves at to it. It returns false when there is no more to do.
func (f *feed) next(ctx context.Context, block *input.Block, at *position) bool {
	for ctx.Err() == nil {
		if at.piece >= 0 && f.read(block, at) {
			return true
		}
		if at.piece = f.choose(at.piece); at.piece < 0 {
			break
		}
	}
	return false
}

// choose returns another piece for a worker that has seen the end of finished, or -1.
func (f *feed) choose(finished int) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.taken < len(f.sources) && f.failure == nil {
		f.taken++
		return f.taken - 1
	}
	if finished == f.shared {
		f.shared++
	}
	if f.shared < f.taken {
		return f.shared
	}
	return -1
}

func (f *feed) read(block *input.Block, at *position) bool {
	s := &f.sources[at.piece]
	s.mu.Lock()
	defer s.mu.Unlock()
	at.block, at.row = s.blocks, 0
	if s.finished {
		return false
	}
	err := io.EOF
	if f.matters(*at) {
		err = f.readFrom(s, block, at)
	}
	if err == nil {
		s.blocks++
		return true
	}
	if err != io.EOF {
		f.fail(*at, err)
	}
	s.finish()
	return false
}

func (s *source) finish() {
	if s.finished = true; s.reader != nil {
		s.reader.Close()
		s.reader = nil
	}
}

// close releases the files that a failure has left open, but for any that a worker is still reading.
func (f *feed) close() {
	for i := range f.sources {
		if s := &f.sources[i]; s.mu.TryLock() {
			s.finish()
			s.mu.Unlock()
		}
	}
}

func (f *feed) readFrom(s *source, block *input.Block, at *position) (err error) {
	if s.reader == nil {
		if s.reader, err = f.open(s.Piece); err != nil {
			at.row = wholeFile
			return fmt.Errorf("%w", err) // even io.EOF is a failure here
		}
	}
	return s.reader.Next(block)
}

func (f *feed) matters(at position) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.failure == nil || at.compare(f.failedAt) < 0
}

// Positions of failures that no row has caused.
const (
	wholeFile = -1 // as a row
	noFile    = -1 // as a piece
)

func (f *feed) fail(at position, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.failure == nil || at.compare(f.failedAt) < 0 {
		f.failure, f.failedAt = err, at
	}
}

// done records how many rows a block had.
func (f *feed) done(at position) {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := &f.sources[at.piece]
	for len(s.rows) <= at.block {
		s.rows = append(s.rows, 0)
	}
	s.rows[at.block] = int32(at.row)
}

// place names a position, once the workers have stopped.
func (f *feed) place(at position) string {
	first := &f.sources[at.piece]
	if at.row == wholeFile {
		return first.Name
	}
	line := int64(at.row) + 1 + sum(first.rows[:min(at.block, len(first.rows))])
	for i := at.piece - 1; i >= 0 && first.Start > 0; i-- {
		before := &f.sources[i]
		if before.Name != first.Name || before.Start+before.Length != first.Start {
			break
		}
		first, line = before, line+sum(before.rows)
	}
	if first.Start > 0 {
		return fmt.Sprintf("%s: line %d of the split at byte %d", first.Name, line, first.Start)
	}
	return fmt.Sprintf("%s:%d", first.Name, line)
}

func sum(counts []int32) (total int64) {
	for _, count := range counts {
		total += int64(count)
	}
	return total
}

// err returns the failure, with its place.
func (f *feed) err() error {
	if f.failure == nil || f.failedAt.piece == noFile {
		return f.failure
	}
	return fmt.Errorf("%s: %w", f.place(f.failedAt), f.failure)
}
