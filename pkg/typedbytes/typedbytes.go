// Package typedbytes reads and writes typed bytes, the binary format of Hadoop
// Streaming. Each value is a type code and a body; lengths and counts are
// big-endian and four bytes long.
//
//	0  bytes    length, bytes        6  double   8 bytes
//	1  byte     1 byte               7  string   length, UTF-8
//	2  bool     1 byte               8  vector   count, values
//	3  int      4 bytes              9  list     values, then byte 255
//	4  long     8 bytes              10 map      count, key and value pairs
//	5  float    4 bytes
//	50      a Writable         length, then: name length, class name, write() bytes
//	51-200  application types  length, bytes
//
// Hadoop passes codes 50 to 200 through its shuffle untouched, so a custom
// Writable needs no Java class on the cluster.
//
// A [Codec] converts one Writable type without allocating. [Append] and [Decode]
// convert plain Go values, and a [Reader] splits a stream into values. Strings
// keep their bytes, valid UTF-8 or not. Errors wrap io.ErrUnexpectedEOF,
// writable.ErrCorrupt or writable.ErrLimit.
package typedbytes

import (
	"encoding/binary"
	"fmt"

	"example.com/mrgo/pkg/writable"
)

// The type codes.
const (
	CodeBytes byte = iota
	CodeByte
	CodeBool
	CodeInt
	CodeLong
	CodeFloat
	CodeDouble
	CodeString
	CodeVector
	CodeList
	CodeMap

	CodeWritable  byte = 50
	MinCustomCode byte = 51
	MaxCustomCode byte = 200
	CodeEndOfList byte = 255
)

const (
	// MaxLength is the most bytes that one value takes, with all that it holds.
	MaxLength = 128 << 20
	// MaxDepth is how deeply vectors, lists and maps may nest.
	MaxDepth = writable.MaxDepth

	// headerSize is that of a code and a length or count.
	headerSize = 5
)

var (
	errTooLong = fmt.Errorf("a typed-bytes value is %w of %d MiB", writable.ErrLimit, MaxLength>>20)
	errTooDeep = fmt.Errorf("typed-bytes nesting is %w of %d levels", writable.ErrLimit, MaxDepth)
)

var codeNames = [...]string{"bytes", "byte", "bool", "int", "long", "float", "double", "string", "vector", "list", "map"}

// CodeName returns what a type code stands for, such as "long".
func CodeName(code byte) string {
	switch {
	case int(code) < len(codeNames):
		return codeNames[code]
	case code == CodeWritable:
		return "Writable"
	case isCustom(code):
		return "application type"
	case code == CodeEndOfList:
		return "end of list"
	default:
		return "unknown"
	}
}

func isCustom(code byte) bool { return code >= MinCustomCode && code <= MaxCustomCode }

// beginFrame writes a code and leaves room for the length that endFrame fills in.
func beginFrame(w *writable.Writer, code byte) (body int) {
	w.Buf = append(w.Buf, code, 0, 0, 0, 0)
	return len(w.Buf)
}

func endFrame(w *writable.Writer, body int) {
	binary.BigEndian.PutUint32(w.Buf[body-4:], uint32(len(w.Buf)-body))
}

// limitLength fails w if the value that began at start could not be read back.
func limitLength(w *writable.Writer, start int) {
	if len(w.Buf)-start > MaxLength {
		w.Fail(errTooLong)
	}
}
