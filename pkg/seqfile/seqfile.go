// Package seqfile reads and writes Hadoop SequenceFiles, version 6.
//
//	header  "SEQ" 6, key class, value class, is compressed, is in blocks,
//	        codec class if compressed, Int count of metadata pairs, the pairs,
//	        16-byte marker. Names and metadata are Text.
//	sync    Int -1, marker
//	record  Int size of key and value, Int size of key, key, value
//	block   sync, VInt record count, then four compressed buffers, each after
//	        its VInt size: VInt key sizes, keys, VInt value sizes, values
//
// A file holds either blocks, or records with a sync every 100 KiB or so. A
// reader that starts in the middle finds its place at the next sync.
//
// Errors wrap io.ErrUnexpectedEOF, writable.ErrCorrupt or writable.ErrLimit.
// Memory grows with the bytes that are there, never with a size that they claim.
package seqfile

import (
	"bytes"
	"fmt"
	"reflect"

	"example.com/mrgo/pkg/writable"
)

const (
	// MaxRecord is the most bytes that a key and its value take together.
	MaxRecord = 128 << 20
	// MaxBlock is the most bytes that a block takes once decompressed, and that
	// a compressed value or buffer takes in the file. It leaves room for the
	// largest record and its neighbours.
	MaxBlock = 144 << 20
	// MaxHeader is the most bytes that a header takes, metadata included.
	MaxHeader = 1 << 20
)

const (
	magic      = "SEQ"
	version    = 6
	syncEscape = -1
	syncSize   = 4 + len(marker{})
)

type marker [16]byte

// sync returns the bytes that mark a place where reading can start.
func (m marker) sync() []byte { return append([]byte{0xff, 0xff, 0xff, 0xff}, m[:]...) }

// HasMagic reports whether a file that starts with head is a SequenceFile. Four
// bytes are enough; text that happens to start with "SEQ" is not taken for one.
func HasMagic(head []byte) bool {
	return len(head) > len(magic) && bytes.HasPrefix(head, []byte(magic)) && head[len(magic)] <= version
}

func corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %s", writable.ErrCorrupt, fmt.Sprintf(format, args...))
}

func overLimit(what string, limit int) error {
	return fmt.Errorf("%s is %w of %d MiB", what, writable.ErrLimit, limit>>20)
}

// classCheck tests values against a class of the header, once for each Go type.
type classCheck struct{ passed reflect.Type }

// check accepts a custom type that names no class, since nothing says it is wrong.
func (c *classCheck) check(v writable.Writable, want string) error {
	if t := reflect.TypeOf(v); t != c.passed {
		if got := writable.ClassOf(v); got != "" && got != want {
			return fmt.Errorf("the SequenceFile holds %.200q, not %s", want, got)
		}
		c.passed = t
	}
	return nil
}
