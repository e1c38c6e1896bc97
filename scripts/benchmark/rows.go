package main

import (
	"fmt"
	"slices"
)

// A row compares mrgo with the fastest of its peers, or with a time limit.
type row struct {
	name, title string
	ours        entry
	peers       []entry
	target      target
}

// An entry is a trial's time, less that of a baseline if there is one.
type entry struct{ trial, baseline *trial }

// A target is met when each part that is set holds.
type target struct {
	speedup    float64 // at least this many times as fast as the peer
	lessMemory bool    // than the peer
	seconds    float64 // under this time
	growth     float64 // at most this many times as slow as the peer
	peak       int64   // under this much memory
}

func (r row) trials() (trials []*trial) {
	for _, e := range append([]entry{r.ours}, r.peers...) {
		for _, t := range []*trial{e.trial, e.baseline} {
			if t != nil && !slices.Contains(trials, t) {
				trials = append(trials, t)
			}
		}
	}
	return trials
}

func versus(name, title string, ours, peer *trial, goal target) row {
	return row{name, title, entry{trial: ours}, []entry{{trial: peer}}, goal}
}

var samples = map[string]input{
	"student":      {name: "student-sample", sample: "data/writable/students.txt"},
	"traffic":      {name: "traffic-sample", sample: "data/traffic/traffic.txt", title: "the traffic sample"},
	"traffic-text": {name: "traffic-sample", sample: "data/traffic/traffic.txt"},
	"wordcount":    {name: "wordcount-sample", sample: "data/wordcount/words.txt"},
	"deptsalary":   {name: "deptsalary-sample", sample: "data/deptsalary/emp.csv"},
}

// rows returns every row, in the order of the report.
func (b *bench) rows() []row {
	var (
		students = b.generated("students", "students, 512 MiB", 512*mib, appendStudent)
		few      = b.generated("traffic-10k", "traffic, 1 GiB, 10,000 phones", gib, traffic(10_000, below))
		many     = b.generated("traffic-2m", "traffic, 1 GiB, 2 million phones", gib, traffic(2_000_000, below))
		skewed   = b.generated("traffic-skewed", "traffic, 1 GiB, skewed", gib, traffic(2_000_000, zipf))
		words    = b.generated("words", "word count, 512 MiB", 512*mib, appendWords)
		large    = b.generated("traffic-4g", "traffic, 4 GiB, 10,000 phones", 4*gib, traffic(10_000, below))

		tenthOfLarge = b.generated("traffic-4g-tenth", "", 4*gib/10, traffic(10_000, below))
		tenthOfMany  = b.generated("traffic-2m-tenth", "", gib/10, traffic(200_000, below))

		thrice, twiceInLess = target{speedup: 3}, target{speedup: 2, lessMemory: true}
	)
	hostBytes := b.runRow("hostbytes", few, target{})
	hostBytes.title = "a user's job, bytes per host, 1 GiB"
	return slices.Concat(
		[]row{
			b.runRow("student", students, thrice), b.runRow("traffic", few, thrice), b.runRow("traffic", many, twiceInLess),
			b.runRow("traffic", skewed, twiceInLess), b.runRow("wordcount", words, twiceInLess), hostBytes,
			b.pipeRow("student", students), b.pipeRow("traffic", few), b.pipeRow("traffic", many), b.pipeRow("traffic", skewed),
		},
		b.smallRows(),
		[]row{b.scaleRow(large, tenthOfLarge), b.scaleRow(many, tenthOfMany)},
		b.codecRows(),
		b.yarnRows(large, many),
	)
}

func (b *bench) runRow(job string, in input, goal target) row {
	name := "run/" + in.name
	if job == "hostbytes" {
		name = "run/" + job
	}
	return versus(name, in.title, b.mrgoRun(name+"/mrgo", job, in), b.duckDB(name+"/duckdb", job, in), goal)
}

func (b *bench) pipeRow(job string, in input) row {
	name := "pipe/" + in.name
	return versus(name, in.title, b.pipe(name+"/mrgo", job, in), b.mawk(name+"/mawk", job, in), target{speedup: 3})
}

func (b *bench) smallRows() (rows []row) {
	add := func(name, title string, t *trial) {
		t.runs = 7 * b.runs
		rows = append(rows, row{name: name, title: title, ours: entry{trial: t}, target: target{seconds: 0.020}})
	}
	for _, job := range []string{"student", "traffic"} {
		for _, stage := range []string{"mapper", "reducer"} {
			name := "small/" + job + "-" + stage
			add(name, "`"+job+"-"+stage+"`", b.stage(name+"/mrgo", job, stage))
		}
	}
	for _, job := range []string{"student", "traffic", "traffic-text", "wordcount", "deptsalary"} {
		name := "small/run-" + job
		add(name, "`mrgo run "+job+"`", b.mrgoRun(name+"/mrgo", job, samples[job]))
	}
	return rows
}

func (b *bench) scaleRow(whole, tenth input) row {
	const budget = 128 * mib
	name, flag := "scale/"+whole.name, fmt.Sprintf("--memory=%dMiB", budget/mib)
	peer := b.mrgoRun(name+"/tenth", "traffic", tenth, flag)
	peer.label = "a tenth of it"
	return versus(name, whole.title, b.mrgoRun(name+"/whole", "traffic", whole, flag), peer, target{growth: 11, peak: 2 * budget})
}
