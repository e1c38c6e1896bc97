package writable

import (
	"errors"
	"fmt"
	"reflect"
)

// Array is ArrayWritable: a count, then elements of one type. *T must be a
// Writable that takes at least one byte, as in Array[Long]. As keys, arrays
// sort element by element, a shorter one first.
type Array[T any] []T

// Sequence gives access to an Array of any element type.
type Sequence interface {
	Writable
	// Len returns the number of elements.
	Len() int
	// At returns a pointer to element i.
	At(i int) Writable
	// Clear leaves no elements, without touching the memory of the old ones.
	Clear()
	// Extend appends a zero element and returns a pointer to it.
	Extend() Writable
}

// AsSequence reports whether v is an Array, and not just a struct that embeds one.
func AsSequence(v Writable) (Sequence, bool) {
	s, ok := v.(Sequence)
	return s, ok && reflect.Indirect(reflect.ValueOf(v)).Kind() == reflect.Slice
}

func (a Array[T]) Len() int { return len(a) }
func (a *Array[T]) Clear()  { *a = nil }

func (a Array[T]) At(i int) Writable {
	element, ok := any(&a[i]).(Writable)
	if !ok {
		panic(fmt.Sprintf("writable.Array: %T is not a Writable", &a[i]))
	}
	return element
}

func (a *Array[T]) Extend() Writable {
	var zero T
	*a = append(*a, zero)
	return a.At(len(*a) - 1)
}

var errEmptyElements = errors.New("an Array cannot hold elements that take no bytes")

func (a Array[T]) Write(w *Writer) {
	if w.Ordered {
		for i := range a {
			w.Bool(true)
			a.At(i).Write(w)
		}
		w.Bool(false)
		return
	}
	w.Int(int32(len(a)))
	start := len(w.Buf)
	for i := range a {
		a.At(i).Write(w)
	}
	if len(w.Buf)-start < len(a) {
		w.Fail(errEmptyElements)
	}
}

func (a *Array[T]) Read(r *Reader) {
	a.Clear()
	if !r.Enter() {
		return
	}
	defer r.Leave()
	if r.Ordered {
		for r.Bool() {
			a.Extend().Read(r)
		}
		return
	}
	n := r.Count()
	*a = make(Array[T], 0, min(n, trustedCount))
	for ; n > 0 && r.err == nil; n-- {
		a.Extend().Read(r)
	}
}

// trustedCount is how many elements are allocated before any has been read.
const trustedCount = 64
