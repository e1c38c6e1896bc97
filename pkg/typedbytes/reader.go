package typedbytes

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"example.com/mrgo/pkg/writable"
)

const initialBuffer = 64 << 10

// Size returns the length of the first value in data.
func Size(data []byte) (int, error) {
	r := Reader{buf: data, srcErr: io.EOF}
	return r.skip(0, 0)
}

// Reader splits a stream into values. It does its own buffering, and its buffer
// grows with the bytes that arrive, never with a length that they claim.
type Reader struct {
	src    io.Reader
	srcErr error
	buf    []byte
	start  int   // of the next value, in buf
	offset int64 // of the same, in the stream
}

// NewReader returns a Reader of src.
func NewReader(src io.Reader) *Reader { return &Reader{src: src} }

// Offset returns where in the stream the next value starts.
func (r *Reader) Offset() int64 { return r.offset }

// ReadRaw returns the next whole value, which is valid until the next call.
// The error is io.EOF only if the stream ends between values.
func (r *Reader) ReadRaw() ([]byte, error) {
	n, err := r.skip(0, 0)
	if err != nil {
		if r.start == len(r.buf) && r.srcErr == io.EOF {
			return nil, io.EOF
		}
		return nil, fmt.Errorf("typed bytes at byte %d: %w", r.offset, err)
	}
	r.start += n
	r.offset += int64(n)
	return r.buf[r.start-n : r.start : r.start], nil
}

var fixedSizes = [...]int{CodeByte: 2, CodeBool: 2, CodeInt: 5, CodeLong: 9, CodeFloat: 5, CodeDouble: 9}

// skip returns the end of the value that begins at pos. Both count from r.start.
func (r *Reader) skip(pos, depth int) (int, error) {
	if err := r.need(pos + 1); err != nil {
		return 0, err
	}
	switch code := r.buf[r.start+pos]; {
	case code >= CodeByte && code <= CodeDouble:
		pos += fixedSizes[code]
	case code == CodeBytes || code == CodeString || code >= CodeWritable && code <= MaxCustomCode:
		n, err := r.length(pos)
		if err != nil {
			return 0, err
		}
		pos += headerSize + n
	case code > CodeMap:
		return 0, fmt.Errorf("%w: no value starts with type code %d", writable.ErrCorrupt, code)
	case depth >= MaxDepth:
		return 0, errTooDeep
	case code == CodeList:
		return r.skipList(pos+1, depth+1)
	default:
		return r.skipCounted(code, pos, depth+1)
	}
	if err := r.need(pos); err != nil {
		return 0, err
	}
	return pos, nil
}

func (r *Reader) skipList(pos, depth int) (_ int, err error) {
	for {
		if err = r.need(pos + 1); err != nil {
			return 0, err
		}
		if r.buf[r.start+pos] == CodeEndOfList {
			return pos + 1, nil
		}
		if pos, err = r.skip(pos, depth); err != nil {
			return 0, err
		}
	}
}

func (r *Reader) skipCounted(code byte, pos, depth int) (int, error) {
	n, err := r.length(pos)
	if err != nil {
		return 0, err
	}
	if code == CodeMap {
		n *= 2
	}
	if n > MaxLength/2 { // no value takes less than two bytes
		return 0, errTooLong
	}
	for pos += headerSize; n > 0 && err == nil; n-- {
		pos, err = r.skip(pos, depth)
	}
	return pos, err
}

// length returns the length or count after the code at pos.
func (r *Reader) length(pos int) (int, error) {
	if err := r.need(pos + headerSize); err != nil {
		return 0, err
	}
	switch n := int32(binary.BigEndian.Uint32(r.buf[r.start+pos+1:])); {
	case n < 0:
		return 0, fmt.Errorf("%w: a length of %d", writable.ErrCorrupt, n)
	case n > MaxLength:
		return 0, errTooLong
	default:
		return int(n), nil
	}
}

// need makes sure that the first n bytes of the value are in the buffer.
func (r *Reader) need(n int) error {
	if n <= min(len(r.buf)-r.start, MaxLength) {
		return nil
	}
	return r.fill(n)
}

func (r *Reader) fill(n int) error {
	if n > MaxLength {
		return errTooLong
	}
	for len(r.buf)-r.start < n {
		switch {
		case r.srcErr == io.EOF:
			return io.ErrUnexpectedEOF
		case errors.Is(r.srcErr, io.EOF): // such as a dropped connection, which no caller may take for the end
			return fmt.Errorf("%w: %s", io.ErrUnexpectedEOF, r.srcErr.Error())
		case r.srcErr != nil:
			return r.srcErr
		case len(r.buf) == cap(r.buf):
			r.makeRoom()
		}
		var got int
		got, r.srcErr = io.ReadAtLeast(r.src, r.buf[len(r.buf):cap(r.buf)], 1)
		r.buf = r.buf[:len(r.buf)+got]
	}
	return nil
}

func (r *Reader) makeRoom() {
	pending, room := r.buf[r.start:], r.buf[:0]
	if r.start == 0 {
		room = make([]byte, 0, min(max(2*len(pending), initialBuffer), MaxLength))
	}
	r.buf, r.start = append(room, pending...), 0
}
