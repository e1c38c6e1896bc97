package seqfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zlib"

	"example.com/mrgo/pkg/writable"
)

// Codec is a compression algorithm.
type Codec int

// The codecs. Zlib is Hadoop's default.
const (
	Zlib Codec = iota
	Gzip
	Snappy
)

const codecPackage = "org.apache.hadoop.io.compress."

var codecs = [...]struct{ name, class string }{
	Zlib:   {"zlib", codecPackage + "DefaultCodec"},
	Gzip:   {"gzip", codecPackage + "GzipCodec"},
	Snappy: {"snappy", codecPackage + "SnappyCodec"},
}

func (c Codec) valid() bool { return c >= 0 && int(c) < len(codecs) }

// String returns "zlib", "gzip" or "snappy".
func (c Codec) String() string {
	if !c.valid() {
		return fmt.Sprintf("Codec(%d)", int(c))
	}
	return codecs[c].name
}

func codecOfClass(class string) (Codec, error) {
	for c, known := range codecs {
		if known.class == class {
			return Codec(c), nil
		}
	}
	if class == codecPackage+"DeflateCodec" { // another name for DefaultCodec
		return Zlib, nil
	}
	return 0, fmt.Errorf("the codec %.200q is not supported, only zlib, gzip and snappy", class)
}

// compressor and decompressor keep their tables from one buffer to the next.
type compressor struct {
	codec  Codec
	out    bytes.Buffer
	stream interface {
		io.WriteCloser
		Reset(io.Writer)
	}
}

// compress returns src compressed, valid until the next call.
func (c *compressor) compress(src []byte) ([]byte, error) {
	c.out.Reset()
	switch {
	case c.codec == Snappy:
		compressSnappy(&c.out, src)
		return c.out.Bytes(), nil
	case c.stream != nil:
		c.stream.Reset(&c.out)
	case c.codec == Gzip:
		c.stream = gzip.NewWriter(&c.out)
	default:
		c.stream = zlib.NewWriter(&c.out)
	}
	_, err := c.stream.Write(src)
	err = errors.Join(err, c.stream.Close())
	return c.out.Bytes(), err
}

type decompressor struct {
	codec Codec
	src   bytes.Reader
	zlib  io.Reader
	gzip  gzip.Reader
}

var errExpands = fmt.Errorf("once decompressed, the data is %w of %d MiB for a record or %d MiB for a block",
	writable.ErrLimit, MaxRecord>>20, MaxBlock>>20)

// decompress appends to dst, which may grow to limit bytes.
func (d *decompressor) decompress(dst, src []byte, limit int) ([]byte, error) {
	if d.codec == Snappy {
		return decompressSnappy(dst, src, limit)
	}
	stream, err := d.open(src)
	if err == nil {
		dst, err = appendUpTo(dst, stream, limit+1)
	}
	switch {
	case err != nil:
		return nil, corrupt("%v: %v", d.codec, err)
	case len(dst) > limit:
		return nil, errExpands
	case d.src.Len() > 0:
		return nil, corrupt("%d bytes follow the %v data", d.src.Len(), d.codec)
	}
	return dst, nil
}

func (d *decompressor) open(src []byte) (_ io.Reader, err error) {
	d.src.Reset(src)
	switch {
	case d.codec == Gzip:
		return &d.gzip, d.gzip.Reset(&d.src)
	case d.zlib == nil:
		d.zlib, err = zlib.NewReader(&d.src)
		return d.zlib, err
	default:
		return d.zlib, d.zlib.(zlib.Resetter).Reset(&d.src, nil)
	}
}

// Hadoop frames snappy itself. A frame is an Int, its size once decompressed,
// and then as many chunks as fill it, each an Int size and a raw snappy block.
const (
	// snappyChunk must fit the buffer of Java's decompressor, 256 KiB by default.
	snappyChunk = 64 << 10
	// snappyRatio is above snappy's best, which is 64 bytes from 3.
	snappyRatio = 22
)

func compressSnappy(out *bytes.Buffer, src []byte) {
	for chunk := range slices.Chunk(src, snappyChunk) {
		out.Grow(8 + snappy.MaxEncodedLen(len(chunk)))
		frame := out.AvailableBuffer()[:8]
		block := snappy.Encode(frame[8:cap(frame)], chunk)
		binary.BigEndian.PutUint32(frame, uint32(len(chunk)))
		binary.BigEndian.PutUint32(frame[4:], uint32(len(block)))
		out.Write(append(frame, block...))
	}
}

func decompressSnappy(dst, src []byte, limit int) ([]byte, error) {
	r := writable.Reader{Borrow: true}
	for r.Reset(src); r.Len() > 0; {
		left := int(r.Int())
		if left > limit-len(dst) {
			return nil, errExpands
		}
		for left != 0 {
			block := r.Bytes()
			n, err := snappy.DecodedLen(block)
			if err != nil || n > left || n/snappyRatio > len(block) {
				return nil, corrupt("a snappy chunk does not fit its frame")
			}
			dst = grow(dst, n, limit)
			if _, err := snappy.Decode(dst[len(dst):len(dst)+n], block); err != nil {
				return nil, corrupt("snappy: %v", err)
			}
			dst, left = dst[:len(dst)+n], left-n
		}
	}
	if r.Err() != nil {
		return nil, corrupt("a snappy frame is cut short")
	}
	return dst, nil
}
