package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// local returns a trial of a command that leaves its result in the file out,
// by its standard output or by itself.
func (b *bench) local(name, label, job string, in input, command func(input, out string) (*exec.Cmd, error)) *trial {
	return &trial{name: name, label: label, runs: b.runs, answer: job + " on " + in.name, run: func() (_ sample, err error) {
		path, err := b.path(in)
		if err == nil {
			err = warm(os.Open(path))
		}
		if err != nil {
			return sample{}, err
		}
		out, err := os.Create(filepath.Join(b.cache, "result.txt"))
		if err != nil {
			return sample{}, err
		}
		defer func() { err = errors.Join(err, out.Close(), os.Remove(out.Name())) }()
		cmd, err := command(path, out.Name())
		if err != nil {
			return sample{}, err
		}
		cmd.Stdout = out
		s, err := timed(cmd)
		if err != nil {
			return sample{}, err
		}
		written, err := os.Open(out.Name())
		if err != nil {
			return sample{}, err
		}
		s.digest, err = digest(written, false)
		return s, errors.Join(err, written.Close())
	}}
}

// warm reads a file that was just opened, so that every program finds it in memory.
func warm(file io.ReadCloser, err error) error {
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, file)
	return errors.Join(err, file.Close())
}

func (b *bench) mrgoRun(name, job string, in input, flags ...string) *trial {
	program := "mrgo"
	if job == "hostbytes" {
		program = job
	}
	return b.local(name, "mrgo", job, in, func(input, _ string) (*exec.Cmd, error) {
		return b.command(b.executable(program), append([]string{"run", job, input}, flags...)...), nil
	})
}

func (b *bench) shell(script string, args ...string) *exec.Cmd {
	return b.command("bash", append([]string{"-o", "pipefail", "-c", script, "bash"}, args...)...)
}

func (b *bench) pipe(name, job string, in input) *trial {
	return b.local(name, "mrgo", job, in, func(input, _ string) (*exec.Cmd, error) {
		return b.shell(`cat "$1" | "$2-mapper" | sort | "$2-reducer"`, input, b.executable(job)), nil
	})
}

// stage times a job's mapper or reducer alone, on the job's sample.
func (b *bench) stage(name, job, stage string) *trial {
	t := b.local(name, "mrgo", job, samples[job], func(input, _ string) (*exec.Cmd, error) {
		script := map[string]string{"mapper": `cat "$1"`, "reducer": `"$2-mapper" <"$1" | sort`}[stage]
		stdin, err := b.shell(script, input, b.executable(job)).Output()
		cmd := b.command(b.executable(job + "-" + stage))
		cmd.Stdin = strings.NewReader(string(stdin))
		return cmd, err
	})
	if stage == "mapper" {
		t.answer = ""
	}
	return t
}

var awkScripts = map[string]string{
	"student": `mawk -F, '{ sum += $3 } END { printf "平均身高\t%.2f\n学生人数\t%d\n", sum / NR, NR }' "$1"`,
	// One table of sums, found once per row, is quicker than a table for each column.
	"traffic": `mawk -F '\t' '
		{ if (!(i = at[$2])) i = at[$2] = ++n; a[i] += $7; b[i] += $8; c[i] += $9; d[i] += $10 }
		END { for (k in at) { i = at[k]; printf "%s\t%.0f\t%.0f\t%.0f\t%.0f\n", k, a[i], b[i], c[i], d[i] } }' "$1" | sort`,
}

func (b *bench) mawk(name, job string, in input) *trial {
	t := b.local(name, "mawk", job, in, func(input, _ string) (*exec.Cmd, error) {
		return b.shell(awkScripts[job], input), nil
	})
	t.runs = b.slowRuns
	return t
}

const trafficTable = `read_csv($input, delim='\t', $plain, columns={
	'time': 'BIGINT', 'phone': 'VARCHAR', 'mac': 'VARCHAR', 'ip': 'VARCHAR', 'host': 'VARCHAR', 'category': 'VARCHAR',
	'a': 'BIGINT', 'b': 'BIGINT', 'c': 'BIGINT', 'd': 'BIGINT', 'status': 'INTEGER'})`

// Sums are cast back to BIGINT, which DuckDB sorts and prints faster than its 128-bit integers.
var queries = map[string]string{
	"student": `SELECT unnest(['平均身高', '学生人数']), unnest([printf('%.2f', avg(height)), count(*)::VARCHAR])
		FROM read_csv($input, delim=',', $plain, columns={'id': 'INTEGER', 'name': 'VARCHAR', 'height': 'DOUBLE'})`,
	"traffic": `SELECT phone, sum(a)::BIGINT, sum(b)::BIGINT, sum(c)::BIGINT, sum(d)::BIGINT
		FROM ` + trafficTable + ` GROUP BY phone ORDER BY phone`,
	"hostbytes": `SELECT host, sum(c + d)::BIGINT FROM ` + trafficTable + ` WHERE host IS NOT NULL GROUP BY host ORDER BY host`,
	"wordcount": `SELECT word, count(*)
		FROM (SELECT unnest(string_split(line, ' ')) AS word FROM read_csv($input, delim='\t', $plain, columns={'line': 'VARCHAR'}))
		GROUP BY word ORDER BY word`,
}

func (b *bench) duckDB(name, job string, in input) *trial {
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
	return b.local(name, "DuckDB", job, in, func(input, out string) (*exec.Cmd, error) {
		query := strings.NewReplacer(
			"$input", quote(input),
			"$plain", `auto_detect=false, header=false, quote='', escape='', new_line='\n'`,
		).Replace(queries[job])
		statement := fmt.Sprintf(`COPY (%s) TO %s (FORMAT csv, DELIMITER '\t', HEADER false)`, query, quote(out))
		return b.command(b.duckdb, "-no-init", "-bail", "-c", statement), nil
	})
}
