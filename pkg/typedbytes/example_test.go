package typedbytes_test

import (
	"bytes"
	"fmt"

	"example.com/mrgo/pkg/typedbytes"
	"example.com/mrgo/pkg/writable"
)

type Point struct{ X, Y int32 }

func (p *Point) Write(w *writable.Writer) { w.Int(p.X); w.Int(p.Y) }
func (p *Point) Read(r *writable.Reader)  { p.X, p.Y = r.Int(), r.Int() }
func (*Point) TypeCode() byte             { return 120 }

func ExampleCodec() {
	codec, err := typedbytes.CodecFor(new(Point), 0)
	if err != nil {
		panic(err)
	}
	var w writable.Writer
	codec.Write(&w, &Point{3, 4})
	fmt.Printf("% x\n", w.Buf)

	var r writable.Reader
	var p Point
	r.Reset(w.Buf)
	codec.Read(&r, &p)
	fmt.Println(p, r.Finish())
	// Output:
	// 78 00 00 00 08 00 00 00 03 00 00 00 04
	// {3 4} <nil>
}

func ExampleReader() {
	stream, _ := typedbytes.Append(nil, "heights")
	stream, _ = typedbytes.Append(stream, typedbytes.Vector{180.0, 165.5})

	r := typedbytes.NewReader(bytes.NewReader(stream))
	for {
		raw, err := r.ReadRaw()
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(typedbytes.Decode(raw))
	}
	// Output:
	// heights <nil>
	// [180 165.5] <nil>
	// EOF
}
