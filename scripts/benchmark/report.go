package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
)

// A figure is an entry's measured time.
type figure struct {
	label           string
	total, baseline float64 // medians, in seconds
	runs            int
	peak            int64
}

func (f figure) seconds() float64 { return f.total - f.baseline }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func (e entry) figure(results map[string]result) (figure, bool) {
	r, ok := results[e.trial.name]
	if !ok {
		return figure{}, false
	}
	f := figure{label: e.trial.label, total: median(r.Seconds), runs: len(r.Seconds), peak: r.Peak}
	if e.baseline != nil {
		if r, ok = results[e.baseline.name]; ok {
			f.baseline = median(r.Seconds)
		}
	}
	return f, ok
}

// A verdict is a row with its figures.
type verdict struct {
	row
	ours      figure
	peers     []figure // the fastest first
	disagrees bool
}

// judge returns a verdict for each row in which mrgo was measured. Its error names the results that differ.
func judge(rows []row, results map[string]result) (verdicts []verdict, err error) {
	first, wrong := map[string]string{}, map[string]bool{}
	for _, r := range rows {
		for _, t := range r.trials() {
			if _, ok := results[t.name]; !ok || t.answer == "" {
				continue
			}
			first[t.answer] = cmp.Or(first[t.answer], t.name)
			if other := first[t.answer]; results[other].Digest != results[t.name].Digest && !wrong[t.answer] {
				wrong[t.answer] = true
				err = errors.Join(err, fmt.Errorf("results differ: %s gave %s, and %s gave %s", other, results[other].Digest, t.name, results[t.name].Digest))
			}
		}
	}
	for _, r := range rows {
		ours, ok := r.ours.figure(results)
		if !ok {
			continue
		}
		v := verdict{row: r, ours: ours, disagrees: slices.ContainsFunc(r.trials(), func(t *trial) bool { return wrong[t.answer] })}
		for _, peer := range r.peers {
			if f, ok := peer.figure(results); ok {
				v.peers = append(v.peers, f)
			}
		}
		slices.SortFunc(v.peers, func(a, b figure) int { return cmp.Compare(a.seconds(), b.seconds()) })
		verdicts = append(verdicts, v)
	}
	return verdicts, err
}

// ratio returns the speedup over the fastest peer, or the growth if that is the
// target. There is none if noise made a time no longer than its baseline.
func (v verdict) ratio() (float64, bool) {
	if len(v.peers) == 0 || v.disagrees || min(v.ours.seconds(), v.peers[0].seconds()) <= 0 {
		return 0, false
	}
	if v.target.growth > 0 {
		return v.ours.seconds() / v.peers[0].seconds(), true
	}
	return v.peers[0].seconds() / v.ours.seconds(), true
}

func (v verdict) outcome() string {
	t := v.target
	ratio, ok := v.ratio()
	switch {
	case v.disagrees:
		return "**results differ**"
	case t == target{}:
		return ""
	case !ok && len(v.row.peers) > 0:
		return "not judged"
	case ratio < t.speedup, t.growth > 0 && ratio > t.growth, t.seconds > 0 && v.ours.seconds() >= t.seconds:
		return "**missed**"
	case t.lessMemory && v.ours.peak >= v.peers[0].peak, t.peak > 0 && v.ours.peak >= t.peak:
		return "**missed** (memory)"
	default:
		return "met"
	}
}

func (t target) String() string {
	switch {
	case t.lessMemory:
		return fmt.Sprintf("%g×, less memory", t.speedup)
	case t.speedup > 0:
		return fmt.Sprintf("%g×", t.speedup)
	case t.growth > 0:
		return fmt.Sprintf("at most %g×, under %s", t.growth, memory(t.peak))
	case t.seconds > 0:
		return fmt.Sprintf("under %g ms", t.seconds*1e3)
	default:
		return ""
	}
}

// A section is a table of the report: the rows whose names start with its prefix.
type section struct {
	prefix, title, ours string
	showsMemory         bool
}

