package cluster

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/streaming"
)

// runStandalone runs the user's mapper or reducer on the task's own stdin and stdout,
// and makes a report of what it says on stderr.
func (t *task) runStandalone(ctx context.Context) (mr.Report, error) {
	name := reducerName
	if t.mapping {
		name = mapperName
	}
	cmd := exec.CommandContext(ctx, "./"+name, t.standaloneFlags()...)
	cmd.Args[0] = name
	cmd.Env = append(os.Environ(), "MRGO_JOB="+t.Job, inputFileVariable+"="+t.getenv(inputFileVariable))
	cmd.Stdin, cmd.Stdout = t.Stdin, t.Stdout
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return mr.Report{}, err
	}
	if err := cmd.Start(); err != nil {
		return mr.Report{}, err
	}
	report, said := readStderr(io.TeeReader(stderr, t.Stderr), name+": ")
	report.Expects = t.job.Program().Expects
	if err := cmd.Wait(); err != nil {
		return report, errors.New(cmp.Or(said, fmt.Sprintf("the %s ended with %v", strings.TrimPrefix(name, "mrgo-"), err)))
	}
	return report, nil
}

func (t *task) standaloneFlags() []string {
	o := t.Options
	flags := []string{"--workers", strconv.Itoa(o.Workers), "--memory", strconv.FormatInt(o.Memory, 10)}
	if t.mapping {
		flags = append(flags, "--whole-job", "--max-bad-rows", strconv.FormatInt(o.MaxBadRows, 10))
	}
	if t.mapping && o.NoCombine {
		flags = append(flags, "--no-combine")
	}
	for name, value := range o.Params {
		flags = append(flags, "--param", name+"="+value)
	}
	for _, file := range o.Files {
		flags = append(flags, "--file", file)
	}
	return flags
}

// readStderr returns an executable's counters and notes, and its last message.
// Messages are the lines that start with prefix, or with the Go runtime's words for a crash.
func readStderr(stderr io.Reader, prefix string) (report mr.Report, last string) {
	for lines := bufio.NewReader(stderr); ; {
		line, err := lines.ReadString('\n')
		line = strings.TrimSuffix(line, "\n")
		message, isMessage := strings.CutPrefix(line, prefix)
		if counter, ok := strings.CutPrefix(line, "reporter:counter:"); ok {
			report.Add(parseCounter(counter))
		} else if strings.Contains(message, mr.SkippedNote) || strings.Contains(message, mr.BadNote) {
			report.Add(mr.Report{Notes: []string{message}})
		}
		if isMessage || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			last = message
		}
		if err != nil {
			return report, last
		}
	}
}

// parseCounter reads "GROUP,NAME,DELTA". Like Hadoop, it ignores what is malformed.
func parseCounter(text string) (report mr.Report) {
	fields := strings.Split(text, ",")
	if len(fields) != 3 {
		return report
	}
	name, nameErr := url.PathUnescape(fields[1])
	delta, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil || nameErr != nil {
		return report
	}
	counts := map[string]*int64{
		streaming.RowsRead: &report.Rows, streaming.RowsUsed: &report.Used,
		streaming.RowsSkipped: &report.Skipped, streaming.BadRows: &report.Bad,
	}
	if fields[0] == streaming.JobCounterGroup {
		report.Counters = map[string]int64{name: delta}
	} else if count := counts[name]; fields[0] == streaming.CounterGroup && count != nil {
		*count = delta
	}
	return report
}
