package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
)

var newline = []byte("\n")

// digest sums up a result, so that results can be compared without being kept.
// It ignores a tab at the end of a line, which only the traffic job prints.
func digest(result io.Reader, anyOrder bool) (string, error) {
	var lines, sum uint64
	hash := fnv.New64a()
	scanner := bufio.NewScanner(result)
	for scanner.Scan() {
		if anyOrder {
			hash.Reset()
		}
		hash.Write(bytes.TrimSuffix(scanner.Bytes(), []byte("\t")))
		hash.Write(newline)
		// Mixed before adding, or two lines could trade their last digits unseen.
		h := hash.Sum64()
		lines, sum = lines+1, sum+(h^h>>32)*h
	}
	if scanner.Err() == nil && lines == 0 {
		return "", errors.New("the result is empty")
	}
	return fmt.Sprintf("%d lines, hash %016x", lines, sum), scanner.Err()
}
