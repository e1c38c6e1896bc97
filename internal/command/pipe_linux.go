package command

import "golang.org/x/sys/unix"

// widenPipe lets the programs at the two ends of a pipe work longer without waking each other. It is only a hint.
func widenPipe(descriptor uintptr) { _, _ = unix.FcntlInt(descriptor, unix.F_SETPIPE_SZ, 1<<20) }
