package exact

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"

	"example.com/mrgo/pkg/writable"
)

const (
	limbDigits = 18
	limbBase   = 1e18
	limbCount  = 40
	microDigit = 6
)

var powersOfTen = func() (powers [limbDigits]int64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 10 * powers[i-1]
	}
	return powers
}()

// Sum is a sum of decimals or floats of any size.
//
// As a Writable it is an Int that counts millionths, a VInt count, and that many
// pairs of a VInt n and a VLong v, each of which adds v × 10^(18n−342).
type Sum struct {
	micros Int              // everyday numbers, which are quick to add here
	limbs  [limbCount]int64 // the rest; each is within ±limbBase
}

// Add adds d. It is ErrRange if the exponent is outside MinExponent to MaxExponent.
func (s *Sum) Add(d Decimal) error {
	if scale := uint32(d.Exponent + microDigit); scale <= microDigit && d.Digits < 1e12 && d.Digits > -1e12 {
		s.micros.Add(d.Digits * powersOfTen[scale])
		return nil
	}
	if d.Exponent < MinExponent || d.Exponent > MaxExponent {
		return ErrRange
	}
	sign := d.Digits>>63 | 1
	place := int(d.Exponent - MinExponent)
	high, low := bits.Mul64(uint64(d.Digits*sign), uint64(powersOfTen[place%limbDigits]))
	upper, lower := bits.Div64(high, low, limbBase)
	s.addLimb(place/limbDigits, sign*int64(lower))
	s.addLimb(place/limbDigits+1, sign*int64(upper))
	return nil
}

// addLimb adds v and carries. The top limb is more than 10³⁰ times the largest addend, so no carry leaves it.
func (s *Sum) addLimb(i int, v int64) {
	for ; v != 0 && i < limbCount; i++ {
		total := s.limbs[i] + v
		s.limbs[i], v = total%limbBase, total/limbBase
	}
}

// AddFloat adds the shortest decimal that reads back as x: 0.1 counts as one tenth.
func (s *Sum) AddFloat(x float64) error {
	// Two decimals of at most 15 digits never read as the same float, so one that reads as x is the shortest.
	const rounder = 0x1.8p52 // adding it leaves the nearest integer in a float's low bits
	if shifted := float64(x*1e6) + rounder; (shifted-rounder)/1e6 == x && x < 1e9 && x > -1e9 {
		s.micros.Add(int64(math.Float64bits(shifted) - math.Float64bits(rounder)))
		return nil
	}
	d, err := DecimalOf(x)
	if err != nil {
		return err
	}
	return s.Add(d)
}

// Merge adds another sum. It never fails; the error makes Sum an accumulator of Decimals for mr.Fold.
func (s *Sum) Merge(other Sum) error {
	s.micros.Merge(other.micros)
	for i, v := range &other.limbs {
		s.addLimb(i, v)
	}
	return nil
}

// Rat returns the total.
func (s *Sum) Rat() *big.Rat {
	total := new(big.Rat).SetFrac(s.micros.Big(), big.NewInt(1e6))
	if s.limbs == [limbCount]int64{} {
		return total
	}
	rest := new(big.Int)
	for i := limbCount - 1; i >= 0; i-- {
		rest.Add(rest.Mul(rest, big.NewInt(limbBase)), big.NewInt(s.limbs[i]))
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(-MinExponent), nil)
	return total.Add(total, new(big.Rat).SetFrac(rest, unit))
}

// String returns the total without an exponent or trailing zeros.
func (s *Sum) String() string {
	total := s.Rat()
	decimals, _ := total.FloatPrec()
	return total.FloatString(decimals)
}

// Mean returns the total divided by count, which is positive, with the given
// number of decimals. Halves round away from zero, as in Java's HALF_UP.
func (s *Sum) Mean(count int64, decimals int) string {
	total := s.Rat()
	return total.Quo(total, big.NewRat(count, 1)).FloatString(decimals)
}

// Write implements writable.Writable.
func (s *Sum) Write(w *writable.Writer) {
	s.micros.Write(w)
	var count int32
	for _, v := range &s.limbs {
		if v != 0 {
			count++
		}
	}
	w.VInt(count)
	for i, v := range &s.limbs {
		if v != 0 {
			w.VInt(int32(i))
			w.VLong(v)
		}
	}
}

// Read implements writable.Writable.
func (s *Sum) Read(r *writable.Reader) {
	*s = Sum{}
	s.micros.Read(r)
	for count := r.VInt(); count != 0 && r.Err() == nil; count-- {
		i, v := r.VInt(), r.VLong()
		if i < 0 || i >= limbCount || v <= -limbBase || v >= limbBase {
			r.Fail(fmt.Errorf("%w: part %d of an exact sum is %d", writable.ErrCorrupt, i, v))
			return
		}
		s.limbs[i] = v
	}
}

// TypeCode is the typed-bytes code.
func (*Sum) TypeCode() byte { return 113 }
