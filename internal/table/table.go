// Package table groups records by key in bounded memory, and gives them back sorted.
package table

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"unsafe"

	"example.com/mrgo/internal/scan"
)

const (
	// A slot holds 8 bits of hash above an entry's number, and is 0 when free.
	indexBits  = 24
	indexMask  = 1<<indexBits - 1
	maxEntries = indexMask - 1<<16

	longKey     = 0xff << 56
	pageBytes   = 8 << 20
	sortBytes   = 16 // what sorting needs for each entry
	cachedBytes = 768 << 10
)

var (
	longSeed           = maphash.MakeSeed()
	firstSalt, endSalt = rand.Uint64(), rand.Uint64()
)

// Key is a key made quick to compare. Up to 15 bytes stand in it, with their
// count in the last byte. For a longer key it holds a hash and, once stored, an arena reference.
type Key struct{ first, second uint64 }

// MakeKey prepares key for Find.
func MakeKey(key []byte) Key {
	if len(key) > 15 {
		return Key{maphash.Bytes(longSeed, key), longKey}
	}
	first, second := scan.Head(key)
	return Key{first, second | uint64(len(key))<<56}
}

// Long reports whether Find needs the key's bytes as well.
func (k Key) Long() bool { return k.second >= longKey }

func (k Key) hash() uint64 {
	high, low := bits.Mul64(k.first^firstSalt, min(k.second, longKey)^endSalt)
	return (high ^ low) * 0x9e3779b97f4a7c15
}

type entry[A any] struct {
	key   Key
	value A
}

// Table maps keys to values of type A.
type Table[A any] struct {
	slots     []uint32
	slotShift uint
	pages     [][]entry[A] // only the first starts small and grows; entry 0 is unused
	pageShift uint
	count     uint32
	longKeys  arena
	budget    int64
	touched   uint64
}

// New returns a table that is Full at about budget bytes.
func New[A any](budget int64) *Table[A] {
	t := &Table[A]{budget: budget}
	perPage := min(pageBytes, budget/8) / t.entrySize()
	t.pageShift = uint(bits.Len64(uint64(max(perPage, 2))) - 1)
	t.empty()
	t.resize(8)
	return t
}

func (t *Table[A]) entrySize() int64 { return int64(unsafe.Sizeof(entry[A]{})) }

func (t *Table[A]) entry(number uint32) *entry[A] {
	return &t.pages[number>>(t.pageShift&31)][number&(1<<(t.pageShift&31)-1)]
}

// Full reports whether it is time to Drain, given the bytes that the values hold elsewhere.
func (t *Table[A]) Full(elsewhere int64) bool {
	used := int64(t.count)*(t.entrySize()+sortBytes) + int64(len(t.slots))*4 + t.longKeys.size
	return used+elsewhere > t.budget || t.count >= maxEntries
}

// Large reports whether the table has outgrown the processor's near caches, so that Warm pays.
func (t *Table[A]) Large() bool { return int64(t.count)*t.entrySize() > cachedBytes }

// Find returns the value of a key, valid until the next call, and whether it is new
// and so zero. Text is the key's bytes, if key.Long().
func (t *Table[A]) Find(key Key, text []byte) (value *A, added bool) {
	hash := key.hash()
	tag := tagOf(hash)
	for i := int(hash >> (t.slotShift & 63)); ; i = (i + 1) & (len(t.slots) - 1) {
		slot := t.slots[i]
		if slot == 0 {
			return t.add(key, text, i, tag), true
		}
		if slot&^indexMask != tag {
			continue
		}
		e := t.entry(slot & indexMask)
		if e.key == key || e.key.first == key.first && key.Long() && e.key.Long() && bytes.Equal(t.longKey(e.key), text) {
			return &e.value, false
		}
	}
}

func tagOf(hash uint64) uint32 { return uint32(hash) &^ indexMask }

func (t *Table[A]) add(key Key, text []byte, slot int, tag uint32) *A {
	if key.Long() {
		key.second |= t.longKeys.add(0, text)
	}
	t.count++
	if int(t.count>>t.pageShift) == len(t.pages) {
		t.pages = append(t.pages, allocate[entry[A]](1<<t.pageShift))
	} else if first := t.pages[0]; int(t.count) == len(first) {
		t.pages[0] = allocate[entry[A]](min(16*len(first), 1<<t.pageShift))
		copy(t.pages[0], first)
	}
	e := t.entry(t.count)
	e.key = key
	t.slots[slot] = tag | t.count
	// While slots are cheap, keep them sparse: a second probe is a mispredicted branch.
	if n := int(t.count); n*2 > len(t.slots) || n*8 > len(t.slots) && len(t.slots) < 1<<17 && int64(len(t.slots))*64 < t.budget {
		t.resize(64 - t.slotShift + 1)
	}
	return &e.value
}

func (t *Table[A]) resize(slotBits uint) {
	slots := allocate[uint32](1 << slotBits)
	t.slots, t.slotShift = slots, 64-slotBits
	for number := uint32(1); number <= t.count; number++ {
		hash := t.entry(number).key.hash()
		i := int(hash >> (t.slotShift & 63))
		for slots[i] != 0 {
			i = (i + 1) & (len(slots) - 1)
		}
		slots[i] = tagOf(hash) | number
	}
}

// Warm brings what Find will need for keys into the cache. Its loads do not
// wait for each other, so the misses overlap.
func (t *Table[A]) Warm(keys []Key) {
	var touched uint64
	slots, shift := t.slots, t.slotShift&63
	for _, key := range keys {
		touched += uint64(slots[key.hash()>>shift])
	}
	for _, key := range keys {
		hash := key.hash()
		i := int(hash >> shift)
		for slots[i] != 0 && slots[i]&^indexMask != tagOf(hash) {
			i = (i + 1) & (len(slots) - 1)
		}
		touched += t.entry(slots[i] & indexMask).key.first
	}
	t.touched = touched
}

func (t *Table[A]) longKey(key Key) []byte {
	_, text := t.longKeys.get(key.second&^longKey, 0)
	return text
}

// keyOf returns the bytes of an entry's key, in scratch if it is short.
func (t *Table[A]) keyOf(number uint32, scratch *[16]byte) []byte {
	key := t.entry(number).key
	if key.Long() {
		return t.longKey(key)
	}
	binary.LittleEndian.PutUint64(scratch[:], key.first)
	binary.LittleEndian.PutUint64(scratch[8:], key.second)
	return scratch[:key.second>>56]
}

// Drain visits the entries in unsigned byte order of their keys, and empties the table.
func (t *Table[A]) Drain(visit func(key []byte, value *A) error) error {
	const ahead = 32
	var scratch [16]byte
	order := sortKeys(t.count, t.keyOf)
	for i, item := range order {
		if i%ahead == 0 {
			var touched uint64
			for _, later := range order[i:min(i+ahead, len(order))] {
				touched += t.entry(uint32(later) & indexMask).key.first
			}
			t.touched = touched
		}
		number := uint32(item) & indexMask
		if err := visit(t.keyOf(number, &scratch), &t.entry(number).value); err != nil {
			return err
		}
	}
	t.empty()
	return nil
}

// empty lets go of the entries, since the next keys may need the memory in other shapes.
func (t *Table[A]) empty() {
	clear(t.slots)
	t.pages, t.count, t.longKeys = [][]entry[A]{make([]entry[A], 2)}, 0, arena{}
}

// Reclaim makes the memory of a table that was Full free for the next fill,
// rather than when the heap has doubled.
func (t *Table[A]) Reclaim() {
	if t.budget >= pageBytes {
		runtime.GC()
	}
}
