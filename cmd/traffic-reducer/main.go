// Command traffic-reducer is the traffic job's reducer, for a shell pipe or Hadoop Streaming.
package main

import (
	"example.com/mrgo/pkg/jobs/traffic"
	"example.com/mrgo/pkg/streaming"
)

func main() {
	streaming.Main(streaming.Reducer, traffic.Job(), streaming.Variant{Values: "text", Job: traffic.TextJob()})
}
