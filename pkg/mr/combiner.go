package mr

import (
	"reflect"

	"example.com/mrgo/internal/program"
	"example.com/mrgo/internal/runs"
	"example.com/mrgo/internal/table"
	"example.com/mrgo/pkg/writable"
)

// combiner adds values to accumulators in the mapper, and sends them when memory is full.
type combiner[V, A any, PA Accumulator[A, V]] struct {
	worker *program.Worker
	table  *table.Table[A]
	send   runs.Send
	values *valueCoder[V]
	totals *valueCoder[A]
	// held is at least what the accumulators refer to outside the table.
	held int64

	// A value can wait with its key only if it borrows nothing.
	canWait, batching bool
	waiting           [table.BatchSize]V
	rows              [table.BatchSize]int
}

func newCombiner[V, A any, PA Accumulator[A, V]](w *program.Worker, output program.MapOutput, values valueType[V], totals valueType[A]) *combiner[V, A, PA] {
	return &combiner[V, A, PA]{
		worker: w, table: table.New[A](output.Memory), send: output.Send, values: values.newCoder(), totals: totals.newCoder(),
		canWait: !refersTo(reflect.TypeFor[V](), false),
	}
}

func (c *combiner[V, A, PA]) newEmit() func(writable.Text, V) {
	if refersTo(reflect.TypeFor[A](), true) {
		return c.addCopy
	}
	return func(key writable.Text, value V) {
		if !c.batching {
			total, added := c.table.Find(key)
			if err := PA(total).Add(value); err != nil || added {
				c.afterAdd(err)
			}
			return
		}
		place, full := c.table.Wait(key)
		if c.waiting[place], c.rows[place] = value, c.worker.Row; full {
			c.settle()
		}
	}
}

// addCopy serves accumulators that could keep a value: they get a copy, and its size is charged to the budget.
func (c *combiner[V, A, PA]) addCopy(key writable.Text, value V) {
	c.values.held = value
	encoded, err := c.values.encode()
	if err == nil {
		err = c.values.decode(encoded)
	}
	if err == nil {
		total, added := c.table.Find(key)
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

// settle adds the waiting values. While it does, the worker's row is each value's own, so that a failure names it.
func (c *combiner[V, A, PA]) settle() {
	w, totals := c.worker, c.table.Resolve()
	if w.Err != nil {
		return
	}
	row := w.Row
	for i, total := range totals {
		w.Row = c.rows[i]
		if err := PA(total).Add(c.waiting[i]); err != nil {
			w.Fail(err)
			return
		}
	}
	w.Row = row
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
