// Command hostbytes adds up the bytes to and from each host in a traffic log.
// It stands for a user's job: it is not bundled, and uses only the public API.
package main

import (
	"example.com/mrgo/pkg/cli"
	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/rows"
	"example.com/mrgo/pkg/writable"
)

const host, bytesUp, bytesDown = 4, 8, 9

var layout = rows.Layout{Separator: '\t', Columns: []rows.Column{
	{Name: "time"}, {Name: "phone"}, {Name: "MAC"}, {Name: "IP"}, {Name: "host"}, {Name: "category"},
	{Name: "packets up"}, {Name: "packets down"}, {Name: "bytes up", Kind: rows.Int}, {Name: "bytes down", Kind: rows.Int},
}}

func main() {
	cli.Main(mr.Sum("hostbytes", mr.Rows(layout, func(row *rows.Row, out *mr.Emitter[writable.Text, writable.Long]) error {
		if name := row.Text(host); len(name) > 0 {
			out.Emit(name, writable.Long(row.Int(bytesUp)+row.Int(bytesDown)))
		}
		return nil
	})))
}
