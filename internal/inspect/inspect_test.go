package inspect_test

import (
	"bytes"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/mrgo/internal/inspect"
	"example.com/mrgo/internal/specimen"
	"example.com/mrgo/pkg/jobs"
	"example.com/mrgo/pkg/jobs/student"
	"example.com/mrgo/pkg/jobs/traffic"
	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/seqfile"
	"example.com/mrgo/pkg/streaming"
	"example.com/mrgo/pkg/typedbytes"
	"example.com/mrgo/pkg/writable"
)

func show(data string, o inspect.Options) (string, error) {
	if o.Jobs == nil {
		o.Jobs = jobs.All()
	}
	var out strings.Builder
	err := inspect.Show(&out, "in", strings.NewReader(data), o)
	return out.String(), err
}

func shown(t *testing.T, data string, o inspect.Options) string {
	t.Helper()
	text, err := show(data, o)
	require.NoError(t, err)
	return text
}

func mapped(t *testing.T, job *mr.Job, rows string, combine bool) string {
	var out, stderr strings.Builder
	task := streaming.Task{Job: job, Options: mr.Options{NoCombine: !combine, Workers: 1}, Stdin: strings.NewReader(rows), Stdout: &out, Stderr: &stderr}
	_, err := task.Map(t.Context())
	require.NoError(t, err)
	return out.String()
}

func sorted(lines string) string { return strings.Join(slices.Sorted(strings.Lines(lines)), "") }

func typed(t testing.TB, values ...any) string {
	var data []byte
	for _, v := range values {
		var err error
		data, err = typedbytes.Append(data, v)
		require.NoError(t, err)
	}
	return string(data)
}

func sequenceFile(t testing.TB, h seqfile.Header, key, value writable.Writable) string {
	var file bytes.Buffer
	w, err := seqfile.NewWriter(&file, h)
	require.NoError(t, err)
	require.NoError(t, w.Append(key, value))
	require.NoError(t, w.Close())
	return file.String()
}

func classesOf(key, value writable.Writable) seqfile.Header {
	return seqfile.Header{KeyClass: writable.ClassOf(key), ValueClass: writable.ClassOf(value)}
}

func TestExplainsTheTwentyBytesOfAStudent(t *testing.T) {
	assert.Equal(t, "record 1, at in:2: all\t1\t张三\t180.0"+`
  key    61 6c 6c                 "all"
  value  64                       type code 100: student.Student
         00 00 00 14              length 20
         00 00 00 01              ID: int 1
         00 06                    Name: utf of 6 bytes
         e5 bc a0 e4 b8 89          "张三"
         40 66 80 00 00 00 00 00  Height: double 180.0

`, shown(t, mapped(t, student.Job(), "1,张三,180.0\n", false), inspect.Options{Explain: true}))
}

// backwards writes its fields in another order than it declares them.
type backwards struct {
	first, second int32
	note          string
}

func (b *backwards) Write(w *writable.Writer) { w.TextString(b.note); w.Int(b.second); w.Int(b.first) }
func (b *backwards) Read(r *writable.Reader) {
	b.note, b.second, b.first = r.TextString(), r.Int(), r.Int()
}

func backwardsJob() *mr.Job {
	return mr.Reduce("backwards", mr.Lines(func(line []byte, out *mr.Emitter[writable.Long, backwards]) error {
		out.Emit(writable.Long(-len(line)), backwards{})
		return nil
	}), func(writable.Long, iter.Seq[backwards], *mr.Emitter[writable.Long, backwards]) error { return nil })
}

func TestFieldsAreNamedByWhereTheyAreRead(t *testing.T) {
	job := backwardsJob()
	text := shown(t, mapped(t, job, "abc\n", false), inspect.Options{Jobs: []*mr.Job{job}, Explain: true})
	assert.Regexp(t, `(?s)note: text of 0 bytes.*second: int 0.*first: int 0`, text)
}

func TestMapperOutputIsReadInAnyOrder(t *testing.T) {
	job := backwardsJob()
	options := inspect.Options{Jobs: append(jobs.All(), job)}
	lines := slices.Collect(strings.Lines(mapped(t, job, "abc\n", false)))
	slices.Reverse(lines)
	assert.Equal(t, "-3\t\t0\t0\n", shown(t, strings.Join(lines, ""), options))

	options.Job = job
	assert.Equal(t, "-3\t\t0\t0\n", shown(t, lines[1], options), "a line without markers")
}

func TestAnotherProgramsTypesAreShownInHex(t *testing.T) {
	job := student.Job()
	job.Name = "not-ours"
	assert.Equal(t, "all\t(type 100) 00 00 00 01 00 01 61 3f f0 00 00 00 00 00 00\n", shown(t, mapped(t, job, "1,a,1\n", false), inspect.Options{}))
}

func TestAccumulatorsAreShownWithTheirFields(t *testing.T) {
	row := "1\t13800000000\tmac\t192.0.2.1\thost\t\t1\t2\t3\t4\t200\n"
	text := shown(t, sorted(mapped(t, traffic.Job(), row+row, true)), inspect.Options{Explain: true})
	assert.Contains(t, text, "type code 111: traffic.Totals")
	assert.Contains(t, text, "BytesDown.low: vlong 8")
}

