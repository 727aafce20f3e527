package bundle

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The names that have a meaning in a bundle.
const (
	sumsName        = "SHA256SUMS"
	signatureName   = sumsName + ".sig"
	manifestName    = "govverify-manifest.json"
	pinName         = "agentgovbench.commit"
	scenariosName   = "scenario-files.txt"
	environmentName = "environment.txt"
)

func (t *Tree) walk(ctx context.Context, root, prefix string) error {
	return filepath.WalkDir(root, func(at string, entry fs.DirEntry, err error) error {
		relative, _ := filepath.Rel(root, at) // both are absolute
		name := path.Join(prefix, filepath.ToSlash(relative))
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case err != nil && at == root:
			return err
		case err != nil:
			t.unreadable(name, "%v", withoutPath(err))
		case info.Mode().IsRegular():
			t.Files = append(t.Files, diskFile(name, at, info))
		case info.Mode()&fs.ModeSymlink != 0:
			t.addLink(root, at, name, prefix)
		case !info.IsDir():
			t.unreadable(name, "it is a pipe, a socket or a device, and was not opened")
		}
		return ctx.Err()
	})
}

func (t *Tree) addLink(root, at, name, prefix string) {
	target, err := filepath.EvalSymlinks(at)
	if err != nil {
		t.unreadable(name, "it is a link that leads nowhere")
		return
	}
	relative, err := filepath.Rel(root, target)
	if err != nil || !filepath.IsLocal(relative) {
		t.unreadable(name, "it is a link that leaves the bundle, and was not followed")
		return
	}
	// What a link inside the bundle leads to is listed under its own name too.
	if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() {
		f := diskFile(name, target, info)
		f.Kind, f.target = Link, path.Join(prefix, filepath.ToSlash(relative))
		t.Files = append(t.Files, f)
	}
}

// classify gives each file the kind that its name and place imply.
func (t *Tree) classify() {
	exists := map[string]bool{}
	for _, f := range t.Files {
		for name := f.Name; name != "." && !exists[name]; name = path.Dir(name) {
			exists[name] = true
		}
	}
	holds := func(dir, name string) bool { return exists[path.Join(dir, name)] }
	aside := map[string]bool{}
	kindOf := func(name string) Kind {
		kind := Evidence
		if isMetadata(name) {
			kind = Metadata
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			base, parent := path.Base(dir), path.Dir(dir)
			switch {
			case base == "node_modules" || base == "__pycache__" || holds(dir, "pyvenv.cfg"),
				holds(dir, "scenarios") && holds(dir, "benchmark") && !holds(dir, pinName):
				aside[dir] = true
				kind = Vendored
			case base == "runner" && kind != Vendored && (parent == "." || holds(parent, pinName) || holds(parent, "results")):
				kind = Code
			}
		}
		if isClutter(name) {
			return Clutter
		}
		return kind
	}
	for _, f := range t.Files {
		if kind := kindOf(f.Name); f.Kind != Link || kind >= Vendored || kind == Metadata {
			f.Kind = kind
		}
	}
	t.faults = slices.DeleteFunc(t.faults, func(f Fault) bool { return filepath.IsLocal(f.File) && kindOf(f.File) >= Vendored })
	for _, dir := range slices.Sorted(maps.Keys(aside)) {
		if kindOf(dir) != Vendored {
			t.Notes = append(t.Notes, fmt.Sprintf("%s/ holds third-party code and was not searched for evidence.", dir))
		}
	}
}

func isClutter(name string) bool {
	base := path.Base(name)
	return base == ".DS_Store" || strings.HasPrefix(base, "._") ||
		strings.Contains("/"+name, "/__MACOSX/") || strings.Contains("/"+name, "/.git/")
}

func isMetadata(name string) bool {
	return isSums(name) || slices.ContainsFunc([]string{signatureName, manifestName, pinName, scenariosName, environmentName},
		func(want string) bool { return isNamed(name, want) })
}

func isSums(name string) bool {
	return isNamed(name, sumsName) || isNamed(name, "sha256sum") || isNamed(name, "checksums.sha256")
}

// isNamed allows for another letter case, and for the .txt that Notepad adds.
func isNamed(name, want string) bool {
	base := path.Base(name)
	return strings.EqualFold(base, want) || strings.EqualFold(base, want+".txt")
}

func (t *Tree) metadata(want string) (found []*File) {
	for _, f := range t.Files {
		if f.Kind == Metadata && isNamed(f.Name, want) {
			found = append(found, f)
		}
	}
	return found
}

// adoptLab adds what belongs to a bundle and lies beside or above the path given.
func (t *Tree) adoptLab() {
	if t.single {
		for _, name := range []string{sumsName, signatureName, manifestName, environmentName} {
			t.adopt(name, Metadata)
		}
	}
	for _, name := range []string{pinName, scenariosName} {
		for _, above := range []string{"", "../", "../../"} {
			if len(t.metadata(name)) == 0 {
				t.adopt(above+name, Metadata)
			}
		}
	}
}

// adopt adds a regular file, named from the tree's folder, that no link leads to.
func (t *Tree) adopt(name string, kind Kind) *File {
	if t.dir == "" {
		return nil
	}
	at := filepath.Join(t.dir, filepath.FromSlash(name))
	resolved, err := filepath.EvalSymlinks(at)
	info, statErr := os.Lstat(at)
	if err != nil || statErr != nil || resolved != at || !info.Mode().IsRegular() {
		return nil
	}
	f := diskFile(name, at, info)
	f.Kind = kind
	t.Files = append(t.Files, f)
	return f
}
