package mrtest_test

import (
	"fmt"

	"example.com/mrgo/pkg/jobs/student"
	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/mrtest"
)

func ExampleTry() {
	results, report, err := mrtest.Try(student.Job(), "id,name,height\n1,张三,180.0\n2,李四,165.5\n", mr.Options{})
	fmt.Print(results)
	fmt.Println(report.Summary(), err)
	// Output:
	// 平均身高	172.75
	// 学生人数	2
	// 3 rows read, 1 skipped <nil>
}