func TestTypedBytes(t *testing.T) {
	zhang := specimen.Unhex(t, "00000001 0006 e5bca0e4b889 4066800000000000")
	stream := typed(t,
		"a\nb\x1b\xff", typedbytes.Map{{Key: int32(1), Value: typedbytes.List{1.5, true}}, {Key: []byte{0xab}, Value: typedbytes.Vector{}}},
		int64(-1), typedbytes.Vector{typedbytes.Custom{Code: 100, Body: zhang}},
		"named", typedbytes.Custom{Code: 50, Class: "mrgo.StudentWritable", Body: zhang},
		"unknown", typedbytes.Custom{Code: 50, Class: "org.example.Point", Body: []byte{1, 2}},
		"other use of a code", typedbytes.Custom{Code: 100, Body: []byte{1}},
		"null", typedbytes.Custom{Code: 50, Class: "org.apache.hadoop.io.NullWritable"},
	)
	assert.Equal(t, `a\nb\x1b\xff`+"\t{1=[1.5, true], ab=[]}\n-1\t[1\t张三\t180.0]\nnamed\t1\t张三\t180.0\n"+
		"unknown\t(org.example.Point) 01 02\nother use of a code\t(type 100) 01\nnull\n", shown(t, stream, inspect.Options{}))

	var explained string
	for line := range strings.Lines(shown(t, stream, inspect.Options{Explain: true})) {
		if strings.HasPrefix(line, "  ") {
			explained += strings.TrimSpace(line[9:min(32, len(line))])
		}
	}
	assert.Equal(t, stream, string(specimen.Unhex(t, explained)), "each byte is explained once, in order")
}

func TestSequenceFiles(t *testing.T) {
	key, loaded := new(writable.Text("k")), new(typedbytes.Value(typed(t, typedbytes.Vector{"x"})))
	for want, pair := range map[string][2]writable.Writable{
		"k\t1\t2\t3\t4\t\n": {key, &traffic.Traffic{PacketsUp: 1, PacketsDown: 2, BytesUp: 3, BytesDown: 4}},
		"k\n":               {new(writable.Null), key},
		"[x]\t[x]\n":        {loaded, loaded},
		"k\t00 01 6e\n":     {key, &specimen.Name{Text: "n"}},
	} {
		assert.Equal(t, want, shown(t, sequenceFile(t, classesOf(pair[0], pair[1]), pair[0], pair[1]), inspect.Options{}))
	}

	java, err := os.ReadFile("../../pkg/seqfile/testdata/block-snappy.seq")
	require.NoError(t, err)
	assert.Equal(t, specimen.Records, strings.Count(shown(t, string(java), inspect.Options{}), "键"))
	text := shown(t, string(java), inspect.Options{Explain: true})
	assert.Contains(t, text, "block-compressed with snappy")
	assert.Contains(t, text, `metadata     "来源" = "test"`)
}

func TestDamageIsNamedAfterTheGoodRecords(t *testing.T) {
	lines := slices.Collect(strings.Lines(mapped(t, student.Job(), "1,a,1\n2,b,2\n", false)))
	one := new(writable.Int(1))
	file := sequenceFile(t, classesOf(one, one), one, one)
	misnamed := sequenceFile(t, classesOf(one, new(writable.Long)), one, new(backwards))
	for _, c := range []struct{ data, shown, err string }{
		{lines[0] + lines[1], "all\t1\ta\t1.0\n", "end marker is missing"},
		{lines[0] + lines[1] + "x" + lines[2], "all\t1\ta\t1.0\n", "in:3: the line is damaged"},
		{typed(t, "k", "v", "k"), "k\tv\n", "in: the key at byte 12 has no value"},
		{typed(t, "k", "v", "k", "v")[:20], "k\tv\n", "in: typed bytes at byte 18: unexpected EOF"},
		{typed(t, "key")[:6], "", "unexpected EOF"},
		{file + "\x00", "1\t1\n", "unexpected EOF"},
		{misnamed, "", "1 bytes are left over"},
		{"1,张三,180.0\n", "", "in is not a SequenceFile, typed bytes or a mapper's output"},
		{"a\n", "", "is not a SequenceFile"},
		{"\n\n\n\n\n\n", "", "is not a SequenceFile"},
	} {
		text, err := show(c.data, inspect.Options{})
		assert.Equal(t, c.shown, text)
		assert.ErrorContains(t, err, c.err)
	}
	assert.Empty(t, shown(t, "", inspect.Options{}))
}

func FuzzShow(f *testing.F) {
	f.Add(typed(f, specimen.Objects()...))
	key, value := new(writable.Text("k")), &student.Student{Name: []byte("n")}
	f.Add(sequenceFile(f, classesOf(key, value), key, value))
	f.Add(typed(f, "k", typedbytes.Custom{Code: 110, Body: []byte{1, 1, 0, 0}}))
	all := jobs.All()
	f.Fuzz(func(t *testing.T, data string) {
		plain, plainErr := show(data, inspect.Options{Jobs: all})
		explained, err := show(data, inspect.Options{Jobs: all, Explain: true})
		require.Equal(t, plainErr == nil, err == nil)
		for _, text := range []string{plain, explained} {
			require.True(t, utf8.ValidString(text))
			require.NotContains(t, text, "\x1b")
		}
	})
}
