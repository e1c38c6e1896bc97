// Command student-reducer is the student job's reducer, for a shell pipe or Hadoop Streaming.
package main

import (
	"example.com/mrgo/pkg/jobs/student"
	"example.com/mrgo/pkg/streaming"
)

func main() {
	streaming.Main(streaming.Reducer, student.Job())
}
