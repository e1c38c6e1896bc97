package cluster

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/mrgo/pkg/mr"
)

const failedJobLog = `packageJobJar: [] [/opt/hadoop/hadoop-streaming-3.4.2.jar] /tmp/streamjob1.jar tmpDir=null
2026-05-04 08:41:02,113 INFO mapreduce.JobSubmitter: Submitting tokens for job: job_1777884000000_0007
2026-05-04 08:41:02,420 INFO mapreduce.Job: The url to track the job: http://rm:8088/proxy/application_1777884000000_0007/
2026-05-04 08:41:06,507 INFO mapreduce.Job:  map 0% reduce 0%
2026-05-04 08:41:09,561 INFO mapreduce.Job: Task Id : attempt_1777884000000_0007_m_000000_0, Status : FAILED
Error: java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code 137
	at org.apache.hadoop.streaming.PipeMapRed.waitOutputThreads(PipeMapRed.java:326)

Error: java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code 137
2026-05-04 08:41:19,640 INFO mapreduce.Job: Job job_1777884000000_0007 failed with state FAILED due to: Task failed task_1777884000000_0007_m_000000
Job failed as tasks failed. failedMaps:1 failedReduces:0 killedMaps:0 killedReduces: 0
2026-05-04 08:41:19,700 ERROR streaming.StreamJob: Job not successful!
Streaming Command Failed!
`

func TestClientLog(t *testing.T) {
	var log clientLog
	var news []string
	for line := range strings.Lines(failedJobLog) {
		if told := log.read(line); told != "" {
			news = append(news, told)
		}
	}
	assert.Equal(t, []string{
		"The url to track the job: http://rm:8088/proxy/application_1777884000000_0007/",
		"map 0% reduce 0%",
		"Task Id : attempt_1777884000000_0007_m_000000_0, Status : FAILED",
	}, news)
	assert.Equal(t, clientLog{application: "application_1777884000000_0007", failedTask: "_1777884000000_0007_m_000000", talks: true, ended: true, errors: []string{
		"Error: java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code 137",
		"Task failed task_1777884000000_0007_m_000000",
	}}, log)
}

func TestReadStderr(t *testing.T) {
	report, last := readStderr(strings.NewReader(`a stray print
reporter:status:working
reporter:counter:mrgo,Rows read,7
reporter:counter:mrgo,Rows used,6
reporter:counter:mrgo,Bad rows,1
reporter:counter:Job,a%2Cb 100%25,2
reporter:counter:Job,a%2Cb 100%25,3
reporter:counter:Job,malformed
m: a.txt:3: bad row: no height: "x"
m: a.txt:9: too many
reporter:status:failed
`), "m: ")
	assert.Equal(t, mr.Report{
		Rows: 7, Used: 6, Bad: 1, Notes: []string{`a.txt:3: bad row: no height: "x"`}, Counters: map[string]int64{"a,b 100%": 5},
	}, report)
	assert.Equal(t, "a.txt:9: too many", last)

	_, last = readStderr(strings.NewReader("fatal error: concurrent map writes\n\ngoroutine 7 [running]:\n"), "m: ")
	assert.Equal(t, "fatal error: concurrent map writes", last)
}

func FuzzOutputParsers(f *testing.F) {
	f.Add(failedJobLog)
	f.Add("reporter:counter:Job,a,1\nm: x: bad row: y")
	f.Fuzz(func(t *testing.T, text string) {
		var log clientLog
		for line := range strings.Lines(text) {
			log.read(line)
		}
		assert.LessOrEqual(t, len(log.errors), maxComplaints)
		report, _ := readStderr(strings.NewReader(text), "m: ")
		assert.LessOrEqual(t, len(report.Notes), 2*mr.MaxNotes)
	})
}

func TestPartOf(t *testing.T) {
	assert.Equal(t, "part-r-00003", partOf("attempt_1777884000000_0007_r_000003_1000"))
	assert.Equal(t, "part-m-123456", partOf("attempt_local12_0001_m_123456_0"))
}

func TestRetriedTasksCountOnce(t *testing.T) {
	attempt := func(id string, rows int64) taskReport {
		return taskReport{Attempt: "attempt_1_0001_" + id, Report: mr.Report{Rows: rows}}
	}
	assert.Equal(t,
		[]taskReport{attempt("m_000000_1", 9), attempt("m_000001_1000", 4), attempt("r_000000_0", 0)},
		oneForEachTask([]taskReport{
			attempt("r_000000_0", 0), attempt("m_000000_0", 2), attempt("m_000000_1", 9), attempt("m_000000_2", 5),
			attempt("m_000001_0", 4), attempt("m_000001_1000", 4),
		}))
}
