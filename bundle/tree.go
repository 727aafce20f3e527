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
	"path/filepath"
	"slices"
	"strings"

	"github.com/govverify/govverify/internal/scratch"
)

// A Tree is a list of files, in order of their names.
type Tree struct {
	Files []*File
	Notes []string // What was left aside, in sentences.

	dir     string  // The folder that names are relative to, if there is one.
	single  bool    // One file was named, so its neighbours' checksums do not matter.
	faults  []Fault // What went wrong while the files were listed.
	closers []io.Closer

	passed  map[string]bool // The names of the paths that the user gave, if there are several.
	scratch scratch.File    // What cannot be read in place is copied here.
}

// Open lists some folders, archives or files as one tree, with the lab's files
// that belong to them. The path "-" stands for stdin. With more than one path,
// each file's name begins with that of its path. An archive among the files is
// listed with its members, as a folder would be. The caller closes the tree.
func Open(ctx context.Context, names []string, stdin io.Reader) (*Tree, error) {
	t := &Tree{passed: map[string]bool{}}
	for i, label := range labels(names) {
		t.passed[label] = len(names) > 1
		if err := t.mount(ctx, names[i], label, len(names) == 1, stdin); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", names[i], withoutPath(err)), t.Close())
		}
	}
	t.classify(t.Files)
	t.adoptLab()
	t.sort()
	if err := t.unpackArchives(ctx); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// OpenFile lists one regular file as it is, even if it is an archive, with the
// lab's files that belong to it. The caller closes the tree.
func OpenFile(name string) (*Tree, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	t := &Tree{single: true, Files: []*File{diskFile(filepath.Base(name), name, info)}}
	t.dir, err = realPath(filepath.Dir(name))
	if err != nil {
		return nil, err
	}
	t.classify(t.Files)
	t.adoptLab()
	t.sort()
	return t, nil
}

// checkUnchanged fails if a file was truncated, replaced or rewritten while it
// was being read. What was read of it is then no true part of any version of
// it, and the calls that it lacks would look like bypasses.
func (t *Tree) checkUnchanged() error {
	for _, f := range t.Files {
		if f.hasChanged && f.Kind != Clutter {
			return fmt.Errorf("%s: %w, as a log does when it is rotated; audit a copy", f.Name, errChanged)
		}
	}
	return nil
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
	f := t.find(label)
	if f != nil && len(t.Files) == count+1 {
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
	return errors.Join(append(errs, t.scratch.Close())...)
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

// find returns the file of that name, or nil. The tree must be sorted.
func (t *Tree) find(name string) *File {
	i, ok := slices.BinarySearchFunc(t.Files, &File{Name: name}, byName)
	if !ok {
		return nil
	}
	return t.Files[i]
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
