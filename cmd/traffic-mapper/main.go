// Command traffic-mapper is the traffic job's mapper, for a shell pipe or Hadoop Streaming.
package main

import (
	"example.com/mrgo/pkg/jobs/traffic"
	"example.com/mrgo/pkg/streaming"
)

func main() {
	streaming.Main(streaming.Mapper, traffic.Job(), streaming.Variant{Values: "text", Job: traffic.TextJob()})
}
