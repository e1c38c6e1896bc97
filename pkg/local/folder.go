package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/mrgo/internal/atomicdir"
	"example.com/mrgo/internal/engine"
)

// folder is an output folder in the making. Nothing is on disk before the first result.
type folder struct {
	engine *engine.Engine
	path   string
	stage  string // "m" or "r", as in Hadoop's file names
	count  int

	dir   *atomicdir.Dir
	files []*os.File
	parts []*engine.Part
}

func writeFolder(ctx context.Context, e *engine.Engine, config Config, mapOnly bool, produce func(engine.Deliver) error) error {
	// Try the place now, so that a long job does not fail at its end.
	trial, err := atomicdir.Create(config.OutputDir)
	if err != nil {
		return err
	}
	trial.Discard()
	f := &folder{engine: e, path: config.OutputDir, stage: "r", count: max(config.Reducers, 1)}
	if mapOnly {
		f.stage = "m"
	}
	defer f.discard()
	if err = cmp.Or(produce(f.deliver), context.Cause(ctx)); err != nil {
		return err
	}
	return f.explain(f.commit())
}

func (f *folder) explain(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", filepath.Join(f.path, filepath.Base(pathErr.Path)), pathErr.Err)
	}
	return err
}

func (f *folder) create() (err error) {
	if f.dir != nil {
		return nil
	}
	if f.dir, err = atomicdir.Create(f.path); err != nil {
		return err
	}
	for i := range f.count {
		file, err := os.Create(filepath.Join(f.dir.Path(), fmt.Sprintf("part-%s-%05d", f.stage, i)))
		if err != nil {
			return err
		}
		f.files = append(f.files, file)
		part, err := f.engine.NewPart(file)
		if err != nil {
			return err
		}
		f.parts = append(f.parts, part)
	}
	return nil
}

func (f *folder) deliver(partition int, results []byte) error {
	err := f.create()
	if err == nil {
		err = f.parts[partition].Deliver(partition, results)
	}
	return f.explain(err)
}

func (f *folder) commit() error {
	if err := f.create(); err != nil {
		return err
	}
	for i, part := range f.parts {
		if err := cmp.Or(part.Close(), f.files[i].Close()); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(f.dir.Path(), "_SUCCESS"), nil, 0o666); err != nil {
		return err
	}
	return f.dir.Commit()
}

func (f *folder) discard() {
	for _, file := range f.files {
		_ = file.Close()
	}
	if f.dir != nil {
		f.dir.Discard()
	}
}
