// Package wordcount is the job that counts words.
package wordcount

import (
	"example.com/mrgo/pkg/mr"
	"example.com/mrgo/pkg/rows"
	"example.com/mrgo/pkg/writable"
)

// Job returns the wordcount job.
func Job() *mr.Job {
	job := mr.Sum("wordcount", mr.Lines(mapLine))
	job.Summary = "How often each word occurs; words are split at ASCII white space."
	return job
}

func mapLine(line []byte, out *mr.Emitter[writable.Text, writable.Long]) error {
	for word := range rows.Words(line) {
		out.Emit(word, 1)
	}
	return nil
}
