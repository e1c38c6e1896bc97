package table

import (
	"unsafe"

	"example.com/mrgo/internal/scan"
)

// BatchSize is how many keys can wait, so that their cache misses overlap.
const BatchSize = 128

type batch struct {
	size     int
	keys     [BatchSize]key
	hashes   [BatchSize]uint64
	longEnds [BatchSize]int32
	numbers  [BatchSize]uint32
	pointers [BatchSize]unsafe.Pointer
	longText []byte
}

// Wait queues a copy of a key. It returns the key's place in the queue, and whether it is time to Resolve.
func (t *index) Wait(text []byte) (place int, full bool) {
	b := &t.batch
	place = b.size % BatchSize
	b.keys[place] = keyOf(text)
	b.size++
	if len(text) > maxShortKey {
		b.longText = append(b.longText, text...)
		b.longEnds[place], full = int32(len(b.longText)), len(b.longText) > 64<<10
	}
	return place, full || b.size == BatchSize
}

// resolve goes over the keys once for each load that may miss the cache, and asks for them all before it needs any.
func (t *index) resolve() []unsafe.Pointer {
	b := &t.batch
	keys := b.keys[:b.size]
	hashes, numbers, pointers := b.hashes[:len(keys)], b.numbers[:len(keys)], b.pointers[:len(keys)]
	slots, shift := t.slots, t.slotShift&63
	for i, k := range keys {
		hash := k.hash()
		hashes[i], pointers[i] = hash, unsafe.Pointer(&slots[hash>>shift])
	}
	scan.Prefetch(pointers)
	for i, hash := range hashes {
		// The likely entry is in the first two slots; find copes with the rest.
		home, tag := int(hash>>shift), tagOf(hash)
		first, second := slots[home]^tag, slots[(home+1)&(len(slots)-1)]^tag
		number := min(first, second)
		number &= uint32((int64(number) - 1<<indexBits) >> 63)
		numbers[i], pointers[i] = number, unsafe.Pointer(t.keyAt(number))
	}
	scan.Prefetch(pointers)
	firstPage, longStart := t.pages[0], int32(0)
	for i, k := range keys {
		held := (*key)(pointers[i])
		if *held != k {
			var text []byte
			if k.long() {
				text, longStart = b.longText[longStart:b.longEnds[i]], b.longEnds[i]
			}
			numbers[i] = t.find(k, text)
			held = t.keyAt(numbers[i])
		}
		pointers[i] = t.valueAfter(held)
	}
	if t.pages[0] != firstPage {
		for i, number := range numbers {
			pointers[i] = t.valueAfter(t.keyAt(number))
		}
	}
	b.size, b.longText = 0, b.longText[:0]
	return pointers
}
