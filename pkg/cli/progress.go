package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"example.com/mrgo/pkg/cluster"
	"example.com/mrgo/pkg/local"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// A byteBar ignores errors: a terminal that cannot be drawn on should not fail a job.
type byteBar struct{ bar *progressbar.ProgressBar }

// newByteBar draws on stderr. Size is -1 if it is unknown.
func newByteBar(label string, size int64) cluster.Meter {
	return byteBar{progressbar.NewOptions64(size, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(label),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())}
}

func (b byteBar) Add(bytes int64) { _ = b.bar.Add64(bytes) }
func (b byteBar) Done()           { _ = b.bar.Finish() }

// showProgress draws a bar on a terminal until hide is called, or the results start.
func showProgress(config *local.Config) (hide func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	var total int64
	for _, file := range config.Inputs {
		if total += file.Size; file.Size < 0 {
			total = -1
			break
		}
	}
	bar := newByteBar("reading", total)
	hide = sync.OnceFunc(bar.Done)
	config.Progress = func(bytes int) { bar.Add(int64(bytes)) }
	config.Stdout = afterHiding{config.Stdout, hide}
	return hide
}

type afterHiding struct {
	out  io.Writer
	hide func()
}

func (w afterHiding) Write(p []byte) (int, error) {
	w.hide()
	return w.out.Write(p)
}
