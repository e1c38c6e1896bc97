package writable

import (
	"bytes"
	"encoding"
	"encoding/hex"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"sync"
)

// AppendText appends v as its Java class's toString prints it. A custom type
// uses its AppendText or String method; with neither, the fields that it
// writes are joined by tabs.
func AppendText(dst []byte, v Writable) ([]byte, error) {
	switch v := v.(type) {
	case *Text:
		return append(dst, *v...), nil
	case *Long:
		return strconv.AppendInt(dst, int64(*v), 10), nil
	case *VLong:
		return strconv.AppendInt(dst, int64(*v), 10), nil
	case *Int:
		return strconv.AppendInt(dst, int64(*v), 10), nil
	case *VInt:
		return strconv.AppendInt(dst, int64(*v), 10), nil
	case *Short:
		return strconv.AppendInt(dst, int64(*v), 10), nil
	case *Byte:
		return strconv.AppendInt(dst, int64(*v), 10), nil
	case *Double:
		return appendJavaFloat(dst, float64(*v), 64), nil
	case *Float:
		return appendJavaFloat(dst, float64(*v), 32), nil
	case *Boolean:
		return strconv.AppendBool(dst, bool(*v)), nil
	case *Bytes:
		return appendSpacedHex(dst, *v), nil
	case *Null:
		return append(dst, "(null)"...), nil
	case *MD5:
		return hex.AppendEncode(dst, v[:]), nil
	case *Map:
		return appendMap(dst, *v)
	case *SortedMap:
		return appendMap(dst, Map(*v))
	case encoding.TextAppender:
		return v.AppendText(dst)
	case fmt.Stringer:
		return append(dst, v.String()...), nil
	}
	if array, ok := AsSequence(v); ok {
		return appendArray(dst, array)
	}
	return appendFields(dst, v)
}

func appendSpacedHex(dst, b []byte) []byte {
	for i := range b {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = hex.AppendEncode(dst, b[i:i+1])
	}
	return dst
}

// appendJavaFloat follows Double.toString and Float.toString as Java 19 and
// later specify them. Older versions print a needless digit for a few values.
func appendJavaFloat(dst []byte, v float64, bits int) []byte {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return append(dst, "NaN"...)
	case math.IsInf(v, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(v, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		dst = strconv.AppendFloat(dst, v, 'f', -1, bits)
		if v == math.Trunc(v) {
			dst = append(dst, ".0"...)
		}
		return dst
	}
	var scratch [32]byte
	s := strconv.AppendFloat(scratch[:0], v, 'E', -1, bits)
	if bytes.IndexByte(s, '.') < 0 { // Java takes at least two digits: 4.9E-324, not 5E-324
		s = strconv.AppendFloat(scratch[:0], v, 'E', 1, bits)
	}
	e := bytes.IndexByte(s, 'E')
	dst = append(dst, s[:e+1]...)
	if s[e+1] == '-' {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimLeft(s[e+2:], "0")...)
}

func appendArray(dst []byte, array Sequence) (_ []byte, err error) {
	element := NewLike(array).(Sequence).Extend()
	class := ClassOf(element)
	if class == "" {
		class = reflect.TypeOf(element).Elem().String()
	}
	dst = append(append(append(dst, "ArrayWritable [valueClass=class "...), class...), ", values=["...)
	for i := range array.Len() {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if dst, err = AppendText(dst, array.At(i)); err != nil {
			return dst, err
		}
	}
	return append(dst, "]]"...), nil
}

func appendMap(dst []byte, m Map) (_ []byte, err error) {
	dst = append(dst, '{')
	for i, entry := range m {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		if dst, err = AppendText(dst, entry.Key); err != nil {
			return dst, err
		}
		if dst, err = AppendText(append(dst, '='), entry.Value); err != nil {
			return dst, err
		}
	}
	return append(dst, '}'), nil
}

// fieldPrinter learns a value's fields by writing it and tracing a read of the bytes.
type fieldPrinter struct {
	w       Writer
	r       Reader
	scratch Writable
	text    []byte // each field, with a tab before it
}

var fieldPrinters = sync.Pool{New: func() any {
	p := new(fieldPrinter)
	p.r = Reader{Borrow: true, Trace: func(f Field) { p.text, _ = f.AppendText(append(p.text, '\t')) }}
	return p
}}

func appendFields(dst []byte, v Writable) ([]byte, error) {
	p := fieldPrinters.Get().(*fieldPrinter)
	defer fieldPrinters.Put(p)
	p.w.Reset()
	if v.Write(&p.w); p.w.err != nil {
		return dst, p.w.err
	}
	if reflect.TypeOf(p.scratch) != reflect.TypeOf(v) {
		p.scratch = NewLike(v)
	}
	p.text = p.text[:0]
	p.r.Reset(p.w.Buf)
	p.scratch.Read(&p.r)
	if err := p.r.Finish(); err != nil {
		return dst, fmt.Errorf("%T does not read what it writes: %w", v, err)
	}
	return append(dst, p.text[min(1, len(p.text)):]...), nil
}
