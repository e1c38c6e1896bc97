package table

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// allocate returns a zeroed slice. For a large one it asks for huge pages,
// which spare most page faults and TLB misses; the kernel may decline.
func allocate[T any](n int) []T {
	const hugePage = 2 << 20
	values := make([]T, n)
	var one T
	if size := n * int(unsafe.Sizeof(one)); size >= hugePage {
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size), unix.MADV_HUGEPAGE)
	}
	return values
}
