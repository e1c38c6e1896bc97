package main

import (
	"bytes"
	"encoding/xml"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTrafficRowsAreShapedLikeTheLog(t *testing.T) {
	in := input{size: mib, appendRow: traffic(100, below)}
	var log, again bytes.Buffer
	require.NoError(t, in.generate(&log))
	require.NoError(t, in.generate(&again))
	assert.True(t, bytes.Equal(log.Bytes(), again.Bytes()))

	phones, count := map[string]bool{}, 0
	for line := range strings.Lines(log.String()) {
		fields := strings.Split(line, "\t")
		require.Len(t, fields, 11)
		require.Len(t, fields[1], 11)
		phones[fields[1]], count = true, count+1
	}
	assert.Len(t, phones, 100)
	assert.InDelta(t, 100, log.Len()/count, 10)
}

func TestZipfFallsWithRank(t *testing.T) {
	counts, random := make([]float64, 1000), rand.NewPCG(1, 1)
	for range 500_000 {
		counts[zipf(1000, random)]++
	}
	assert.InEpsilon(t, 10, counts[9]/counts[99], 0.15)
}

func TestDigestTellsResultsApart(t *testing.T) {
	of := func(text string, anyOrder bool) string {
		d, err := digest(strings.NewReader(text), anyOrder)
		require.NoError(t, err)
		return d
	}
	assert.Equal(t, of("a\t1\nb\t2\n", false), of("a\t1\t\nb\t2\t\n", false))
	assert.NotEqual(t, of("a\t1\nb\t2\n", false), of("b\t2\na\t1\n", false))
	assert.Equal(t, of("a\t1\nb\t2\n", true), of("b\t2\na\t1\n", true))
	assert.NotEqual(t, of("a\t1\nb\t2\n", true), of("a\t2\nb\t1\n", true))
}

func TestReportJudgesAgainstTheFastestPeer(t *testing.T) {
	named := func(name, answer string) *trial { return &trial{name: name, label: name, answer: answer} }
	base := named("base", "one row")
	rows := []row{{"yarn/matched/x", "case", entry{named("ours", "x"), base},
		[]entry{{named("slow", "x"), base}, {named("fast", "x"), base}, {named("unmeasured", "x"), base}}, target{speedup: 3}}}
	results := map[string]result{
		"base": {Seconds: []float64{5}}, "ours": {Seconds: []float64{7, 100, 6}},
		"slow": {Seconds: []float64{25}}, "fast": {Seconds: []float64{10.99}},
	}
	report := func() (string, error) {
		var out strings.Builder
		verdicts, err := judge(rows, results)
		writeReport(&out, verdicts, 1)
		assert.NoError(t, xml.Unmarshal(chart(verdicts), new(struct{})))
		return out.String(), err
	}
	text, err := report()
	require.NoError(t, err)
	assert.Contains(t, text, "| case | 7.00 s − 5.00 s = 2.00 s (3) | fast: ")
	assert.Contains(t, text, "| 2.9× | 3× | **missed** |")

	results["slow"] = result{Seconds: []float64{25}, Digest: "other"}
	text, err = report()
	assert.ErrorContains(t, err, "results differ")
	assert.NotContains(t, text, "2.9×")
}

func TestJavaGetsMrgosSettingsAndAFullJVM(t *testing.T) {
	settings, err := forJava(`hadoop jar s.jar -D mapreduce.job.maps=2 -D stream.map.output=rawbytes -D 'mapreduce.job.name=mrgo traffic' \
		-D mapreduce.job.ubertask.enable=true -D yarn.app.mapreduce.am.resource.mb=2000 \
		-D 'yarn.app.mapreduce.am.command-opts=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx384m' -input x`, 200_000_000)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"mapreduce.client.progressmonitor.pollinterval=100",
		"mapreduce.input.fileinputformat.split.maxsize=100000001", "mapreduce.input.fileinputformat.split.minsize=100000001",
		"mapreduce.job.maps=2", "mapreduce.job.ubertask.enable=true", "mapreduce.job.ubertask.maxbytes=200000001",
		"yarn.app.mapreduce.am.command-opts=-XX:+UseSerialGC -Xmx1600m", "yarn.app.mapreduce.am.resource.mb=2000",
	}, settings)
}
