package input

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"example.com/mrgo/internal/program"
	"example.com/mrgo/internal/scan"
	"example.com/mrgo/pkg/rows"
)

const (
	// blockSize fits in a core's own cache, so that bytes just read are still there when they are parsed.
	blockSize  = 256 << 10
	scanWindow = 8 << 10
)

// Block is whole lines, or records as package runs frames them, in Text[Start:End].
// Lines have rows.Reach bytes of the file on either side, and scan.Slack spare capacity.
type Block struct {
	Text       []byte
	Start, End int
	// HighStart says that Lines has seen a line start with a byte from 0xEF up, as UTF-16 does.
	HighStart bool
	lineEnds  []uint32
	lines     []scan.Span
}

// Lines yields the block's lines, up to rows.BatchSize at a time. A line ends at
// LF, CRLF or a lone CR, as in Hadoop. Any line may start with a byte order mark, after cat; it is left out.
func (b *Block) Lines() iter.Seq[[]scan.Span] {
	if b.lineEnds == nil {
		b.lineEnds, b.lines = make([]uint32, scanWindow+scan.Slack), make([]scan.Span, scanWindow)
	}
	return func(yield func([]scan.Span) bool) {
		start := b.Start
		b.HighStart = false
		for base := start; base < b.End; base += scanWindow {
			var lines []scan.Span
			lines, start = b.linesEndingFrom(base, start)
			for batch := range slices.Chunk(lines, rows.BatchSize) {
				if !yield(batch) {
					return
				}
			}
		}
	}
}

// linesEndingFrom returns the lines that end in the window at base, and where the next line starts.
func (b *Block) linesEndingFrom(base, start int) (lines []scan.Span, next int) {
	text, lines, n := b.Text, b.lines, 0
	for _, offset := range b.lineEnds[:scan.LineEnds(b.lineEnds, text[base:min(base+scanWindow, b.End)])] {
		end := base + int(offset)
		if end == start && end > b.Start && text[end] == '\n' && text[end-1] == '\r' {
			start++
			continue
		}
		for ; text[start] >= 0xef; start += 3 {
			if text[start] != 0xef || text[start+1] != 0xbb || text[start+2] != 0xbf {
				b.HighStart = true
				break
			}
		}
		lines[n] = scan.Span{Start: uint32(start), End: uint32(end)}
		n, start = n+1, end+1
	}
	return lines[:n], start
}

// TextBlocks returns a function that refills a block from src, or returns io.EOF.
func TextBlocks(src io.Reader, maxLine int) func(*Block) error {
	return (&textReader{src: src, end: math.MaxInt64, maxLine: maxLine}).next
}

// textReader gives the lines that start before the file offset end.
type textReader struct {
	src     io.Reader
	maxLine int
	end     int64

	carry   []byte // text already read, from the file offset base
	base    int64
	start   int  // where in carry the next line starts
	seeking bool // start may be in the middle of a line, which is then not ours
	ended   bool
}

func (r *textReader) next(b *Block) error {
	if cap(b.Text) > 4*blockSize {
		b.Text = nil
	}
	b.Text = append(b.Text[:0], r.carry...)
	for searched := r.start; ; {
		stop := int(min(r.end-r.base, math.MaxInt32))
		if r.start >= stop {
			return io.EOF
		}
		horizon, err := r.readMore(b, stop)
		if err != nil {
			return err
		}
		if r.seeking {
			r.seek(b, horizon)
			searched = r.start
		}
		if r.start >= int(min(r.end-r.base, math.MaxInt32)) || r.ended && (r.seeking || r.start >= len(b.Text)) {
			return io.EOF
		}
		if r.seeking || horizon <= searched {
			continue
		}
		last := searched + lastLineEnd(b.Text[searched:horizon])
		if horizon-r.start > r.maxLine && (last < searched || searched+firstLineEnd(b.Text[searched:])-r.start > r.maxLine) {
			return program.DataError(fmt.Errorf("the line is longer than the limit of %d MiB", r.maxLine>>20))
		}
		if last < searched {
			searched = horizon
			continue
		}
		if last >= stop {
			last = stop - 1 + firstLineEnd(b.Text[stop-1:])
		}
		b.Start, b.End = r.start, afterLineEnd(b.Text, last)
		r.carry = r.keepFrom(r.carry, b.Text, b.End)
		return nil
	}
}

// readMore extends the block, and returns the offset below which a line end has all its surroundings.
func (r *textReader) readMore(b *Block, stop int) (horizon int, err error) {
	if r.ended {
		return len(b.Text), nil
	}
	size, want := len(b.Text), blockSize
	if size < stop {
		want = min(want, stop-size+2*rows.Reach)
	}
	if need := size + want + 1 + scan.Slack; need > cap(b.Text) {
		room := max(4*size, need) + 4*rows.Reach
		if room > r.maxLine/2 {
			room = max(need, r.maxLine+2*blockSize)
		}
		b.Text = append(make([]byte, 0, room), b.Text...)
	}
	var n int
	n, r.ended, err = fill(r.src, b.Text[size:size+want])
	if b.Text = b.Text[:size+n]; !r.ended {
		return len(b.Text) - rows.Reach - 1, err
	}
	if len(b.Text) > 0 && !isLineEnd(b.Text[len(b.Text)-1]) {
		b.Text = append(b.Text, '\n')
	}
	return len(b.Text), nil
}

// seek moves start to the first line that starts at or after it, or else to the horizon.
func (r *textReader) seek(b *Block, horizon int) {
	if horizon < r.start {
		return
	}
	if i := firstLineEnd(b.Text[r.start-1 : horizon]); i >= 0 {
		r.start, r.seeking = afterLineEnd(b.Text, r.start-1+i), false
	} else {
		b.Text = r.keepFrom(b.Text, b.Text, horizon)
	}
}

// keepFrom makes start the offset of the next line, and copies text from rows.Reach before it into dst.
func (r *textReader) keepFrom(dst, text []byte, start int) []byte {
	dropped := max(start-rows.Reach, 0)
	r.base, r.start = r.base+int64(dropped), start-dropped
	return append(dst[:0], text[dropped:]...)
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

func firstLineEnd(text []byte) int { return bytes.IndexAny(text, "\r\n") }

func lastLineEnd(text []byte) int {
	i := len(text) - 1
	for i >= 0 && !isLineEnd(text[i]) {
		i--
	}
	return i
}

func afterLineEnd(text []byte, i int) int {
	if bytes.HasPrefix(text[i:], []byte("\r\n")) {
		return i + 2
	}
	return i + 1
}
