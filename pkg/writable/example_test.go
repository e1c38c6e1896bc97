package writable_test

import (
	"fmt"

	"example.com/mrgo/pkg/writable"
)

type Student struct {
	ID     int32
	Name   []byte
	Height float64
}

func (s *Student) Write(w *writable.Writer) { w.Int(s.ID); w.UTF(s.Name); w.Double(s.Height) }
func (s *Student) Read(r *writable.Reader)  { s.ID, s.Name, s.Height = r.Int(), r.UTF(), r.Double() }

func Example() {
	data, err := writable.Marshal(&Student{ID: 1, Name: []byte("张三"), Height: 180})
	fmt.Printf("%x %v\n", data, err)

	var student Student
	if err := writable.Unmarshal(data, &student); err == nil {
		text, _ := writable.AppendText(nil, &student)
		fmt.Printf("%q\n", text)
	}
	// Output:
	// 000000010006e5bca0e4b8894066800000000000 <nil>
	// "1\t张三\t180.0"
}

func ExamplePartition() {
	fmt.Println(writable.Partition(writable.Text("all").Hash(), 3))
	// Output: 2
}

func ExampleReader_trace() {
	r := writable.Reader{Trace: func(f writable.Field) { fmt.Println(f.Kind, "at", f.Offset, "takes", f.Size) }}
	data, _ := writable.Marshal(&Student{ID: 1, Name: []byte("张三"), Height: 180})
	r.Reset(data)
	new(Student).Read(&r)
	// Output:
	// int at 0 takes 4
	// utf at 4 takes 8
	// double at 12 takes 8
}
