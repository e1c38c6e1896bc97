// Package table groups records by key in bounded memory, and gives them back sorted.
package table

import (
	"math/bits"
	"runtime"
	"unsafe"
)

const (
	pageBytes   = 8 << 20
	sortBytes   = 16 // what sorting needs for each entry
	cachedBytes = 16 << 10
)

type entry[A any] struct {
	key   key
	value A // after the key, so that one cache line often holds both
}

// Table maps keys to values of type A. Pointers to values are valid until the next key is added.
//
// The work is done by index, which has no type parameter: the compiler does
// not inline helpers into generic code that another package instantiates.
type Table[A any] struct{ index }

// New returns a table that is Full at about budget bytes.
func New[A any](budget int64) *Table[A] {
	t := &Table[A]{index{budget: budget, stride: unsafe.Sizeof(entry[A]{})}}
	t.newPage = func(size int, old unsafe.Pointer, oldSize int) unsafe.Pointer {
		page := allocate[entry[A]](size)
		copy(page, unsafe.Slice((*entry[A])(old), oldSize))
		return unsafe.Pointer(&page[0])
	}
	t.valueOffset = unsafe.Offsetof(entry[A]{}.value)
	t.start()
	return t
}

// Find returns the value of a key, and whether it is new and so zero.
func (t *Table[A]) Find(key []byte) (value *A, added bool) {
	pointer, added := t.findText(key)
	return (*A)(pointer), added
}

// Resolve returns the values of the keys that wait, in their order.
func (t *Table[A]) Resolve() []*A {
	values := t.resolve()
	return unsafe.Slice((**A)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// Drain visits the entries in unsigned byte order of their keys, and empties the table. No key may be waiting.
func (t *Table[A]) Drain(visit func(key []byte, value *A) error) error {
	return t.drain(func(key []byte, value unsafe.Pointer) error { return visit(key, (*A)(value)) })
}

func (t *index) start() {
	perPage := min(pageBytes, t.budget/8) / int64(t.stride)
	t.pageShift = uint(bits.Len64(uint64(max(perPage, 2))) - 1)
	t.empty()
	t.resize(8)
}

// empty lets go of the entries, since the next keys may need the memory in other shapes.
func (t *index) empty() {
	clear(t.slots)
	clear(t.batch.pointers[:])
	t.pages, t.firstPageSize = []unsafe.Pointer{t.newPage(2, nil, 0)}, 2
	t.count, t.longKeys, t.last, t.lastValue = 0, arena{}, noKey, nil
	*t.keyAt(0) = noKey
}

// Full reports whether it is time to Drain, given the bytes that the values hold elsewhere.
func (t *index) Full(elsewhere int64) bool {
	used := int64(t.count)*(int64(t.stride)+sortBytes) + int64(len(t.slots))*4 + t.longKeys.size
	return used+elsewhere > t.budget || t.count >= maxEntries
}

// Large reports whether the table has outgrown the processor's nearest cache, so that it pays for keys to Wait.
func (t *index) Large() bool { return uintptr(t.count)*t.stride > cachedBytes }

// Reclaim makes the memory of a table that was Full free for the next fill, rather than when the heap has doubled.
func (t *index) Reclaim() {
	if t.budget >= pageBytes {
		runtime.GC()
	}
}
