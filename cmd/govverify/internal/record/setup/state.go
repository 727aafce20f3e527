package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
)

// A state is what setup remembers of a project, outside it.
type state struct {
	// Logs is the folder of the logs.
	Logs string `json:"logs"`
	// Kept names the files, folders, objects and arrays that were empty before setup filled them, and that undo leaves.
	Kept []string `json:"kept,omitempty"`

	path string
}

// readState returns the defaults for a project that was never set up.
func readState(project string) (s state, isKnown bool, err error) {
	folder := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(folder) {
		home, err := os.UserHomeDir()
		if err != nil {
			return s, false, err
		}
		folder = filepath.Join(home, ".local", "state")
	}
	name := filepath.Base(project) + "-" + chain.Digest([]byte(project))[:12]
	s.Logs = filepath.Join(folder, "govverify", name)
	s.path = s.Logs + ".json"
	text, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, false, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &s)
	}
	if err != nil {
		return s, false, fmt.Errorf("%s: %w; delete it, and run govverify setup again", s.path, err)
	}
	return s, true, nil
}

// Logs returns the folder in which setup has the project record that a folder is, or lies in.
func Logs(dir string) (string, error) {
	start, err := resolve(dir)
	if err != nil {
		return "", err
	}
	for project := start; ; project = filepath.Dir(project) {
		s, isKnown, err := readState(project)
		if err != nil || isKnown {
			return s.Logs, err
		}
		if project == filepath.Dir(project) {
			return "", errors.New("name a PATH to audit, or record this project first with govverify setup")
		}
	}
}

// resolve returns the one name of a folder.
func resolve(dir string) (string, error) {
	path, err := filepath.Abs(cmp.Or(dir, "."))
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	return filepath.EvalSymlinks(path)
}
