// Command wordcount is a whole MapReduce program.
package main

import (
	"example.com/mrgo/pkg/cli"
	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/rows"
	"example.com/mrgo/pkg/writable"
)

func main() {
	cli.Main(mr.Sum("wordcount", mr.Lines(func(line []byte, out *mr.Emitter[writable.Text, writable.Long]) error {
		for word := range rows.Words(line) {
			out.Emit(word, 1)
		}
		return nil
	})))
}
