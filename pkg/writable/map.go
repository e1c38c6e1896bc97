package writable

import (
	"fmt"
	"math"
	"slices"
)

// Map is MapWritable, with its entries in the order written. Keys and values
// may be of mixed types. The layout is:
//
//	byte   how many classes the map declares; for each, an id byte and a UTF name
//	Int    how many entries; for each: key's class id, key, value's class id, value
//
// Most of Hadoop's classes have fixed ids. Byte, Short, Double and custom types,
// which need a JavaClass method, are declared.
type Map []Entry

// Entry is one pair of a Map.
type Entry struct{ Key, Value Writable }

// SortedMap is SortedMapWritable. Its layout is Map's; Java sorts it on reading.
type SortedMap Map

func (m SortedMap) Write(w *Writer) { Map(m).Write(w) }
func (m *SortedMap) Read(r *Reader) { (*Map)(m).Read(r) }

func (m Map) Write(w *Writer) {
	var declared []string
	ids := make([]int8, 0, 2*len(m))
	for _, entry := range m {
		for _, v := range [...]Writable{entry.Key, entry.Value} {
			id, err := classID(v, &declared)
			if err != nil {
				w.Fail(err)
				return
			}
			ids = append(ids, id)
		}
	}
	w.Byte(int8(len(declared)))
	for i, class := range declared {
		w.Byte(int8(i + 1))
		w.UTFString(class)
	}
	w.Int(int32(len(m)))
	for i, entry := range m {
		w.Byte(ids[2*i])
		entry.Key.Write(w)
		w.Byte(ids[2*i+1])
		entry.Value.Write(w)
	}
}

// classID returns the id of v's class, declaring the class if it needs that.
func classID(v Writable, declared *[]string) (int8, error) {
	if b := builtinOf(v); b.mapID != 0 {
		return b.mapID, nil
	}
	class := ClassOf(v)
	if class == "" || class == arrayClass {
		return 0, fmt.Errorf("a Map cannot hold a %T: it needs a type with a JavaClass method", v)
	}
	if i := slices.Index(*declared, class); i >= 0 {
		return int8(i + 1), nil
	}
	if len(*declared) == math.MaxInt8 {
		return 0, fmt.Errorf("a Map is %w of %d declared classes", ErrLimit, math.MaxInt8)
	}
	*declared = append(*declared, class)
	return int8(len(*declared)), nil
}

// Read reads a map that holds only Hadoop's own classes.
func (m *Map) Read(r *Reader) { m.ReadWith(r) }

// ReadWith reads a map that may also hold, at any depth, the types of the custom prototypes.
func (m *Map) ReadWith(r *Reader, custom ...Writable) {
	*m = nil
	if !r.Enter() {
		return
	}
	defer r.Leave()
	declared := map[int8]string{}
	for range r.Byte() {
		id := r.Byte()
		declared[id] = r.UTFString()
	}
	for n := r.Count(); n > 0; n-- {
		key := readMember(r, declared, custom)
		value := readMember(r, declared, custom)
		if r.err != nil {
			return
		}
		*m = append(*m, Entry{key, value})
	}
}

func readMember(r *Reader, declared map[int8]string, custom []Writable) Writable {
	id := r.Byte()
	class, ok := declared[id]
	if i := slices.IndexFunc(builtins, func(b builtin) bool { return b.mapID == id }); id < 0 && i >= 0 {
		class, ok = builtins[i].name, true
	}
	if !ok {
		r.failf(ErrCorrupt, "a map has the unknown or unreadable class id %d", id)
		return nil
	}
	v, _ := ForClass(class, custom...)
	switch v := v.(type) {
	case nil:
		r.Fail(fmt.Errorf("a map holds the class %.200q: give Map.ReadWith a prototype of it", class))
	case *Map:
		v.ReadWith(r, custom...)
	case *SortedMap:
		(*Map)(v).ReadWith(r, custom...)
	default:
		v.Read(r)
	}
	return v
}
