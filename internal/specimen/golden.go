package specimen

import (
	"encoding/hex"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Golden is a table of what Hadoop's classes gave, by the Describe of each value.
// To write the tables again:
//
//	scripts/test-cluster.sh build && eval "$(scripts/test-cluster.sh env)"
//	go test -tags hadoop ./test/interop -run Golden -update
type Golden map[string][]string

// LoadGolden reads a table whose columns are separated by tabs.
func LoadGolden(t testing.TB, path string) Golden {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	table := Golden{}
	for line := range strings.Lines(string(data)) {
		columns := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		table[columns[0]] = columns[1:]
	}
	return table
}

// Row returns the columns for v.
func (g Golden) Row(t testing.TB, v any) []string {
	t.Helper()
	row, ok := g[Describe(v)]
	require.True(t, ok, "the table has no row for %s", Describe(v))
	return row
}

// Unhex decodes hex digits, with or without spaces between them.
func Unhex(t testing.TB, digits string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	require.NoError(t, err)
	return data
}

// Allocated returns how many bytes the process allocates while f runs.
func Allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
