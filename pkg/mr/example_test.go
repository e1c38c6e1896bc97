package mr_test

import (
	"fmt"
	"iter"
	"slices"

	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/mrtest"
	"example.com/mrgo/pkg/rows"
	"example.com/mrgo/pkg/writable"
)

func ExampleSum() {
	job := mr.Sum("lengths", mr.Lines(func(line []byte, out *mr.Emitter[writable.Int, writable.Long]) error {
		for word := range rows.Words(line) {
			out.Emit(writable.Int(len(word)), 1)
		}
		return nil
	}))
	results, _, _ := mrtest.Try(job, "to be or not to be\nunquestionably\n", mr.Options{})
	fmt.Print(results)
	// Output:
	// 2	5
	// 3	1
	// 14	1
}

func ExampleReduce() {
	layout := rows.Layout{Columns: []rows.Column{{Name: "city", Kind: rows.Text}, {Name: "rent", Kind: rows.Int}}}
	job := mr.Reduce("median",
		mr.Rows(layout, func(row *rows.Row, out *mr.Emitter[writable.Text, writable.Long]) error {
			out.Emit(row.Text(0), writable.Long(row.Int(1)))
			return nil
		}),
		func(city writable.Text, rents iter.Seq[writable.Long], out *mr.Emitter[writable.Text, writable.Long]) error {
			sorted := slices.Sorted(rents)
			out.Emit(city, sorted[len(sorted)/2])
			return nil
		})
	results, _, _ := mrtest.Try(job, "Oslo,900\nLima,300\nOslo,2000\nOslo,1100\n", mr.Options{})
	fmt.Print(results)
	// Output:
	// Lima	300
	// Oslo	1100
}