var sections = []section{
	{"run/", "`mrgo run` against DuckDB", "mrgo", true},
	{"pipe/", "The pipe against mawk", "mrgo", true},
	{"small/", "Small samples", "mrgo", false},
	{"scale/", "Ten times the input, with `--memory 128MiB`", "mrgo", true},
	{"codec/", "Codecs against Hadoop's classes, per value", "mrgo", false},
	{"yarn/defaults/", "YARN, against plain Java, each at its defaults", "mrgo", false},
	{"yarn/matched/", "YARN, against Java with mrgo's settings, each less its time on one row", "mrgo", false},
	{"yarn/settings/", "YARN, what mrgo's settings alone give plain Java", "With the settings", false},
}

func (s section) of(verdicts []verdict) []verdict {
	return slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return !strings.HasPrefix(v.name, s.prefix) })
}

func writeReport(w io.Writer, verdicts []verdict, scale float64) {
	fmt.Fprintf(w, "Medians of wall time, with the number of runs. %s/%s, %d cores, %s.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	if scale != 1 {
		fmt.Fprintf(w, "**The inputs are %g times the sizes named.**\n", scale)
	}
	for _, s := range sections {
		var table [][]string
		for _, v := range s.of(verdicts) {
			table = append(table, s.cells(v))
		}
		if table != nil {
			fmt.Fprintf(w, "\n### %s\n\n", s.title)
			writeTable(w, []string{"Case", s.ours, "Against", "Ratio", "Peak memory", "Target", "Outcome"}, table)
		}
	}
}

func (s section) cells(v verdict) []string {
	var ratio, peaks string
	var peers []string
	for _, peer := range v.peers {
		peers = append(peers, peer.label+": "+peer.String())
	}
	if r, ok := v.ratio(); ok {
		ratio = v.formatRatio(r)
	}
	if s.showsMemory {
		if peaks = memory(v.ours.peak); len(v.peers) > 0 && peaks != "" {
			peaks += " against " + memory(v.peers[0].peak)
		}
	}
	return []string{v.title, v.ours.String(), strings.Join(peers, "<br>"), ratio, peaks, v.target.String(), v.outcome()}
}

// formatRatio rounds against mrgo, so that a miss never prints as its target.
func (v verdict) formatRatio(ratio float64) string {
	if v.target.growth > 0 {
		return fmt.Sprintf("%.1f×", math.Ceil(ratio*10)/10)
	}
	return fmt.Sprintf("%.1f×", math.Floor(ratio*10)/10)
}

func (f figure) String() string {
	text := duration(f.seconds())
	if f.baseline > 0 {
		text = fmt.Sprintf("%s − %s = %s", duration(f.total), duration(f.baseline), text)
	}
	if f.total < 1e-6 { // a codec's program takes its own median
		return text
	}
	return fmt.Sprintf("%s (%d)", text, f.runs)
}

// writeTable leaves out the columns that are empty.
func writeTable(w io.Writer, head []string, table [][]string) {
	rule := slices.Repeat([]string{"---"}, len(head))
	for _, cells := range slices.Concat([][]string{head, rule}, table) {
		for i, cell := range cells {
			if slices.ContainsFunc(table, func(cells []string) bool { return cells[i] != "" }) {
				fmt.Fprintf(w, "| %s ", cell)
			}
		}
		fmt.Fprintln(w, "|")
	}
}

func duration(seconds float64) string {
	switch size := math.Abs(seconds); {
	case size < 1e-6:
		return fmt.Sprintf("%.1f ns", seconds*1e9)
	case size < 0.1:
		return fmt.Sprintf("%.1f ms", seconds*1e3)
	case size < 10:
		return fmt.Sprintf("%.2f s", seconds)
	default:
		return fmt.Sprintf("%.1f s", seconds)
	}
}

func memory(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("%d MiB", (bytes+mib-1)/mib)
}
