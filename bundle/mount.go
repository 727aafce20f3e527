package bundle

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// mount adds what one path holds. Names begin with the label, unless the path
// stands alone.
func (t *Tree) mount(ctx context.Context, name, label string, alone bool, stdin io.Reader) error {
	prefix := label
	if alone {
		prefix = ""
	}
	if name == "-" {
		if stdin == nil {
			return errors.New("standard input cannot stand here; name a path")
		}
		return t.mountStream(ctx, stdin, label, prefix)
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		dir, err := realPath(name)
		if err != nil {
			return err
		}
		if alone {
			t.dir = dir
		}
		return t.walk(ctx, dir, prefix)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	t.closers = append(t.closers, file)
	if !info.Mode().IsRegular() { // The user named a pipe, such as <(zcat log.gz).
		return t.mountStream(ctx, file, label, prefix)
	}
	isArchive, err := t.mountArchive(ctx, io.NewSectionReader(file, 0, info.Size()), label, prefix, newBudget(info.Size()))
	if isArchive {
		return err
	}
	t.Files = append(t.Files, diskFile(label, name, info))
	if !alone {
		return nil
	}
	t.single = true
	t.dir, err = realPath(filepath.Dir(name))
	return err
}

// mountStream spools what cannot be read twice.
func (t *Tree) mountStream(ctx context.Context, r io.Reader, label, prefix string) error {
	content, err := t.spool(ctx, r)
	if err != nil {
		return err
	}
	isArchive, err := t.mountArchive(ctx, content, label, prefix, newBudget(content.Size()))
	if isArchive {
		return err
	}
	t.Files = append(t.Files, sectionFile(label, content))
	return nil
}

// maxLabelParts is more than any real path has.
const maxLabelParts = 64

// labels names each path by as few of its last parts as tell it from the others.
func labels(names []string) []string {
	short := make([]string, len(names))
	for parts := 1; parts <= maxLabelParts; parts++ {
		wholeOf := map[string]string{}
		clash := false
		for i, name := range names {
			short[i] = lastParts(name, parts)
			whole := lastParts(name, maxLabelParts)
			other := wholeOf[short[i]]
			clash = clash || other != "" && other != whole
			wholeOf[short[i]] = whole
		}
		if !clash {
			break
		}
	}
	return short
}

// lastParts returns the last n parts of a path.
func lastParts(name string, n int) string {
	if name == "-" {
		return "stdin"
	}
	if abs, err := filepath.Abs(name); err == nil {
		name = abs
	}
	parts := strings.FieldsFunc(filepath.ToSlash(name), func(r rune) bool { return r == '/' })
	return path.Join(parts[max(0, len(parts)-n):]...)
}
