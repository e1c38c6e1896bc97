package wire

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/mrgo/internal/runs"
	"example.com/mrgo/internal/seeded"
)

func TestAnyRecordIsOneLineAndComesBack(t *testing.T) {
	awkward := rapid.SliceOf(rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte("\\\t\n\r#x:"))))
	seeded.Check(t, func(t *rapid.T) {
		key, value, textOnly := awkward.Draw(t, "key"), awkward.Draw(t, "value"), rapid.Bool().Draw(t, "textOnly")
		line, _ := AppendRecord(nil, key, value, textOnly)
		require.Equal(t, len(line)-1, bytes.IndexAny(line, "\r\n"))
		require.Equal(t, 1, bytes.Count(line, []byte{'\t'}))
		require.True(t, !textOnly || utf8.Valid(line))
		var record Record
		require.NoError(t, record.Parse(line[:len(line)-1]))
		require.Equal(t, []string{string(key), string(value)}, []string{string(record.Key), string(record.Value)})
	})
}

func streamOf(keys ...string) []byte {
	stream := Begin("job")
	var seal Seal
	for _, key := range keys {
		var check uint32
		stream, check = AppendRecord(stream, []byte(key), []byte("value"), true)
		seal.Add(check)
	}
	return append(stream, End(seal)...)
}

func keysOf(stream []byte) (keys []string, err error) {
	err = runs.Copy(NewReader("stdin", bytes.NewReader(stream)), func(key, _ []byte) error {
		keys = append(keys, string(key))
		return nil
	})
	return keys, err
}

func TestLinesOfSeveralMappersMayComeInAnyOrder(t *testing.T) {
	lines := slices.Collect(bytes.Lines(slices.Concat(streamOf("a", `\#mrgo`, ""), streamOf(), streamOf("a"))))
	seeded.Check(t, func(t *rapid.T) {
		shuffled := bytes.Join(rapid.Permutation(lines).Draw(t, "lines"), nil)
		keys, err := keysOf(bytes.ReplaceAll(shuffled, []byte("\n"), []byte("\r\n")))
		require.NoError(t, err)
		require.ElementsMatch(t, []string{"a", `\#mrgo`, "", "a"}, keys)
	})
}

func TestNoCutOrDamageChangesTheRecordsInSilence(t *testing.T) {
	want := []string{"a", "b", "b"}
	stream := streamOf(want...)
	for end := 1; end < len(stream)-1; end++ {
		_, err := keysOf(stream[:end])
		assert.ErrorContains(t, err, "stdin:", "cut at %d", end)
	}
	for bit := range 8 * len(stream) {
		damaged := slices.Clone(stream)
		damaged[bit/8] ^= 1 << (bit % 8)
		if keys, err := keysOf(damaged); err == nil {
			assert.Equal(t, want, keys, "%q", damaged)
		}
	}
	lines := slices.Collect(bytes.Lines(stream))
	for i := range lines {
		_, err := keysOf(bytes.Join(slices.Delete(slices.Clone(lines), i, i+1), nil))
		assert.Error(t, err, "without line %d", i)
		_, err = keysOf(slices.Concat(stream, lines[i]))
		assert.Error(t, err, "with line %d twice", i)
	}
}

func TestMarkers(t *testing.T) {
	_, err := keysOf(slices.Concat(streamOf("a"), Failed(errors.New("disk\nfull"))))
	assert.EqualError(t, err, "stdin:4: the mapper failed: disk\nfull")
	_, err = keysOf([]byte(strings.Replace(string(streamOf()), "begin 1", "begin 2", 1)))
	assert.ErrorContains(t, err, `the mapper wrote format "2"`)
}

func FuzzReader(f *testing.F) {
	f.Add(streamOf("a\t\xff", "张"))
	f.Add(Failed(errors.New("x")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := keysOf(data); err != nil {
			assert.ErrorContains(t, err, "stdin:")
		}
		_, _ = appendUnescaped(nil, data) // the checksum keeps most input from it
		keys, err := keysOf(streamOf(string(data)))
		require.NoError(t, err)
		assert.Equal(t, []string{string(data)}, keys)
	})
}
