package program

import (
	"fmt"

	"example.com/mrgo/pkg/seqfile"
	"example.com/mrgo/pkg/writable"
)

// ParseFormat reads an output format. The header is nil for text.
func ParseFormat(format string) (*seqfile.Header, error) {
	switch format {
	case "", "text":
		return nil, nil
	case "seqfile":
		return &seqfile.Header{}, nil
	}
	for _, compression := range []seqfile.Compression{seqfile.Record, seqfile.Block} {
		for _, codec := range []seqfile.Codec{seqfile.Zlib, seqfile.Gzip, seqfile.Snappy} {
			if format == fmt.Sprintf("seqfile-%s-%s", compression, codec) {
				return &seqfile.Header{Compression: compression, Codec: codec}, nil
			}
		}
	}
	return nil, fmt.Errorf("unknown format %q: use text, seqfile, or seqfile-{record,block}-{zlib,gzip,snappy}", format)
}

// TextFormat returns a function that appends what key and value point at, as
// Hadoop's TextOutputFormat does: a Null is left out, and the tab with it.
func TextFormat(key, value writable.Writable) func(dst []byte) ([]byte, error) {
	var shown []writable.Writable
	for _, part := range []writable.Writable{key, value} {
		if _, null := part.(*writable.Null); !null {
			shown = append(shown, part)
		}
	}
	return func(dst []byte) (_ []byte, err error) {
		for i, part := range shown {
			if dst, err = writable.AppendText(dst, part); err != nil {
				return dst, err
			}
			if i == len(shown)-1 {
				return append(dst, '\n'), nil
			}
			dst = append(dst, '\t')
		}
		return dst, nil
	}
}
