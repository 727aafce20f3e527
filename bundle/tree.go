// Package bundle presents a folder, an archive or a handful of paths as one
// list of files, and checks and writes what guards them: checksums, the commit
// pin, the manifest and its signature.
//
// A bundle is data. Nothing in it is run, nothing is written beside it except
// by Seal, and a path or link that leaves it is reported and never opened. The
// one exception is the lab's own files above a results folder:
// agentgovbench.commit, scenario-files.txt and, where a checksum names them,
// the files under runner/.
//
// Most programs want package verify, which judges what this package reads.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Tree is a list of files, in order of their names.
type Tree struct {
	Files []*File
	Notes []string // what was left aside

	dir     string  // the folder that names are relative to, if there is one
	single  bool    // one file was named, so its neighbours' checksums do not matter
	faults  []Fault // met while listing
	closers []io.Closer
}

// Open lists some folders, archives or files as one tree, with the lab's files
// that belong to them. The path "-" stands for stdin. With more than one path,
// each file's name begins with that of its path. The caller closes the tree.
func Open(ctx context.Context, names []string, stdin io.Reader) (*Tree, error) {
	t := new(Tree)
	for i, label := range labels(names) {
		if err := t.mount(ctx, names[i], label, len(names) == 1, stdin); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", names[i], withoutPath(err)), t.Close())
		}
	}
	t.classify()
	t.adoptLab()
	t.sort()
	return t, nil
}

// Include returns the file of the tree that a name or path means, and adds it
// if it lies elsewhere.
func (t *Tree) Include(ctx context.Context, name string, stdin io.Reader) (*File, error) {
	info, err := os.Stat(name)
	for _, f := range t.Files {
		if err == nil && f.isSameAs(info) || err != nil && f.Name == filepath.ToSlash(name) {
			return f, nil
		}
	}
	label := labels([]string{name})[0]
	for t.find(label) != nil {
		label = "extra/" + label
	}
	count := len(t.Files)
	if err := t.mount(ctx, name, label, false, stdin); err != nil {
		return nil, fmt.Errorf("%s: %w", name, withoutPath(err))
	}
	t.sort()
	if f := t.find(label); f != nil && len(t.Files) == count+1 {
		return f, nil
	}
	return nil, fmt.Errorf("%s: name one file, not a folder or an archive", name)
}

// Close releases the archives and the scratch files behind the tree.
func (t *Tree) Close() error {
	var errs []error
	for _, c := range t.closers {
		errs = append(errs, c.Close())
	}
	t.closers = nil
	return errors.Join(errs...)
}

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
	if !info.Mode().IsRegular() { // a pipe that the user named, such as <(zcat log.gz)
		return t.mountStream(ctx, file, label, prefix)
	}
	if isArchive, err := t.mountArchive(ctx, io.NewSectionReader(file, 0, info.Size()), label, prefix); isArchive {
		return err
	}
	t.Files = append(t.Files, diskFile(label, name, info))
	if alone {
		t.single = true
		t.dir, err = realPath(filepath.Dir(name))
	}
	return err
}

// mountStream spools what cannot be read twice.
func (t *Tree) mountStream(ctx context.Context, r io.Reader, label, prefix string) error {
	spool, err := NewScratch()
	if err != nil {
		return err
	}
	t.closers = append(t.closers, spool)
	content, err := spool.keep(ctx, r)
	if err != nil {
		return err
	}
	if isArchive, err := t.mountArchive(ctx, content, label, prefix); isArchive {
		return err
	}
	t.Files = append(t.Files, sectionFile(label, content))
	return nil
}

// labels names each path by as few of its last parts as tell it from the others.
func labels(names []string) []string {
	tail := func(name string, n int) string {
		if name == "-" {
			return "stdin"
		}
		if abs, err := filepath.Abs(name); err == nil {
			name = abs
		}
		parts := strings.FieldsFunc(filepath.ToSlash(name), func(r rune) bool { return r == '/' })
		return path.Join(parts[max(0, len(parts)-n):]...)
	}
	const most = 64
	out := make([]string, len(names))
	for n := 1; n <= most; n++ {
		owner, clash := map[string]string{}, false
		for i, name := range names {
			out[i] = tail(name, n)
			whole := tail(name, most)
			clash = clash || owner[out[i]] != "" && owner[out[i]] != whole
			owner[out[i]] = whole
		}
		if !clash {
			break
		}
	}
	return out
}

// sort orders the files, and drops one that was named twice: reading a fixture
// log again would turn every call into a replay.
func (t *Tree) sort() {
	slices.SortStableFunc(t.Files, byName)
	t.Files = slices.CompactFunc(t.Files, func(a, b *File) bool { return a.Name == b.Name })
	seen := map[string]bool{}
	for _, f := range t.Files {
		if f.Kind == Evidence && f.path != "" {
			if seen[f.path] {
				f.Kind = Link
			}
			seen[f.path] = true
		}
	}
}

func byName(a, b *File) int { return strings.Compare(a.Name, b.Name) }

func (t *Tree) find(name string) *File {
	if i, ok := slices.BinarySearchFunc(t.Files, name, func(f *File, name string) int { return strings.Compare(f.Name, name) }); ok {
		return t.Files[i]
	}
	return nil
}

func (t *Tree) unreadable(name, format string, args ...any) {
	t.faults = append(t.faults, Fault{Kind: Unreadable, File: name, Detail: fmt.Sprintf(format, args...)})
}

func realPath(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// withoutPath keeps this machine's paths out of reports.
func withoutPath(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // A wrapped one has been given its context.
		return pathErr.Err
	}
	return err
}
