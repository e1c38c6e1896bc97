package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/mrgo/internal/program"
)

// maxLayers allows for UTF-16 text that was compressed twice.
const maxLayers = 3

type decoder func(io.Reader) (io.ReadCloser, error)

// OnlyHadoopReads reports whether a file's name has the suffix of a codec that Open does not have.
func OnlyHadoopReads(name string) bool {
	return slices.Contains([]string{".snappy", ".lz4", ".deflate", ".lzo", ".lzo_deflate"}, path.Ext(name))
}

// decoderFor returns what undoes the compression or encoding of a file that starts with head, or nil.
func decoderFor(name string, head []byte, layer int) (decoder, error) {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	var decode decoder
	switch {
	case OnlyHadoopReads(name):
		return nil, fmt.Errorf("only Hadoop itself reads %s files; use gzip, bzip2 or zstd, or unpack it with hadoop fs -text", path.Ext(name))
	case starts("PK\x03\x04") || starts("\xd0\xcf\x11\xe0"):
		return nil, errors.New("this is a zip archive or a spreadsheet, not text; unpack it, or save it as CSV")
	case starts("\xfd7zXZ\x00"):
		return nil, errors.New("this is an xz file; use gzip, bzip2 or zstd")
	case starts("\xff\xfe\x00\x00") || starts("\x00\x00\xfe\xff"):
		return nil, errors.New("this is UTF-32 text; save it as UTF-8")
	case starts("\x1f\x8b"):
		decode = func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(bufio.NewReaderSize(r, 64<<10)) }
	case starts("BZh") && len(head) == 10 && (string(head[4:]) == "1AY&SY" || string(head[4:]) == "\x17rE8P\x90"):
		decode = func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }
	case starts("\x28\xb5\x2f\xfd") || len(head) > 3 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18":
		decode = func(r io.Reader) (io.ReadCloser, error) {
			d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
			return d.IOReadCloser(), err
		}
	case starts("\xff\xfe") || starts("\xfe\xff"):
		decode = func(r io.Reader) (io.ReadCloser, error) {
			utf16 := unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder()
			return io.NopCloser(transform.NewReader(r, losslessUTF16{utf16})), nil
		}
	}
	if decode != nil && layer == maxLayers {
		return nil, fmt.Errorf("the file is compressed or encoded more than %d times over", maxLayers)
	}
	return decode, nil
}

// losslessUTF16 fails where the decoder would put U+FFFD for bytes that are not UTF-16.
type losslessUTF16 struct{ transform.Transformer }

func (d losslessUTF16) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	written := bytes.Count(src[:nSrc], []byte("\xfd\xff")) + bytes.Count(src[:nSrc], []byte("\xff\xfd"))
	if bytes.Count(dst[:nDst], []byte("\ufffd")) > written {
		return 0, 0, program.DataError(errors.New("the UTF-16 text is cut, damaged, or joined to text of another encoding"))
	}
	return nDst, nSrc, err
}
