package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

const (
	mib = 1 << 20
	gib = 1 << 30

	// inputVersion is in each file's name. Raise it when a generator changes.
	inputVersion = 1
)

// An input is a sample from the repository, or a file that is generated on first use.
type input struct {
	name, title string
	sample      string
	size        int64 // rows are added until the file has this many bytes
	appendRow   func(dst []byte, row uint64, random *rand.PCG) []byte
}

func (b *bench) generated(name, title string, size int64, appendRow func([]byte, uint64, *rand.PCG) []byte) input {
	return input{name: name, title: title, size: max(1, int64(float64(size)*b.scale)), appendRow: appendRow}
}

// path returns where the input is, generating it if need be.
func (b *bench) path(in input) (string, error) {
	if in.sample != "" {
		return filepath.Join(b.root, in.sample), nil
	}
	path := filepath.Join(b.cache, fmt.Sprintf("%s-%d-v%d.txt", in.name, in.size, inputVersion))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	log.Printf("generating %s", path)
	file, err := os.Create(path + ".new")
	if err != nil {
		return "", err
	}
	// Sync, so that the kernel is not still writing while programs are timed.
	if err := errors.Join(in.generate(file), file.Sync(), file.Close()); err != nil {
		return "", err
	}
	return path, os.Rename(file.Name(), path)
}

func (in input) generate(to io.Writer) error {
	out := bufio.NewWriterSize(to, mib)
	random := rand.NewPCG(2026, 1)
	var line []byte
	for row, written := uint64(0), int64(0); written < in.size; row++ {
		line = append(in.appendRow(line[:0], row, random), '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
		written += int64(len(line))
	}
	return out.Flush()
}

// below returns a number under n, each as likely as another.
func below(n uint64, random *rand.PCG) uint64 {
	high, _ := bits.Mul64(random.Uint64(), n)
	return high
}

// zipf returns a number k under n, with a likelihood about proportional to 1/(k+1).
func zipf(n uint64, random *rand.PCG) uint64 {
	fraction := float64(random.Uint64()>>11) / (1 << 53)
	return min(uint64(math.Exp(fraction*math.Log(float64(n+1)))), n) - 1
}

func scramble(n uint64) uint64 {
	n = (n + 1) * 0x9e3779b97f4a7c15
	n = (n ^ n>>31) * 0xbf58476d1ce4e5b9
	return n ^ n>>29
}

func pick(words []string, n uint64) string { return words[n%uint64(len(words))] }

// appendWord appends the word of this rank. Common words are short.
func appendWord(dst []byte, rank uint64) []byte {
	letters := scramble(rank)
	for range 2 + bits.Len64(rank)/4 + int(letters>>62) {
		dst, letters = append(dst, 'a'+byte(letters%26)), letters/26
	}
	return dst
}

const vocabulary = 1_000_000

func appendWords(dst []byte, _ uint64, random *rand.PCG) []byte {
	for range 6 + below(12, random) {
		dst = append(appendWord(dst, zipf(vocabulary, random)), ' ')
	}
	return dst[:len(dst)-1]
}

var (
	surnames   = []string{"王", "李", "张", "刘", "陈", "杨", "黄", "赵", "吴", "周", "徐", "孙", "马", "朱", "胡", "欧阳"}
	givenNames = []string{"伟", "芳", "娜", "敏", "静", "磊", "洋", "秀英", "桂兰", "建国", "志强", "子涵", "雨欣", "浩然", "梓萱", "俊杰"}
)

func appendStudent(dst []byte, row uint64, random *rand.PCG) []byte {
	n := random.Uint64()
	tenths := 1450 + below(251, random) + below(251, random)
	dst = append(strconv.AppendUint(dst, row+1, 10), ',')
	dst = append(append(append(dst, pick(surnames, n)...), pick(givenNames, n>>8)...), ',')
	return append(strconv.AppendUint(dst, tenths/10, 10), '.', '0'+byte(tenths%10))
}

var (
	carriers   = []string{"134", "135", "136", "137", "138", "139", "150", "159", "182", "187"}
	networks   = []string{":CMCC", ":CMCC", ":CMCC-EASY"}
	subnets    = []string{"192.0.2.", "198.51.100.", "203.0.113."}
	domains    = []string{".example.com", ".example.net", ".example.org", ".test"}
	categories = []string{"", "", "视频网站", "搜索引擎", "信息安全", "综合门户", "站点统计", "游戏"}
	statuses   = []string{"200", "200", "200", "200", "200", "200", "302", "404"}
)

const hosts = 20_000

// traffic returns a generator of log rows whose phones are drawn from this many.
func traffic(phones uint64, draw func(uint64, *rand.PCG) uint64) func([]byte, uint64, *rand.PCG) []byte {
	const hexDigits = "0123456789ABCDEF"
	return func(dst []byte, row uint64, random *rand.PCG) []byte {
		phone, n := draw(phones, random), random.Uint64()
		dst = append(strconv.AppendUint(dst, 1363157985066+3*row, 10), '\t')

		// The factor shares no divisor with 10^8, so no two phones get one number.
		var number [9]byte
		digits := strconv.AppendUint(number[:0], 1e8+phone*61803399%1e8, 10)
		device := scramble(phone)
		dst = append(append(append(dst, pick(carriers, device)...), digits[1:]...), '\t')
		for range 6 {
			dst, device = append(dst, hexDigits[device>>4&15], hexDigits[device&15], '-'), device>>8
		}
		dst = append(append(dst[:len(dst)-1], pick(networks, n&0xff)...), '\t')
		dst = append(strconv.AppendUint(append(dst, pick(subnets, n>>8&0xff)...), n>>16&0xff, 10), '\t')

		category := ""
		if n>>24&0xff >= 64 { // a quarter of the rows name no host
			host := zipf(hosts, random)
			dst = append(appendWord(dst, host), pick(domains, host)...)
			category = pick(categories, scramble(host))
		}
		dst = append(append(dst, '\t'), category...)

		up, down := below(2<<(n>>32&7), random), below(2<<(n>>36&7), random)
		for _, amount := range [...]uint64{up, down, up * (40 + n>>40&0xff), down * (40 + n>>48&0x3ff)} {
			dst = strconv.AppendUint(append(dst, '\t'), amount, 10)
		}
		return append(append(dst, '\t'), pick(statuses, n>>60)...)
	}
}
