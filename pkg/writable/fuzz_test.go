package writable_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/mrgo/internal/specimen"
	"example.com/mrgo/pkg/writable"
)

// FuzzRead checks that whatever reads as a value can be printed, and can be
// written and read again without changing.
func FuzzRead(f *testing.F) {
	types := []writable.Writable{new(Student), new(writable.Array[writable.Array[writable.Text]]), new(writable.Array[writable.Map])}
	for _, v := range specimen.Extremes() {
		i := slices.IndexFunc(types, func(t writable.Writable) bool { return reflect.TypeOf(t) == reflect.TypeOf(v) })
		if i < 0 {
			i, types = len(types), append(types, v)
		} else if _, isMap := v.(*writable.Map); !isMap {
			continue
		}
		data, err := writable.Marshal(v)
		require.NoError(f, err)
		f.Add(byte(i), false, data)
		f.Add(byte(i), true, specimen.Ordered(v))
	}
	f.Fuzz(func(t *testing.T, index byte, ordered bool, data []byte) {
		v := writable.NewLike(types[int(index)%len(types)])
		r := writable.Reader{Ordered: ordered, Borrow: true}
		rewrite := func(data []byte) ([]byte, bool) {
			r.Reset(data)
			v.Read(&r)
			if r.Finish() != nil {
				return nil, false
			}
			w := writable.Writer{Ordered: ordered}
			v.Write(&w)
			if w.Err() != nil { // a string can grow past the limit of writeUTF
				require.ErrorIs(t, w.Err(), writable.ErrLimit)
				return nil, false
			}
			_, err := writable.AppendText(nil, v)
			require.NoError(t, err)
			return w.Buf, true
		}
		if once, ok := rewrite(data); ok {
			twice, ok := rewrite(once)
			require.True(t, ok)
			require.Equal(t, once, twice)
		}
	})
}
