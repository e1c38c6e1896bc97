package command

import (
	"os"
	"runtime/debug"
	"runtime/metrics"

	"example.com/mrgo/pkg/mr"
)

// LimitMemory returns the job with a Setup that also tells the garbage collector the
// budget, beside what the job's own Setup keeps. A GOMEMLIMIT of the user's wins.
func LimitMemory(job *mr.Job) *mr.Job {
	const buffers = 24 << 20
	limited := *job
	limited.Setup = func(env mr.Env) error {
		if job.Setup != nil {
			if err := job.Setup(env); err != nil {
				return err
			}
		}
		if os.Getenv("GOMEMLIMIT") == "" {
			heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
			metrics.Read(heap)
			debug.SetMemoryLimit(env.Options().Memory + buffers + 2*int64(heap[0].Value.Uint64()))
		}
		return nil
	}
	return &limited
}
