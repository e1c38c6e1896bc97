package cli_test

import (
	"example.com/mrgo/pkg/cli"
	"example.com/mrgo/pkg/jobs/student"
	"example.com/mrgo/pkg/jobs/wordcount"
)

// This is all of a program's main function. It is then called as "PROGRAM run wordcount FILE".
func ExampleMain() {
	cli.Main(student.Job(), wordcount.Job())
}
