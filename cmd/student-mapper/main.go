// Command student-mapper is the student job's mapper, for a shell pipe or Hadoop Streaming.
package main

import (
	"example.com/mrgo/pkg/jobs/student"
	"example.com/mrgo/pkg/streaming"
)

func main() {
	streaming.Main(streaming.Mapper, student.Job())
}
