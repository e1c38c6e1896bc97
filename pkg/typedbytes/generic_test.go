package typedbytes_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/mrgo/internal/seeded"
	"example.com/mrgo/internal/specimen"
	"example.com/mrgo/pkg/typedbytes"
	"example.com/mrgo/pkg/writable"
)

func TestObjectsAgreeWithHadoop(t *testing.T) {
	golden := specimen.LoadGolden(t, "testdata/objects.tsv")
	for _, v := range specimen.Objects() {
		row := golden.Row(t, v)
		want := specimen.Unhex(t, row[0])
		data, err := typedbytes.Append(nil, v)
		require.NoError(t, err)
		assert.Equal(t, want, data)

		got, err := typedbytes.Decode(want)
		require.NoError(t, err)
		assert.Equal(t, v, got)

		text, err := typedbytes.Value(want).AppendText(nil)
		require.NoError(t, err)
		assert.Equal(t, string(specimen.Unhex(t, row[1])), string(text))
	}
}

func TestObjectsRoundTrip(t *testing.T) {
	objects := specimen.Object(3)
	seeded.Check(t, func(t *rapid.T) {
		v := objects.Draw(t, "value")
		data, err := typedbytes.Append(nil, v)
		require.NoError(t, err)
		got, err := typedbytes.Decode(data)
		require.NoError(t, err)
		require.Equal(t, specimen.Describe(v), specimen.Describe(got))
	})
}

func TestObjectsNestUpToTheLimit(t *testing.T) {
	v := typedbytes.List{}
	for range typedbytes.MaxDepth - 1 {
		v = typedbytes.List{v}
	}
	data, err := typedbytes.Append(nil, v)
	require.NoError(t, err)
	_, err = typedbytes.Decode(data)
	require.NoError(t, err)

	_, err = typedbytes.Append(nil, typedbytes.Vector{v})
	assert.ErrorIs(t, err, writable.ErrLimit)
	_, err = typedbytes.Decode(append([]byte{typedbytes.CodeVector, 0, 0, 0, 1}, data...))
	assert.ErrorIs(t, err, writable.ErrLimit)
}

func TestAppendRefusesWhatHasNoCode(t *testing.T) {
	for _, v := range []any{nil, uint16(1), typedbytes.Vector{struct{}{}}, typedbytes.Custom{Code: 201}} {
		data, err := typedbytes.Append([]byte("kept"), v)
		assert.Error(t, err)
		assert.Equal(t, "kept", string(data))
	}
}
