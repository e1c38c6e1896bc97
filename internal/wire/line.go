// Package wire frames mapper output as lines, for shell pipes and Hadoop's text protocol.
//
// A record is one line:
//
//	KEY ⇥ VALUE : CHECK
//
// KEY has \\, \t, \n, \r and \xHH escapes. VALUE is typed bytes in base64 without
// padding. CHECK is eight hex digits, the CRC-32C of all before the colon.
//
// Outside Hadoop's shuffle, markers stand around the records. They hold whatever
// order sort leaves, since a reader only counts and adds them up:
//
//	\#mrgo ⇥ begin 1 JOB       the format's version, and the job's name
//	\#mrgo ⇥ end COUNT SUM     the number of records, and the sum of their checks in hex
//	\#mrgo ⇥ failed MESSAGE    instead of end
package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"unicode/utf8"
)

const (
	// Version is the format's version.
	Version = 1
	// MaxLine leaves room for a value made of a whole input line.
	MaxLine = 96 << 20
	// MarkerPrefix starts each marker, and no record.
	MarkerPrefix = "\\#mrgo\t"

	checkLen = len(":01234567")
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	encoding   = base64.RawStdEncoding.Strict()

	errNoRecord = errors.New("the line is cut, or is not a mapper's output")
	errCheck    = errors.New("the line is damaged: its checksum is wrong")
	errEscape   = errors.New("the key has an unknown escape")
)

// AppendRecord appends a record's line, with its LF. With textOnly it also escapes
// control bytes and bytes that are not UTF-8, which some sort programs refuse.
func AppendRecord(dst, key, value []byte, textOnly bool) (line []byte, check uint32) {
	start := len(dst)
	dst = encoding.AppendEncode(append(appendEscaped(dst, key, textOnly), '\t'), value)
	check = crc32.Checksum(dst[start:], castagnoli)
	var raw [4]byte
	binary.BigEndian.PutUint32(raw[:], check)
	return append(hex.AppendEncode(append(dst, ':'), raw[:]), '\n'), check
}

func appendEscaped(dst, key []byte, textOnly bool) []byte {
	plain := 0
	for plain < len(key) && key[plain]-' ' < utf8.RuneSelf-' ' && key[plain] != '\\' {
		plain++
	}
	for dst, key = append(dst, key[:plain]...), key[plain:]; len(key) > 0; {
		r, size := utf8.DecodeRune(key)
		if i := bytes.IndexByte([]byte("\\\t\n\r"), key[0]); i >= 0 {
			dst = append(dst, '\\', `\tnr`[i])
		} else if textOnly && (r < ' ' || r == utf8.RuneError && size == 1) {
			dst = hex.AppendEncode(append(dst, `\x`...), key[:1])
		} else {
			dst = append(dst, key[:size]...)
		}
		key = key[size:]
	}
	return dst
}

// Record is a decoded line. Parsing into it again reuses its memory.
type Record struct {
	Key, Value []byte
	Check      uint32
}

// Parse decodes a record's line, which has no line end.
func (r *Record) Parse(line []byte) error {
	tab, end := bytes.IndexByte(line, '\t'), len(line)-checkLen
	var raw [4]byte
	if tab < 0 || end <= tab || line[end] != ':' {
		return errNoRecord
	}
	if _, err := hex.Decode(raw[:], line[end+1:]); err != nil {
		return errNoRecord
	}
	if r.Check = binary.BigEndian.Uint32(raw[:]); r.Check != crc32.Checksum(line[:end], castagnoli) {
		return errCheck
	}
	var err error
	if r.Value, err = encoding.AppendDecode(r.Value[:0], line[tab+1:end]); err != nil {
		return fmt.Errorf("the value is damaged: %w", err)
	}
	r.Key, err = appendUnescaped(r.Key[:0], line[:tab])
	return err
}

func appendUnescaped(dst, key []byte) ([]byte, error) {
	for {
		slash := bytes.IndexByte(key, '\\')
		if slash < 0 {
			return append(dst, key...), nil
		}
		if dst, key = append(dst, key[:slash]...), key[slash+1:]; len(key) == 0 {
			return dst, errEscape
		}
		if i := bytes.IndexByte([]byte(`\tnr`), key[0]); i >= 0 {
			dst, key = append(dst, "\\\t\n\r"[i]), key[1:]
			continue
		}
		if len(key) < 3 || key[0] != 'x' {
			return dst, errEscape
		}
		var err error
		if dst, err = hex.AppendDecode(dst, key[1:3]); err != nil {
			return dst, errEscape
		}
		key = key[3:]
	}
}
