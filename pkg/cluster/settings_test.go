package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/mrgo/internal/hdfsio"
)

func TestTune(t *testing.T) {
	const quick, unset = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ", ""
	for name, c := range map[string]struct {
		plan
		cluster      capacity
		site, user   hdfsio.Conf
		budget, gets int64
		want         hdfsio.Conf
	}{
		"uber tasks fit their master": {
			plan: plan{1, 2, true}, cluster: laptop, gets: 512,
			want: hdfsio.Conf{
				masterRole.memory: "1536", mapRole.memory: "1536", reduceRole.memory: "1536",
				masterRole.cores: "2", mapRole.cores: "2", masterRole.options: quick + "-Xmx640m",
			},
		},
		"a container grows by the Go task, beside the site's heap": {
			plan: plan{10, 4, false}, cluster: company, gets: 1024,
			site: hdfsio.Conf{mapRole.memory: "2048", mapRole.options: "-Xmx1g -Xmx1638m"},
			want: hdfsio.Conf{mapRole.memory: "3174", mapRole.cores: "4", mapRole.options: quick + "-Xmx1g -Xmx1638m"},
		},
		"a task fits beside its master": {
			plan: plan{2, 4, false}, cluster: capacity{nodes: 1, cores: 8, memoryMB: 3072}, gets: 307,
			want: hdfsio.Conf{mapRole.memory: "1024"},
		},
		"the user's container stays": {
			plan: plan{2, 4, false}, cluster: company, gets: 288, user: hdfsio.Conf{mapRole.memory: "1000"},
			want: hdfsio.Conf{mapRole.memory: "1000", mapRole.options: quick + "-Xmx384m"},
		},
		"the user's budget gets room": {
			plan: plan{2, 1, false}, cluster: company, budget: 2048, gets: 2048,
			want: hdfsio.Conf{mapRole.memory: "3200", reduceRole.memory: "3200"},
		},
		"one collector only": {
			plan: plan{2, 1, false}, cluster: company, gets: 256,
			site: hdfsio.Conf{"mapred.child.java.opts": "-Xmx200m -XX:+UseG1GC"}, user: hdfsio.Conf{reduceRole.options: "-XX:+UseZGC"},
			want: hdfsio.Conf{
				mapRole.options:    "-XX:TieredStopAtLevel=1 -Xmx200m -XX:+UseG1GC",
				reduceRole.options: "-XX:TieredStopAtLevel=1 -Xmx448m -XX:+UseZGC",
			},
		},
		"the site's heartbeat stays": {
			plan: plan{2, 1, false}, cluster: company, gets: 256,
			site: hdfsio.Conf{"yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": "3000"},
			want: hdfsio.Conf{"yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": unset},
		},
		"a large job's master is left alone": {
			plan: plan{1200, 1, false}, cluster: company, gets: 256,
			want: hdfsio.Conf{"yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": unset, masterRole.options: unset},
		},
	} {
		tuner := tuner{conf: withYARN(c.site, c.user), user: c.user, cluster: c.cluster, chosen: hdfsio.Conf{}}
		budget, _ := tuner.tune(demand{work: gib, reducers: 1}, c.plan, c.budget)
		assert.Equal(t, c.gets, budget, name)
		for key, want := range c.want {
			assert.Equal(t, want, tuner.settings()[key], "%s: %s", name, key)
		}
	}
}
