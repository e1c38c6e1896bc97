//go:build unix && !linux

package command

func widenPipe(uintptr) {}
