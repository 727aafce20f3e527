package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// A Checkout is the state of the benchmark's git work tree.
type Checkout struct {
	Commit string `json:"commit"`
	// Changed lists the tracked files that differ from the commit, and the
	// untracked ones that the benchmark would load as scenarios or fixtures.
	Changed []string `json:"changed"`
}

// ReadCheckout compares a work tree with its HEAD. It reads git's objects itself
// and never runs git, whose configuration could name a program to run; nor does
// it trust the index, which can be told to overlook a change. A folder without
// .git gives nil.
func ReadCheckout(dir string) (*Checkout, error) {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	checkout, err := readCheckout(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: cannot read the commit that is checked out: %w", dir, err)
	}
	return checkout, nil
}

// scenarioFiles are the patterns of what the benchmark loads.
var scenarioFiles = []string{"scenarios/*/*.yaml", "fixtures/*.yaml"}

func readCheckout(dir string) (*Checkout, error) {
	repo, err := openRepository(dir)
	if err != nil {
		return nil, err
	}
	head, err := repo.head()
	if err != nil {
		return nil, err
	}
	tracked, err := trackedFiles(repo, head)
	if err != nil {
		return nil, err
	}
	checkout := &Checkout{Commit: head.String(), Changed: []string{}}
	sparse := repo.sparseSet()
	for _, name := range slices.Sorted(maps.Keys(tracked)) {
		switch {
		case isUnchanged(dir, name, tracked[name]):
		case !isLeftOut(sparse, dir, name):
			checkout.Changed = append(checkout.Changed, name)
		case isScenarioFile(name):
			// A result that lacked this scenario too would seem whole.
			return nil, fmt.Errorf("the sparse checkout lacks %s; run git sparse-checkout add scenarios fixtures", name)
		}
	}
	for _, pattern := range scenarioFiles {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // The pattern is well formed.
		for _, name := range names {
			_, isTracked := tracked[name]
			if !isTracked && !isClutter(name) {
				checkout.Changed = append(checkout.Changed, name)
			}
		}
	}
	slices.Sort(checkout.Changed)
	return checkout, nil
}

// maxTrackedEntries is far more files and folders than the benchmark has.
const maxTrackedEntries = 1_000_000

// trackedFiles returns the files of a commit, by their paths.
func trackedFiles(repo *repository, head plumbing.Hash) (map[string]object.TreeEntry, error) {
	var objects objectStore
	defer objects.close()
	if err := objects.add(filepath.Join(repo.commonDir, "objects"), 0); err != nil {
		return nil, err
	}
	var commit object.Commit
	if err := objects.read(head, commit.Decode); err != nil {
		return nil, err
	}
	files := map[string]object.TreeEntry{}
	folders := []object.TreeEntry{{Hash: commit.TreeHash}}
	for i := 0; i < len(folders); i++ {
		var tree object.Tree
		if err := objects.read(folders[i].Hash, tree.Decode); err != nil {
			return nil, err
		}
		for _, entry := range tree.Entries {
			entry.Name = path.Join(folders[i].Name, entry.Name)
			if entry.Mode == filemode.Dir {
				folders = append(folders, entry)
			} else if entry.Mode.IsFile() {
				files[entry.Name] = entry
			}
		}
		if len(files)+len(folders) > maxTrackedEntries {
			return nil, fmt.Errorf("it has more than %d files and folders", maxTrackedEntries)
		}
	}
	return files, nil
}

// isLeftOut reports whether a file is absent because the checkout is sparse.
func isLeftOut(sparse gitignore.Matcher, dir, name string) bool {
	if sparse == nil || sparse.Match(strings.Split(name, "/"), false) {
		return false
	}
	_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(name)))
	return errors.Is(err, fs.ErrNotExist)
}

func isScenarioFile(name string) bool {
	return slices.ContainsFunc(scenarioFiles, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // The pattern is well formed.
		return matches
	})
}

// isUnchanged allows for the CRLF that git writes on Windows.
func isUnchanged(dir, name string, entry object.TreeEntry) bool {
	at := filepath.Join(dir, filepath.FromSlash(name))
	info, err := os.Lstat(at)
	var content []byte
	switch {
	case err != nil || escapes(name):
		return false
	case info.Mode().IsRegular():
		content, err = os.ReadFile(at)
	case entry.Mode == filemode.Symlink:
		var target string
		target, err = os.Readlink(at)
		content = []byte(target)
	default:
		return false
	}
	matches := func(content []byte) bool { return plumbing.ComputeHash(plumbing.BlobObject, content) == entry.Hash }
	return err == nil && (matches(content) || matches(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))))
}
