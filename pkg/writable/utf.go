package writable

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxUTFLength is the most bytes that a UTF field holds, as UTFLen counts them.
const MaxUTFLength = 1<<16 - 1

// UTF writes b as DataOutput.writeUTF does: a two-byte length, then modified
// UTF-8, in which NUL is c0 80 and a character past U+FFFF is two surrogates of
// three bytes each. If b is not UTF-8, as GBK text is not, it is written unaltered.
func (w *Writer) UTF(b []byte) {
	n := UTFLen(b)
	switch {
	case n > MaxUTFLength:
		w.Fail(fmt.Errorf("a string of %d bytes is %w of writeUTF, %d", n, ErrLimit, MaxUTFLength))
	case w.Ordered:
		w.Buf = appendTerminated(w.Buf, b)
	case n == len(b):
		w.Buf = append(binary.BigEndian.AppendUint16(w.Buf, uint16(n)), b...)
	default:
		w.Buf = appendModified(binary.BigEndian.AppendUint16(w.Buf, uint16(n)), b)
	}
}

// UTFString is UTF for a string.
func (w *Writer) UTFString(s string) { w.UTF([]byte(s)) }

// UTFLen returns how many bytes UTF writes for b, not counting the length.
func UTFLen(b []byte) int {
	extra := 0
	for _, c := range b {
		if c-1 >= 0xf0-1 { // NUL grows by one byte, a four-byte character by two
			extra += 1 + int(c>>7)
		}
	}
	if extra == 0 || !utf8.Valid(b) {
		return len(b)
	}
	return len(b) + extra
}

func appendModified(dst, b []byte) []byte {
	for len(b) > 0 {
		c, size := utf8.DecodeRune(b)
		switch {
		case c == 0:
			dst = append(dst, 0xc0, 0x80)
		case size == 4:
			high, low := utf16.EncodeRune(c)
			dst = appendSurrogate(appendSurrogate(dst, high), low)
		default:
			dst = append(dst, b[:size]...)
		}
		b = b[size:]
	}
	return dst
}

func appendSurrogate(dst []byte, c rune) []byte {
	return append(dst, 0xed, 0x80|byte(c>>6)&0x3f, 0x80|byte(c)&0x3f)
}

// UTF reads what writeUTF wrote and returns it as UTF-8. Content that is not
// wholly modified UTF-8, or that has half a surrogate pair, is returned unaltered.
func (r *Reader) UTF() []byte { return r.keep(r.utf()) }

// UTFString is UTF for a string.
func (r *Reader) UTFString() string { return string(r.utf()) }

func (r *Reader) utf() []byte {
	start := r.pos
	if r.Ordered {
		return r.traced(KindUTF, start, start, r.terminated())
	}
	if !r.has(2) {
		return nil
	}
	b := r.view(int(binary.BigEndian.Uint16(r.take(2))))
	return r.traced(KindUTF, start, start+2, fromModified(b))
}

func fromModified(b []byte) []byte {
	if bytes.IndexByte(b, 0xc0) < 0 && bytes.IndexByte(b, 0xed) < 0 || utf8.Valid(b) {
		return b
	}
	var plain []byte
	for rest := b; len(rest) > 0; {
		c, size := decodeModified(rest)
		if size == 0 {
			return b
		}
		plain, rest = utf8.AppendRune(plain, c), rest[size:]
	}
	return plain
}

// decodeModified returns the first character of b, with size 0 if there is none.
func decodeModified(b []byte) (c rune, size int) {
	if len(b) >= 2 && b[0] == 0xc0 && b[1] == 0x80 {
		return 0, 2
	}
	if len(b) >= 6 {
		if c = utf16.DecodeRune(surrogate(b), surrogate(b[3:])); c != utf8.RuneError {
			return c, 6
		}
	}
	c, size = utf8.DecodeRune(b)
	if c == 0 || size == 4 || c == utf8.RuneError && size == 1 {
		return 0, 0
	}
	return c, size
}

func surrogate(b []byte) rune {
	if b[0] != 0xed || b[1]&0xc0 != 0x80 || b[2]&0xc0 != 0x80 {
		return 0
	}
	return 0xd000 | rune(b[1]&0x3f)<<6 | rune(b[2]&0x3f)
}
