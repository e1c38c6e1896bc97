package mr

import (
	"cmp"
	"errors"
	"iter"

	"example.com/mrgo/internal/program"
	"example.com/mrgo/internal/runs"
)

var errSecondPass = errors.New("a key's values can be ranged over once, during its reduce call; keep them with slices.Collect")

// Reduce returns a job that calls reduce for each key. The values come in no
// set order, need not fit in memory, and can be ranged over once. Every value
// crosses the shuffle, so prefer Fold where one fits.
func Reduce[K, V, OutKey, OutValue any, PK Pointer[K], PV Pointer[V], POK Pointer[OutKey], POV Pointer[OutValue]](
	name string, m Mapper[K, V], reduce func(key K, values iter.Seq[V], out *Emitter[OutKey, OutValue]) error,
) *Job {
	var values valueType[V]
	j := newJob[K, V, PK](name, m, func(w *program.Worker, output program.MapOutput, _ *program.Mapper) func(K, V) {
		return withEncodedKey[K, V, PK](w, newSender(w, values, output.Send))
	})
	values = declareValue[V, PV](j, DefaultValueCode)
	declareResults[OutKey, OutValue, POK, POV](j)

	j.program.NewReducer = func(w *program.Worker, results *program.Results) program.Reducer {
		out := newResultEmitter[OutKey, OutValue, POK, POV](w, results)
		decodeKey, coder := newKeyDecoder[K, PK](), values.newCoder()
		return func(encodedKey []byte, group *runs.Groups) error {
			key, err := decodeKey(encodedKey)
			if err != nil {
				return err
			}
			var spent bool
			reduceErr := reduce(key, func(yield func(V) bool) {
				if spent {
					w.Fail(errSecondPass)
					return
				}
				spent = true
				for data, ok := group.NextValue(); ok; data, ok = group.NextValue() {
					if err = coder.decode(data); err != nil || !yield(coder.held) {
						return
					}
				}
			}, out)
			spent = true
			return cmp.Or(err, reduceErr)
		}
	}
	return j
}
