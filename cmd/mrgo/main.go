// Command mrgo runs the bundled jobs on this machine or on Hadoop.
package main

import (
	"example.com/mrgo/pkg/cli"
	"example.com/mrgo/pkg/jobs"
)

func main() {
	cli.Main(jobs.All()...)
}
