package writable_test

import (
	"bytes"
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/mrgo/internal/seeded"
	"example.com/mrgo/internal/specimen"
	"example.com/mrgo/pkg/writable"
)

func TestKeysSortFieldByField(t *testing.T) {
	for _, first := range specimen.Keys {
		seeded.Check(t, func(t *rapid.T) {
			second := rapid.SampledFrom(specimen.Keys).Draw(t, "second type")
			a1, a2, b2 := first.Draw(t, "a1"), second.Draw(t, "a2"), second.Draw(t, "b2")
			b1 := rapid.OneOf(first, rapid.Just(a1)).Draw(t, "b1")
			a := append(specimen.Ordered(a1), specimen.Ordered(a2)...)
			b := append(specimen.Ordered(b1), specimen.Ordered(b2)...)
			require.Equal(t, cmp.Or(specimen.Compare(a1, b1), specimen.Compare(a2, b2)), bytes.Compare(a, b))

			r := writable.Reader{Ordered: true}
			r.Reset(a)
			for _, want := range []writable.Writable{a1, a2} {
				got := writable.NewLike(want)
				got.Read(&r)
				require.Equal(t, specimen.Describe(want), specimen.Describe(got))
			}
			require.NoError(t, r.Finish())
		})
	}
}

func TestArrayKeysSortElementByElement(t *testing.T) {
	arrays := rapid.SliceOfN(rapid.Map(rapid.Int8Range(-1, 1), func(n int8) writable.VInt { return writable.VInt(n) }), 0, 3)
	seeded.Check(t, func(t *rapid.T) {
		a, b := writable.Array[writable.VInt](arrays.Draw(t, "a")), writable.Array[writable.VInt](arrays.Draw(t, "b"))
		require.Equal(t, slices.Compare(a, b), bytes.Compare(specimen.Ordered(&a), specimen.Ordered(&b)))

		r := writable.Reader{Ordered: true}
		r.Reset(specimen.Ordered(&a))
		b.Read(&r)
		require.NoError(t, r.Finish())
		require.True(t, slices.Equal(a, b))
	})
}
