// Command values has a general reducer and misbehaves on request.
package main

import (
	"fmt"
	"iter"
	"os"
	"os/exec"

	"example.com/mrgo/pkg/cli"
	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/writable"
)

func mapLine(line []byte, out *mr.Emitter[writable.Text, writable.Long]) error {
	switch string(line) {
	case "print":
		fmt.Print("stray")
		child := exec.Command("echo", "from a child")
		child.Stdout = os.Stdout
		_ = child.Run()
	case "panic":
		panic("two\nlines")
	case "exit":
		os.Exit(0)
	case "million":
		for i := range writable.Long(1e6) {
			out.Emit(line, i)
		}
		return nil
	}
	out.Emit(line, 1)
	return nil
}

func reduce(key writable.Text, values iter.Seq[writable.Long], out *mr.Emitter[writable.Text, writable.Long]) error {
	var sum writable.Long
	for value := range values {
		sum += value
	}
	out.Emit(key, sum)
	return nil
}

func main() { cli.Main(mr.Reduce("values", mr.Lines(mapLine), reduce)) }
