package bundle

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/govverify/govverify/internal/decode"
)

const packedNote = "Git's objects, and any archive among the files of git or Finder, were not read."

// classify gives some of the tree's files the kind that their name and place imply.
func (t *Tree) classify(files []*File) {
	places := newLayout(t)
	for _, f := range files {
		kind := places.kindOf(f.Name)
		if f.Kind != Link || kind >= Vendored || kind == Metadata {
			f.Kind = kind
		}
		if kind == Clutter && !slices.Contains(t.Notes, packedNote) && (IsGitObject(f.Name) || decode.IsArchive(f.head())) {
			t.Notes = append(t.Notes, packedNote)
		}
	}
	t.faults = slices.DeleteFunc(t.faults, func(f Fault) bool {
		return filepath.IsLocal(f.File) && places.kindOf(f.File) >= Vendored
	})
	for _, dir := range slices.Sorted(maps.Keys(places.vendored)) {
		note := dir + "/ holds third-party code, and only files named like logs were read there."
		if places.kindOf(dir) != Vendored && !slices.Contains(t.Notes, note) {
			t.Notes = append(t.Notes, note)
		}
	}
}

// A layout knows which files and folders a tree has.
type layout struct {
	exists   map[string]bool
	passed   map[string]bool
	vendored map[string]bool // The folders of third-party code that kindOf has met.
}

func newLayout(t *Tree) layout {
	l := layout{exists: map[string]bool{}, passed: t.passed, vendored: map[string]bool{}}
	for _, f := range t.Files {
		for name := f.Name; name != "." && !l.exists[name]; name = path.Dir(name) {
			l.exists[name] = true
		}
	}
	return l
}

// kindOf looks only at the folders inside the path that the user passed.
func (l layout) kindOf(name string) Kind {
	kind := Evidence
	if isMetadata(name) {
		kind = Metadata
	}
	if l.passed[name] {
		return kind
	}
	dir := path.Dir(name)
	for ; dir != "." && !l.passed[dir]; dir = path.Dir(dir) {
		if l.isVendored(dir) && !logName.MatchString(name) {
			l.vendored[dir] = true
			kind = Vendored
		} else if kind != Vendored && l.isRunner(dir) {
			kind = Code
		}
	}
	if isClutter(strings.TrimPrefix(name, dir+"/")) {
		return Clutter
	}
	return kind
}

func (l layout) holds(dir, name string) bool { return l.exists[path.Join(dir, name)] }

// isVendored knows installed packages, and a checkout of the benchmark.
func (l layout) isVendored(dir string) bool {
	base := path.Base(dir)
	isCheckout := l.holds(dir, "scenarios") && l.holds(dir, "benchmark") && !l.holds(dir, pinName)
	return isCheckout || base == "node_modules" || base == "__pycache__" || l.holds(dir, "pyvenv.cfg")
}

// isRunner knows the folder of a lab's adapter, by the lab's files beside it.
func (l layout) isRunner(dir string) bool {
	isBeside := func(name string) bool { return l.holds(path.Dir(dir), name) }
	return path.Base(dir) == "runner" && slices.ContainsFunc([]string{pinName, environmentName, "results"}, isBeside)
}
