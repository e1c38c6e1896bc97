package typedbytes_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/mrgo/internal/specimen"
	"example.com/mrgo/pkg/typedbytes"
	"example.com/mrgo/pkg/writable"
)

func encoded(t testing.TB, objects []any) (values [][]byte) {
	for _, v := range objects {
		data, err := typedbytes.Append(nil, v)
		require.NoError(t, err)
		values = append(values, data)
	}
	return values
}

func TestReaderSplitsAStreamHoweverItArrives(t *testing.T) {
	values := encoded(t, append(append(specimen.Objects(), strings.Repeat("x", 60_000), strings.Repeat("y", 300_000)), specimen.Objects()...))
	for _, wrap := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader} {
		r := typedbytes.NewReader(wrap(bytes.NewReader(bytes.Join(values, nil))))
		for _, want := range values {
			got, err := r.ReadRaw()
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
		_, err := r.ReadRaw()
		assert.Equal(t, io.EOF, err)
	}
}

func TestACutStreamIsNotACleanEnd(t *testing.T) {
	for _, value := range encoded(t, specimen.Objects()) {
		for cut := 1; cut < len(value); cut++ {
			r := typedbytes.NewReader(bytes.NewReader(append([]byte{typedbytes.CodeBool, 1}, value[:cut]...)))
			_, err := r.ReadRaw()
			require.NoError(t, err)
			_, err = r.ReadRaw()
			assert.EqualError(t, err, "typed bytes at byte 2: unexpected EOF")
		}
	}
}

func TestReaderPassesOnAReadError(t *testing.T) {
	_, err := typedbytes.NewReader(iotest.ErrReader(io.ErrClosedPipe)).ReadRaw()
	assert.ErrorIs(t, err, io.ErrClosedPipe)

	_, err = typedbytes.NewReader(iotest.ErrReader(fmt.Errorf("connection dropped: %w", io.EOF))).ReadRaw()
	assert.ErrorContains(t, err, "connection dropped")
	assert.NotErrorIs(t, err, io.EOF)
}

func TestDamagedStreamsAreRefusedWithoutAllocating(t *testing.T) {
	for _, c := range []struct {
		name, hex string
		want      error
	}{
		{"string past the limit", "07 7fffffff", writable.ErrLimit},
		{"just past the limit", "00 07fffffc", writable.ErrLimit},
		{"just within it, but absent", "00 07fffffb 00", io.ErrUnexpectedEOF},
		{"vector past the limit", "08 04000001", writable.ErrLimit},
		{"map past the limit", "0a 02000001", writable.ErrLimit},
		{"negative length", "64 ffffffff", writable.ErrCorrupt},
		{"unknown code", "0b", writable.ErrCorrupt},
		{"code past the application's", "c9", writable.ErrCorrupt},
		{"end of list, alone", "ff", writable.ErrCorrupt},
		{"deep lists", strings.Repeat("09", 1_000_000), writable.ErrLimit},
		{"deep vectors", strings.Repeat("08 00000001", 100_000), writable.ErrLimit},
	} {
		data := specimen.Unhex(t, c.hex)
		assert.Less(t, specimen.Allocated(func() {
			_, err := typedbytes.NewReader(bytes.NewReader(data)).ReadRaw()
			assert.ErrorIs(t, err, c.want, c.name)
			_, err = typedbytes.Decode(data)
			assert.ErrorIs(t, err, c.want, c.name)
		}), uint64(1<<20), c.name)
	}
}

// endlessLongs is longs whose every byte is their type code.
type endlessLongs struct{}

func (endlessLongs) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = typedbytes.CodeLong
	}
	return len(p), nil
}

func TestAnEndlessListIsRefusedAtTheLimit(t *testing.T) {
	r := typedbytes.NewReader(io.MultiReader(bytes.NewReader([]byte{typedbytes.CodeList}), endlessLongs{}))
	var err error
	assert.Less(t, specimen.Allocated(func() { _, err = r.ReadRaw() }), uint64(2*typedbytes.MaxLength+1<<20))
	assert.ErrorIs(t, err, writable.ErrLimit)
}

// FuzzRead checks that the decoders agree on where a value ends, and that what
// they accept can be written and read again without changing.
func FuzzRead(f *testing.F) {
	for _, value := range encoded(f, specimen.Objects()) {
		f.Add(value)
	}
	for _, v := range specimen.Extremes() {
		if _, isMap := v.(*writable.Map); isMap {
			f.Add(write(f, codecFor(f, v, 0), v))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		size, sizeErr := typedbytes.Size(data)
		raw, err := typedbytes.NewReader(bytes.NewReader(data)).ReadRaw()
		require.Equal(t, sizeErr == nil, err == nil)
		require.Len(t, raw, size)

		for _, v := range []writable.Writable{typedbytes.WritableFor(data), new(Point), new(writable.Array[writable.Text])} {
			codec := codecFor(t, v, 0)
			if read(codec, data, v) == nil {
				once := write(t, codec, v)
				require.NoError(t, read(codec, once, v))
				_, err := writable.AppendText(nil, v)
				require.NoError(t, err)
			}
		}
		if v, err := typedbytes.Decode(raw); err == nil {
			once := encoded(t, []any{v})[0]
			require.Len(t, once, size)
			again, err := typedbytes.Decode(once)
			require.NoError(t, err)
			require.Equal(t, specimen.Describe(v), specimen.Describe(again))
		}
	})
}
