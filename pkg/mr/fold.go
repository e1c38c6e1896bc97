package mr

import (
	"reflect"

	"example.com/mrgo/internal/program"
	"example.com/mrgo/internal/runs"
	"example.com/mrgo/pkg/exact"
	"example.com/mrgo/pkg/writable"
)

// Accumulator is satisfied by *A if A adds up values of type V. The zero A must
// be the empty accumulator, and the total must not depend on how values are
// ordered or grouped. An accumulator without slices, maps or pointers is quickest.
type Accumulator[A, V any] interface {
	Pointer[A]
	Add(value V) error
	Merge(other A) error
}

// Fold returns a job that adds each key's values to an accumulator, and calls
// finish with the total. Values are combined in the mapper, so few cross the shuffle.
func Fold[K, V, A, OutKey, OutValue any, PK Pointer[K], PV Pointer[V], PA Accumulator[A, V], POK Pointer[OutKey], POV Pointer[OutValue]](
	name string, m Mapper[K, V], finish func(key K, total A, out *Emitter[OutKey, OutValue]) error,
) *Job {
	var values valueType[V]
	var totals valueType[A]
	j := newJob[K, V, PK](name, m, func(w *program.Worker, output program.MapOutput, mapper *program.Mapper) func(K, V) {
		if !output.Combine {
			return withEncodedKey[K, V, PK](w, newSender(w, values, output.Send))
		}
		c := newCombiner[V, A, PA](w, output, values, totals)
		mapper.Settle, mapper.Flush = c.settle, c.flush
		return withEncodedKey[K, V, PK](w, c.newEmit())
	})
	j.program.Combines = true
	values = declareValue[V, PV](j, DefaultValueCode)
	totals = declareValue[A, PA](j, DefaultAccumulatorCode)
	declareResults[OutKey, OutValue, POK, POV](j)

	j.program.NewReducer = func(w *program.Worker, results *program.Results) program.Reducer {
		out := newResultEmitter[OutKey, OutValue, POK, POV](w, results)
		decodeKey, value, part := newKeyDecoder[K, PK](), values.newCoder(), totals.newCoder()
		value.reader.Borrow = !refersTo(reflect.TypeFor[A](), false)
		var total, empty A
		return func(encodedKey []byte, group *runs.Groups) (err error) {
			total = empty
			for data, ok := group.NextValue(); ok; data, ok = group.NextValue() {
				if len(data) > 0 && data[0] == part.codec.Code() {
					if err = part.decode(data); err == nil {
						err = PA(&total).Merge(part.held)
					}
				} else if err = value.decode(data); err == nil {
					err = PA(&total).Add(value.held)
				}
				if err != nil {
					return err
				}
			}
			key, err := decodeKey(encodedKey)
			if err != nil {
				return err
			}
			return finish(key, total, out)
		}
	}
	return j
}

// Sum returns a job whose result is each key with the sum of its values. A sum that overflows is an error.
func Sum[K any, PK Pointer[K]](name string, m Mapper[K, writable.Long]) *Job {
	return Fold[K, writable.Long, longSum, K, writable.Long, PK, *writable.Long, *longSum, PK](name, m,
		func(key K, total longSum, out *Emitter[K, writable.Long]) error {
			sum, err := total.Int64()
			if err == nil {
				out.Emit(key, writable.Long(sum))
			}
			return err
		})
}

type longSum struct{ exact.Int }

func (*longSum) TypeCode() byte { return 112 }

func (s *longSum) Add(value writable.Long) error {
	s.Int.Add(int64(value))
	return nil
}

func (s *longSum) Merge(other longSum) error {
	s.Int.Merge(other.Int)
	return nil
}
