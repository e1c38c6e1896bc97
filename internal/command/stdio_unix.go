//go:build unix

package command

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

const stdoutName = "stdout"

// TakeStdout returns the real standard output, and sends all else that is printed there to standard error.
func TakeStdout() *os.File {
	widenPipe(0)
	widenPipe(1)
	// The Go runtime makes sure that descriptors 0 to 2 are open, so neither call fails at the start of a program.
	private, _ := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	_ = unix.Dup2(2, 1)
	return os.NewFile(uintptr(private), stdoutName)
}

// readerHasLeft is true after a command such as head has closed the pipe, which calls for no message.
func readerHasLeft(err error) bool {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	return ok && pathErr.Path == stdoutName && errors.Is(err, unix.EPIPE)
}
