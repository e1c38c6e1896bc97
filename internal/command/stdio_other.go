//go:build !unix

package command

import "os"

// TakeStdout returns the real standard output, and sends all else that is printed there to standard error.
func TakeStdout() *os.File {
	stdout := os.Stdout
	os.Stdout = os.Stderr
	return stdout
}

func readerHasLeft(error) bool { return false }
