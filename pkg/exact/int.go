// Package exact has sums that never round, so that a job's result does not
// depend on the order of its rows, on its splits or on combining. The types are
// Writables without pointers, and their zero values are zero.
package exact

import (
	"encoding/binary"
	"errors"
	"math/big"

	"example.com/mrgo/pkg/writable"
)

// ErrOverflow reports a total that a Java long cannot hold.
var ErrOverflow = errors.New("the sum overflows a 64-bit integer")

// Int is a sum of 64-bit integers. Only the total has to fit in 64 bits.
// As a Writable it is a VLong and a VInt, and stands for VLong + VInt × 2⁶⁴.
type Int struct {
	low   [8]byte // an int64, as bytes so that an Int takes 12 bytes and not 16
	wraps int32
}

func (s *Int) wrapped() int64 { return int64(binary.LittleEndian.Uint64(s.low[:])) }

// Add adds v.
func (s *Int) Add(v int64) {
	before := s.wrapped()
	after := before + v
	binary.LittleEndian.PutUint64(s.low[:], uint64(after))
	if (before^after)&(v^after) < 0 {
		s.wraps += int32(v>>63) | 1
	}
}

// Merge adds another sum.
func (s *Int) Merge(other Int) {
	s.Add(other.wrapped())
	s.wraps += other.wraps
}

// Int64 returns the total, or ErrOverflow.
func (s *Int) Int64() (int64, error) {
	if s.wraps != 0 {
		return 0, ErrOverflow
	}
	return s.wrapped(), nil
}

// Big returns the total, however large.
func (s *Int) Big() *big.Int {
	total := big.NewInt(int64(s.wraps))
	return total.Add(total.Lsh(total, 64), big.NewInt(s.wrapped()))
}

// Write implements writable.Writable.
func (s *Int) Write(w *writable.Writer) {
	w.VLong(s.wrapped())
	w.VInt(s.wraps)
}

// Read implements writable.Writable.
func (s *Int) Read(r *writable.Reader) {
	binary.LittleEndian.PutUint64(s.low[:], uint64(r.VLong()))
	s.wraps = r.VInt()
}
