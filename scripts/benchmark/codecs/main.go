// Command codecs times one codec case, as Codecs.java does on Hadoop's classes:
//
//	codecs writable|typed long|vlong|text|student|traffic write|read
//
// It prints the median nanoseconds per value, and a checksum of the bytes that
// it wrote and of the last value that it read.
package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"slices"
	"strconv"
	"time"

	"example.com/mrgo/pkg/jobs/student"
	"example.com/mrgo/pkg/jobs/traffic"
	"example.com/mrgo/pkg/typedbytes"
	"example.com/mrgo/pkg/writable"
)

const (
	count     = 1 << 16 // too many for a processor to learn their branches by heart
	rounds    = 7
	roundTime = 50 * time.Millisecond
)

var names = []string{"张三", "李秀英", "欧阳子涵", "王伟"}

func value(kind string, i int) writable.Writable {
	n := int64(uint64(i+1) * 0x9e3779b97f4a7c15 >> 1)
	switch kind {
	case "long":
		return new(writable.Long(n))
	case "vlong":
		return new(writable.VLong(n >> (n & 63)))
	case "text":
		return new(writable.Text(strconv.FormatInt(13e9+n%1e9, 10)))
	case "student":
		return &student.Student{ID: int32(i), Name: []byte(names[n>>8&3]), Height: float64(1450+n%500) / 10}
	case "traffic":
		return &traffic.Traffic{PacketsUp: n & 0xff, PacketsDown: n >> 8 & 0xff, BytesUp: n >> 16 & 0xffff, BytesDown: n >> 32}
	}
	log.Fatalf("no kind of value named %q", kind)
	return nil
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: codecs writable|typed KIND write|read")
	}
	typed, kind := os.Args[1] == "typed", os.Args[2]
	values := make([]writable.Writable, count)
	for i := range values {
		values[i] = value(kind, i)
	}
	reused := value(kind, 0)
	codec, err := typedbytes.CodecFor(reused, 0)
	if err != nil {
		log.Fatal(err)
	}

	w := new(writable.Writer)
	write := func(values []writable.Writable) {
		for _, v := range values {
			if typed {
				codec.Write(w, v)
			} else {
				v.Write(w)
			}
		}
	}
	write(values)
	data := slices.Clone(w.Buf)
	r := &writable.Reader{Borrow: true}
	pass := func() {
		r.Reset(data)
		for range count {
			if typed {
				codec.Read(r, reused)
			} else {
				reused.Read(r)
			}
		}
	}
	if os.Args[3] == "write" {
		pass = func() {
			w.Reset()
			write(values)
		}
	}

	times := make([]float64, rounds)
	for i := range times {
		start, passes := time.Now(), 0
		for ; time.Since(start) < roundTime; passes++ {
			pass()
		}
		times[i] = float64(time.Since(start)) / float64(passes*count)
	}
	slices.Sort(times)

	write([]writable.Writable{reused})
	if err := errors.Join(w.Err(), r.Finish()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(times[rounds/2], crc32.ChecksumIEEE(w.Buf))
}
