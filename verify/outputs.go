package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/config"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// CheckOutputs fails if writing one of the output files would destroy evidence:
// one of the inputs, a file in an input folder other than an earlier report, a
// file that a checksum file lists, or a result or a log anywhere. Files
// are compared by identity, so that a link or another spelling changes nothing.
func CheckOutputs(ctx context.Context, outputs, inputs []string) error {
	for _, name := range outputs {
		info, err := os.Stat(name)
		if err != nil || !info.Mode().IsRegular() {
			continue // There is nothing to lose, and writing will say what else is wrong.
		}
		reason, err := whyKept(ctx, name, info, inputs)
		if err != nil {
			return fmt.Errorf("cannot tell whether %s is evidence: %w", name, err)
		}
		if reason != "" {
			return fmt.Errorf("%s is part of the evidence, and was not overwritten: %s", name, reason)
		}
	}
	return nil
}

// CheckAppend fails if adding lines to a file would spoil it, as it would a result, a
// report or a checksum list. It reads only the file's beginning, so a hook can afford it.
func CheckAppend(name string) error {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil // There is nothing to spoil, and writing will say what else is wrong.
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, read.HeadSize))
	if err != nil {
		return err
	}
	if read.IsNoLog(name, head) {
		return fmt.Errorf("%s is no log, and nothing was added to it; give --log a file of its own", name)
	}
	return nil
}

// whyKept says why a file must stay, or nothing if it may go.
func whyKept(ctx context.Context, name string, info fs.FileInfo, inputs []string) (string, error) {
	if slices.ContainsFunc(inputs, func(input string) bool { return isSameFile(input, info) }) {
		return "this command reads it", nil
	}
	isListed, err := bundle.IsListed(name)
	if err != nil {
		return "", err
	}
	item, err := identify(ctx, name)
	switch {
	case err != nil:
		return "", err
	case isListed:
		return "a checksum lists it", nil
	case item.Kind == read.Report || info.Size() == 0:
		return "", nil
	case item.Kind == read.Result:
		return "it is a result of the benchmark", nil
	case item.Kind == read.Metadata:
		return "it describes a run", nil
	case item.HasRecords():
		return "it is a log", nil
	}
	for _, input := range inputs {
		if folderHolds(ctx, input, info) {
			return "it lies in " + input, nil
		}
	}
	return "", nil
}

// identify says what an audit would take a file for.
func identify(ctx context.Context, name string) (item *read.Item, err error) {
	name, err = filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	tree, err := bundle.OpenFile(name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, tree.Close()) }()
	file, err := tree.Include(ctx, name, nil)
	if err != nil {
		return nil, err
	}
	const labelMemory = 1 << 20
	items, err := read.Read(ctx, []*bundle.File{file}, read.Options{
		Workers:  1,
		Labels:   record.NewLabels(labelMemory, source.Producers(), new(config.Config).IsServiceAccount),
		Mappings: func(*bundle.File) []*source.Description { return nil },
		NewSink:  func() read.Sink { return read.Sink{Emit: func(*model.Record, []byte) {}} },
		Wants: func(_ int, chunk *frame.Chunk) bool {
			const enoughLines = 1000
			first, _ := chunk.Lines()
			return first <= enoughLines
		},
	})
	if err != nil {
		return nil, err
	}
	return items[0], nil
}

func isSameFile(name string, info fs.FileInfo) bool {
	other, err := os.Stat(name)
	return err == nil && os.SameFile(other, info)
}

// folderHolds reports whether a file lies in a folder, under any name. What
// cannot be listed there is not read as evidence either.
func folderHolds(ctx context.Context, dir string, info fs.FileInfo) bool {
	holds := false
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		holds = err == nil && entry.Type().IsRegular() && isSameFile(filepath.Join(dir, name), info)
		if holds {
			return fs.SkipAll
		}
		return ctx.Err()
	})
	return holds
}
