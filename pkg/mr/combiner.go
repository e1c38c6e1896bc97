package mr

import (
	"reflect"

	"example.com/mrgo/internal/program"
	"example.com/mrgo/internal/runs"
	"example.com/mrgo/internal/table"
	"example.com/mrgo/pkg/writable"
)

// batchSize is how many pairs wait so that their cache misses can overlap.
const batchSize = 128

// combiner adds values to accumulators in the mapper, and sends them when memory is full.
type combiner[V, A any, PA Accumulator[A, V]] struct {
	worker *program.Worker
	table  *table.Table[A]
	send   runs.Send
	values *valueCoder[V]
	totals *valueCoder[A]
	// held is at least what the accumulators refer to outside the table.
	held int64

	canWait, batching bool
	waiting           int
	keys              [batchSize]table.Key
	pairs             [batchSize]waitingPair[V]
	longKeys          []byte
}

type waitingPair[V any] struct {
	value       V
	row, keyEnd int32
}

func newCombiner[V, A any, PA Accumulator[A, V]](w *program.Worker, output program.MapOutput, values valueType[V], totals valueType[A]) *combiner[V, A, PA] {
	return &combiner[V, A, PA]{
		worker: w, table: table.New[A](output.Memory), send: output.Send, values: values.newCoder(), totals: totals.newCoder(),
		canWait: !refersTo(reflect.TypeFor[V](), true),
	}
}

func (c *combiner[V, A, PA]) newEmit() func(writable.Text, V) {
	if refersTo(reflect.TypeFor[A](), true) {
		return c.addCopy
	}
	return func(text writable.Text, value V) {
		key := table.MakeKey(text)
		if !c.batching {
			total, added := c.table.Find(key, text)
			if err := PA(total).Add(value); err != nil || added {
				c.afterAdd(err)
			}
			return
		}
		if key.Long() {
			c.longKeys = append(c.longKeys, text...)
		}
		i := c.waiting % batchSize
		c.keys[i], c.pairs[i] = key, waitingPair[V]{value, int32(c.worker.Row), int32(len(c.longKeys))}
		if c.waiting++; c.waiting == batchSize || len(c.longKeys) > 64<<10 {
			c.settle()
		}
	}
}

// addCopy serves accumulators that could keep a value: they get a copy, and its size is charged to the budget.
func (c *combiner[V, A, PA]) addCopy(text writable.Text, value V) {
	c.values.held = value
	encoded, err := c.values.encode()
	if err == nil {
		err = c.values.decode(encoded)
	}
	if err == nil {
		total, added := c.table.Find(table.MakeKey(text), text)
		const perValue, perAccumulator = 64, 256 // about a map's entry, and an empty map
		if c.held += 2*int64(len(encoded)) + perValue; added {
			c.held += perAccumulator
		}
		err = PA(total).Add(c.values.held)
	}
	c.afterAdd(err)
}

func (c *combiner[V, A, PA]) afterAdd(err error) {
	if err != nil {
		c.worker.Fail(err)
	}
	if c.table.Full(c.held) {
		c.flush()
		c.table.Reclaim()
	}
	c.batching = c.canWait && c.table.Large()
}

// settle adds the waiting pairs. While it does, the worker's row is each pair's own, so that a failure names it.
func (c *combiner[V, A, PA]) settle() {
	w, keys := c.worker, c.keys[:c.waiting]
	if c.waiting = 0; w.Err != nil {
		return
	}
	c.table.Warm(keys)
	row, keyStart := w.Row, int32(0)
	for i, key := range keys {
		pair := &c.pairs[i%batchSize]
		w.Row = int(pair.row)
		total, _ := c.table.Find(key, c.longKeys[keyStart:pair.keyEnd])
		if err := PA(total).Add(pair.value); err != nil {
			w.Fail(err)
			return
		}
		keyStart = pair.keyEnd
	}
	w.Row, c.longKeys = row, c.longKeys[:0]
	c.afterAdd(nil)
}

func (c *combiner[V, A, PA]) flush() {
	if c.worker.Err != nil {
		return
	}
	c.held = 0
	c.worker.Abort(c.table.Drain(func(key []byte, total *A) error {
		c.totals.held = *total
		return c.totals.send(key, c.send)
	}))
}
