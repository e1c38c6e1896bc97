package typedbytes

import (
	"fmt"

	"example.com/mrgo/pkg/writable"
)

// Vector is a sequence of values with a count before it.
type Vector []any

// List is a sequence of values with an end marker after it.
type List []any

// Map is a map's pairs, in the order written. Any value can be a key.
type Map []Pair

// Pair is one entry of a Map.
type Pair struct{ Key, Value any }

// Custom is a value under one of the codes 50 to 200.
type Custom struct {
	Code  byte
	Class string // only with CodeWritable
	Body  []byte
}

// Append appends v to dst as typed bytes. v is a []byte, int8, bool, int32,
// int64, float32, float64, string, Vector, List, Map or Custom, which Decode
// gives back; or an int, which travels as a long.
func Append(dst []byte, v any) ([]byte, error) {
	w := writable.Writer{Buf: dst}
	writeAny(&w, v, 0)
	if limitLength(&w, len(dst)); w.Err() != nil {
		return dst, w.Err()
	}
	return w.Buf, nil
}

func writeAny(w *writable.Writer, v any, depth int) {
	code := func(code byte) *writable.Writer {
		w.Buf = append(w.Buf, code)
		return w
	}
	switch v := v.(type) {
	case []byte:
		code(CodeBytes).Bytes(v)
	case int8:
		code(CodeByte).Byte(v)
	case bool:
		code(CodeBool).Bool(v)
	case int32:
		code(CodeInt).Int(v)
	case int64:
		code(CodeLong).Long(v)
	case int:
		code(CodeLong).Long(int64(v))
	case float32:
		code(CodeFloat).Float(v)
	case float64:
		code(CodeDouble).Double(v)
	case string:
		code(CodeString).Bytes([]byte(v))
	case Vector:
		code(CodeVector).Int(int32(len(v)))
		writeAll(w, v, depth)
	case List:
		writeAll(code(CodeList), v, depth)
		code(CodeEndOfList)
	case Map:
		code(CodeMap).Int(int32(len(v)))
		members := make([]any, 0, 2*len(v))
		for _, pair := range v {
			members = append(members, pair.Key, pair.Value)
		}
		writeAll(w, members, depth)
	case Custom:
		v.write(w)
	default:
		w.Fail(fmt.Errorf("typed bytes have no code for a %T", v))
	}
}

func writeAll(w *writable.Writer, values []any, depth int) {
	if depth >= MaxDepth {
		w.Fail(errTooDeep)
	}
	for i := 0; i < len(values) && w.Err() == nil; i++ {
		writeAny(w, values[i], depth+1)
	}
}

func (c Custom) write(w *writable.Writer) {
	body := beginFrame(w, c.Code)
	if c.Code == CodeWritable {
		w.Bytes([]byte(c.Class))
	} else if !isCustom(c.Code) {
		w.Fail(fmt.Errorf("a Custom has type code %d; it needs one from %d to %d", c.Code, CodeWritable, MaxCustomCode))
	}
	w.Raw(c.Body)
	endFrame(w, body)
}

// Decode returns the value in data, which must hold one value and no more, as
// one of the types that Append lists. The result shares no memory with data.
func Decode(data []byte) (any, error) {
	if _, err := Size(data); err != nil {
		return nil, err
	}
	var r writable.Reader
	r.Reset(data)
	v := readAny(&r)
	if err := r.Finish(); err != nil {
		return nil, err
	}
	return v, nil
}

// readAny relies on Size having checked the codes, counts and depth.
func readAny(r *writable.Reader) any {
	switch code := byte(r.Byte()); code {
	case CodeBytes:
		return r.Bytes()
	case CodeByte:
		return r.Byte()
	case CodeBool:
		return r.Bool()
	case CodeInt:
		return r.Int()
	case CodeLong:
		return r.Long()
	case CodeFloat:
		return r.Float()
	case CodeDouble:
		return r.Double()
	case CodeString:
		return string(r.Bytes())
	case CodeVector:
		vector := make(Vector, r.Count())
		for i := range vector {
			vector[i] = readAny(r)
		}
		return vector
	case CodeList:
		list := List{}
		for r.Len() > 0 && r.Rest()[0] != CodeEndOfList {
			list = append(list, readAny(r))
		}
		r.Byte()
		return list
	case CodeMap:
		pairs := make(Map, r.Count())
		for i := range pairs {
			pairs[i] = Pair{readAny(r), readAny(r)}
		}
		return pairs
	case CodeWritable:
		class, body, err := splitNamed(r.Bytes())
		r.Fail(err)
		return Custom{code, string(class), body}
	default:
		return Custom{Code: code, Body: r.Bytes()}
	}
}
