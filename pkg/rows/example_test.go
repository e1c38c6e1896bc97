package rows_test

import (
	"fmt"

	"example.com/mrgo/pkg/rows"
)

func ExampleParser() {
	parser := rows.NewParser(rows.Layout{Columns: []rows.Column{
		{Name: "city", Kind: rows.Text},
		{Name: "celsius", Kind: rows.Float, Pinned: true},
	}}, nil)
	for _, line := range []string{"City;Celsius", "Oslo;-3,5", `"Lima, Peru",19`, "Rome,warm"} {
		if row, err := parser.Parse([]byte(line)); err != nil {
			fmt.Println("left out:", err)
		} else {
			fmt.Printf("%s: %g\n", row.Text(0), row.Float(1))
		}
	}
	// Output:
	// left out: header
	// Oslo: -3.5
	// Lima, Peru: 19
	// left out: celsius (column 2) is "warm", not a number
}
