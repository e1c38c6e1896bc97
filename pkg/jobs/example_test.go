package jobs_test

import (
	"fmt"

	"example.com/mrgo/pkg/jobs/deptsalary"
	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/mrtest"
)

func Example() {
	results, _, _ := mrtest.Try(deptsalary.Job(), "1,A,CLERK,,2020-01-02,800.00,,20\n2,B,CLERK,,2020-01-03,2450.5,,20\n", mr.Options{})
	fmt.Print(results)
	// Output: 20	3250.5
}
