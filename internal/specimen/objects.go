package specimen

import (
	"math"

	"pgregory.net/rapid"

	"example.com/mrgo/pkg/typedbytes"
)

// Objects returns a typed-bytes value for each code, the same each time.
func Objects() []any {
	return []any{
		[]byte{}, []byte{0, 0xff}, int8(math.MinInt8), true, false, int32(math.MinInt32), int64(math.MaxInt64),
		float32(-1.5), 171.32, math.Inf(-1), "", "张三😀\x00",
		typedbytes.Vector{}, typedbytes.Vector{int32(1), "two", typedbytes.Vector{3.0}},
		typedbytes.List{}, typedbytes.List{int8(-1), typedbytes.List{"x"}, true},
		typedbytes.Map{}, typedbytes.Map{{Key: "k", Value: typedbytes.List{int64(1)}}},
		typedbytes.Custom{Code: 50, Class: "interop.Name", Body: []byte{0, 1, 'n'}},
		typedbytes.Custom{Code: 51, Body: []byte{}}, typedbytes.Custom{Code: 200, Body: []byte{0xff, '\n'}},
	}
}

// Object generates a typed-bytes value of any code, nested up to depth.
func Object(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.SliceOf(rapid.Byte()).AsAny(), rapid.Int8().AsAny(), rapid.Bool().AsAny(), rapid.Int32().AsAny(),
		rapid.Int64().AsAny(), rapid.Float32().AsAny(), rapid.Float64().AsAny(), String.AsAny(),
		rapid.Custom(func(t *rapid.T) any {
			return typedbytes.Custom{
				Code: rapid.ByteRange(typedbytes.MinCustomCode, typedbytes.MaxCustomCode).Draw(t, "code"),
				Body: rapid.SliceOf(rapid.Byte()).Draw(t, "body"),
			}
		}),
	}
	if depth > 0 {
		members := rapid.SliceOfN(Object(depth-1), 0, 5)
		kinds = append(kinds,
			rapid.Map(members, func(v []any) any { return typedbytes.Vector(v) }),
			rapid.Map(members, func(v []any) any { return typedbytes.List(v) }),
			rapid.Map(members, func(values []any) any {
				m := typedbytes.Map{}
				for i, v := range values {
					m = append(m, typedbytes.Pair{Key: int32(i), Value: v})
				}
				return m
			}))
	}
	return rapid.OneOf(kinds...)
}
