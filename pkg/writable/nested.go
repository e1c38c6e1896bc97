package writable

// Count reads an Int that says how many elements follow. It fails unless that
// many bytes are left, so a damaged count cannot cause a huge allocation.
func (r *Reader) Count() int {
	n := int(r.Int())
	if !r.has(n) {
		return 0
	}
	return n
}

// Enter notes the start of a nested value. Past MaxDepth it fails, and after
// any failure it returns false. A type that can hold itself calls it in Read:
//
//	if r.Enter() {
//		defer r.Leave()
//		...
//	}
func (r *Reader) Enter() bool {
	if r.depth >= MaxDepth {
		r.failf(ErrLimit, "values are nested more than %d deep", MaxDepth)
	}
	if r.err != nil {
		return false
	}
	r.depth++
	return true
}

// Leave ends what a successful Enter began.
func (r *Reader) Leave() { r.depth-- }

// Framed reads v from exactly the next n bytes, and fails if v wants more or fewer.
func (r *Reader) Framed(n int, v Writable) {
	if !r.has(n) || r.err != nil {
		return
	}
	whole := len(r.data)
	r.data = r.data[:r.pos+n]
	v.Read(r)
	if r.Len() > 0 {
		r.failLeftOver()
	}
	if r.data = r.data[:whole]; r.err != nil {
		r.pos = whole
	}
}
