package writable

import "strconv"

// Kind names the Reader method that read a field.
type Kind string

// The kinds of field.
const (
	KindBool   Kind = "boolean"
	KindByte   Kind = "byte"
	KindShort  Kind = "short"
	KindInt    Kind = "int"
	KindLong   Kind = "long"
	KindVInt   Kind = "vint"
	KindVLong  Kind = "vlong"
	KindFloat  Kind = "float"
	KindDouble Kind = "double"
	KindText   Kind = "text"
	KindUTF    Kind = "utf"
	KindBytes  Kind = "bytes"
	KindRaw    Kind = "raw"
)

// Field describes one field to [Reader.Trace]. Kind says which of Int, Float
// and Bytes holds its value.
type Field struct {
	Kind   Kind
	Offset int // where it starts in the input
	Size   int // its size there
	Prefix int // how much of that is a length

	Int   int64
	Float float64
	Bytes []byte // may alias the input
}

// AppendText appends the field's value as Java prints it.
func (f Field) AppendText(dst []byte) ([]byte, error) {
	switch f.Kind {
	case KindBool:
		return strconv.AppendBool(dst, f.Int != 0), nil
	case KindFloat:
		return appendJavaFloat(dst, f.Float, 32), nil
	case KindDouble:
		return appendJavaFloat(dst, f.Float, 64), nil
	case KindText, KindUTF:
		return append(dst, f.Bytes...), nil
	case KindBytes, KindRaw:
		return appendSpacedHex(dst, f.Bytes), nil
	default:
		return strconv.AppendInt(dst, f.Int, 10), nil
	}
}

// trace reports a field that ends at the current position.
func (r *Reader) trace(f Field) {
	if r.err == nil {
		f.Size = r.pos - f.Offset
		r.Trace(f)
	}
}

// traceInt is small enough to inline, so that it costs one test when Trace is off.
func (r *Reader) traceInt(kind Kind, size int, v int64) {
	if r.Trace != nil {
		r.reportInt(kind, size, v)
	}
}

func (r *Reader) reportInt(kind Kind, size int, v int64) {
	r.trace(Field{Kind: kind, Offset: r.pos - size, Int: v})
}

// traced returns v, a field whose length starts at start and whose content at body.
func (r *Reader) traced(kind Kind, start, body int, v []byte) []byte {
	if r.Trace != nil {
		r.reportBytes(kind, start, body, v)
	}
	return v
}

func (r *Reader) reportBytes(kind Kind, start, body int, v []byte) {
	r.trace(Field{Kind: kind, Offset: start, Prefix: body - start, Bytes: v})
}
