//go:build hadoop

package interop_test

import (
	"math"
	"math/rand/v2"

	"example.com/mrgo/internal/specimen"
	"example.com/mrgo/pkg/jobs/student"
	"example.com/mrgo/pkg/jobs/traffic"
	"example.com/mrgo/pkg/writable"
)

// jobValues returns StudentWritables and TrafficWritables, whose Java classes are in the oracle jar.
func jobValues() []writable.Writable {
	values := []writable.Writable{
		&student.Student{ID: 1, Name: []byte("张三"), Height: 180},
		&student.Student{ID: math.MinInt32, Height: math.MaxFloat64},
		&student.Student{ID: math.MaxInt32, Name: []byte("😀\x00"), Height: math.Copysign(0, -1)},
		&traffic.Traffic{PacketsUp: math.MinInt64, PacketsDown: -1, BytesDown: math.MaxInt64},
	}
	random := rand.New(rand.NewPCG(1, 1))
	long := func() int64 { return int64(random.Uint64()) >> random.IntN(64) }
	for seed := range 200 {
		values = append(values,
			&student.Student{ID: int32(long()), Name: []byte(specimen.String.Example(seed)), Height: float64(random.IntN(25000)) / 100},
			&traffic.Traffic{PacketsUp: long(), PacketsDown: long(), BytesUp: long(), BytesDown: long()})
	}
	return values
}
