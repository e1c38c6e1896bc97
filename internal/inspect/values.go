package inspect

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/mrgo/pkg/typedbytes"
	"example.com/mrgo/pkg/writable"
)

// headerSize is that of a type code and a length or count.
const headerSize = 5

// A part is a key or a value.
type part struct {
	text   []byte
	null   bool
	fields []field // every byte, in order; complete only for --explain
}

// A field is a few bytes and what they mean.
type field struct {
	bytes   []byte
	meaning string
}

func lengthField(bytes []byte, n int) field { return field{bytes, fmt.Sprint("length ", n)} }

// writable shows v, which was read from data. A nil v stands for an unknown type.
func (p *printer) writable(data []byte, v writable.Writable) (shown part, err error) {
	if v == nil {
		return part{text: fmt.Appendf(nil, "% x", data), fields: []field{{data, "of an unknown type"}}}, nil
	}
	_, shown.null = v.(*writable.Null)
	if shown.text, err = writable.AppendText(nil, v); p.explain {
		shown.fields = fieldsOf(data, v)
	}
	return shown, err
}

// typed shows one typed-bytes value.
func (p *printer) typed(data []byte) (part, error) {
	if size, err := typedbytes.Size(data); err != nil {
		return part{}, err
	} else if size < len(data) {
		return part{}, fmt.Errorf("%d bytes follow the typed-bytes value", len(data)-size)
	}
	code := data[0]
	head := field{data[:1], fmt.Sprintf("type code %d: %s", code, typedbytes.CodeName(code))}
	if code >= typedbytes.CodeWritable {
		return p.custom(head, data)
	} else if code >= typedbytes.CodeVector {
		return p.container(head, data)
	}
	text, err := typedbytes.Value(data).AppendText(nil)
	switch {
	case err != nil:
		return part{}, err
	case code == typedbytes.CodeString:
		return part{text: text, fields: []field{head, lengthField(data[1:headerSize], len(text)), {data[headerSize:], quote(text)}}}, nil
	case code == typedbytes.CodeBytes:
		return part{text: text, fields: []field{head, lengthField(data[1:headerSize], len(data)-headerSize), {data[headerSize:], ""}}}, nil
	default:
		return part{text: text, fields: []field{head, {data[1:], string(text)}}}, nil
	}
}

func (p *printer) custom(head field, data []byte) (part, error) {
	decoded, err := typedbytes.Decode(data)
	if err != nil {
		return part{}, err
	}
	c := decoded.(typedbytes.Custom)
	fields := []field{head, lengthField(data[1:headerSize], len(data)-headerSize)}
	var v writable.Writable
	if c.Code == typedbytes.CodeWritable {
		name := data[headerSize : len(data)-len(c.Body)]
		fields = append(fields, lengthField(name[:4], len(c.Class)), field{name[4:], "class " + printable(c.Class)})
		if v, err = decode(c.Body, p.ofClass(c.Class)); err != nil {
			return part{}, fmt.Errorf("the value is no %.200q: %w", c.Class, err)
		}
	} else if v, _ = decode(c.Body, p.ofCode(c.Code)); v != nil { // others may use the code for another type
		fields[0].meaning = fmt.Sprintf("type code %d: %s", c.Code, typeName(v))
	}
	shown, err := p.writable(c.Body, v)
	if v == nil {
		shown.text = fmt.Appendf(nil, "(%s) %s", cmp.Or(c.Class, fmt.Sprint("type ", c.Code)), shown.text)
	}
	shown.fields = append(fields, shown.fields...)
	return shown, err
}

// container prints as Java does, [a, b] or {k=v}, but with the custom types inside made readable.
func (p *printer) container(head field, data []byte) (part, error) {
	shown, members, tail := part{fields: []field{head}}, data[1:len(data)-1], []field{{data[len(data)-1:], "end of list"}}
	if data[0] != typedbytes.CodeList {
		members, tail = data[headerSize:], nil
		shown.fields = append(shown.fields, field{data[1:headerSize], fmt.Sprint("count ", binary.BigEndian.Uint32(data[1:]))})
	}
	brackets, separators := "[]", [2]string{", ", ", "}
	if data[0] == typedbytes.CodeMap {
		brackets, separators[1] = "{}", "="
	}
	shown.text = []byte(brackets[:1])
	for i := 0; len(members) > 0; i++ {
		size, _ := typedbytes.Size(members)
		member, err := p.typed(members[:size])
		if err != nil {
			return part{}, err
		}
		if i > 0 {
			shown.text = append(shown.text, separators[i%2]...)
		}
		shown.text, members = append(shown.text, member.text...), members[size:]
		if p.explain {
			for _, f := range member.fields {
				shown.fields = append(shown.fields, field{f.bytes, "  " + f.meaning})
			}
		}
	}
	shown.text, shown.fields = append(shown.text, brackets[1]), slices.Concat(shown.fields, tail)
	return shown, nil
}
