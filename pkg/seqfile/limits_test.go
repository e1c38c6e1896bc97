package seqfile_test

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/mrgo/internal/specimen"
	"example.com/mrgo/pkg/seqfile"
	"example.com/mrgo/pkg/writable"
)

func TestDamagedFilesAreRefusedWithoutAllocating(t *testing.T) {
	plain, zlib, snappy, block := forms[0], forms[1], forms[3], forms[4]
	for _, c := range []struct {
		name   string
		header seqfile.Header
		hex    string // after the header, and in a block after a sync
		want   error
	}{
		{"record past the limit", plain, "08000001 00000000", writable.ErrLimit},
		{"record within it, but absent", plain, "08000000 00000000 00", io.ErrUnexpectedEOF},
		{"negative record", plain, "fffffffe 00000000", writable.ErrCorrupt},
		{"key longer than its record", plain, "00000001 00000002 0000", writable.ErrCorrupt},
		{"wrong marker", plain, "ffffffff 00000000000000000000000000000000", writable.ErrCorrupt},
		{"not zlib", zlib, "00000002 00000000 0000", writable.ErrCorrupt},
		{"wrong checksum", zlib, "00000008 00000000 789c 0300 00000002", writable.ErrCorrupt},
		{"bytes after zlib", zlib, "00000009 00000000 789c 0300 00000001 00", writable.ErrCorrupt},
		{"snappy frame past the limit", snappy, "00000004 00000000 7fffffff", writable.ErrLimit},
		{"snappy chunk that claims 64 MiB", snappy, "0000000c 00000000 04000000 00000004 80808020", writable.ErrCorrupt},
		{"snappy frame with no chunk", snappy, "00000004 00000000 00000001", writable.ErrCorrupt},
		{"count past the limit", block, "8c7fffffff", writable.ErrLimit},
		{"buffer past the limit", block, "01 8c7fffffff", writable.ErrLimit},
		{"buffer within it, but absent", block, "01 8c07000000 00", io.ErrUnexpectedEOF},
		{"count with no records", block, "05 08789c030000000001 08789c030000000001 08789c030000000001 08789c030000000001", writable.ErrCorrupt},
	} {
		file := write(t, c.header, nil)
		if c.header.Compression == seqfile.Block {
			file = slices.Concat(file, []byte{0xff, 0xff, 0xff, 0xff}, file[len(file)-16:])
		}
		file = append(file, specimen.Unhex(t, c.hex)...)
		var err error
		assert.Less(t, specimen.Allocated(func() { _, err = readAll(file) }), uint64(1<<20), c.name)
		assert.ErrorIs(t, err, c.want, c.name)
		assert.ErrorContains(t, err, "SequenceFile at byte ", c.name)
	}
}

func TestDecompressionStopsAtTheLimit(t *testing.T) {
	var member bytes.Buffer
	packer := gzip.NewWriter(&member)
	_, err := packer.Write(make([]byte, 1<<20))
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	gibibyte := bytes.Repeat(member.Bytes(), 1<<10)

	w := writable.Writer{Buf: write(t, seqfile.Header{Compression: seqfile.Record, Codec: seqfile.Gzip}, nil)}
	w.Int(int32(len(gibibyte)))
	w.Int(0)
	w.Raw(gibibyte)
	assert.Less(t, specimen.Allocated(func() { _, err = readAll(w.Buf) }), uint64(2*seqfile.MaxBlock))
	assert.ErrorIs(t, err, writable.ErrLimit)
}

func TestWriterRefusesARecordPastTheLimit(t *testing.T) {
	err := newWriter(t, io.Discard, seqfile.Header{}).AppendRaw([]byte{0}, make([]byte, seqfile.MaxRecord))
	assert.ErrorIs(t, err, writable.ErrLimit)
}
