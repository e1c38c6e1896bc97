package local_test

import (
	"context"
	"log"

	"example.com/mrgo/pkg/jobs/student"
	"example.com/mrgo/pkg/local"
)

func ExampleRun() {
	inputs, err := local.Files("../../data/writable/students.txt")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := local.Run(context.Background(), student.Job(), local.Config{Inputs: inputs}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 平均身高	171.32
	// 学生人数	5
}
