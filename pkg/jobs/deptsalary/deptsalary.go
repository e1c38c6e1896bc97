// Package deptsalary is the job that totals salaries for each department.
package deptsalary

import (
	"errors"

	"example.com/mrgo/pkg/exact"
	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/rows"
	"example.com/mrgo/pkg/writable"
)

const (
	sal    = 5
	deptno = 7
)

var layout = rows.Layout{Columns: []rows.Column{
	{Name: "empno", Aliases: []string{"id", "empid", "员工号", "员工编号"}},
	{Name: "ename", Kind: rows.Text, Aliases: []string{"name", "姓名"}},
	{Name: "job", Aliases: []string{"职位"}},
	{Name: "mgr", Aliases: []string{"manager"}},
	{Name: "hiredate", Aliases: []string{"入职日期"}},
	sal: {Name: "sal", Kind: rows.Decimal, Pinned: true, Aliases: []string{"salary", "wage", "wages", "pay", "工资", "薪水", "薪资", "薪金", "月薪"}},
	{Name: "comm", Aliases: []string{"commission", "bonus", "奖金"}},
	deptno: {Name: "deptno", Kind: rows.Key, Pinned: true, Aliases: []string{"dept", "deptid", "department", "部门"}},
}}

// Job returns the deptsalary job.
func Job() *mr.Job {
	job := mr.Fold("deptsalary", mr.Rows(layout, mapRow), finish)
	job.Summary = "Total salary of each department, from rows of empno,ename,job,mgr,hiredate,sal,comm,deptno."
	return job
}

var errNoDepartment = errors.New("deptno (column 8) is empty")

func mapRow(row *rows.Row, out *mr.Emitter[writable.Text, exact.Decimal]) error {
	department := row.Text(deptno)
	if len(department) == 0 {
		return errNoDepartment
	}
	out.Emit(department, row.Decimal(sal))
	return nil
}

func finish(department writable.Text, total exact.Sum, out *mr.Emitter[writable.Text, writable.Text]) error {
	out.Emit(department, writable.Text(total.String()))
	return nil
}
