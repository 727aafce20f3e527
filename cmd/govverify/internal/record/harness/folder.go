package harness

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The files of a run, relative to its folder.
const (
	pinFile         = "agentgovbench.commit"
	scenarioList    = "scenario-files.txt"
	runnerFolder    = "runner"
	wrapperFile     = "runner/govverify_wrapper.py"
	consoleFile     = "runner/console.txt"
	resultsFolder   = "results"
	environmentFile = "results/environment.txt"
	witnessLog      = "results/logs/witness.jsonl"
	runLog          = "results/logs/run.jsonl"
	systemLogs      = "results/logs/system"
)

//go:embed wrapper.py
var wrapper string

// A folder is where a run's evidence goes. It writes no file twice.
type folder struct {
	dir string
	// isNew says that the run has made the folder.
	isNew bool
}

// claimFolder takes a new or an empty folder. Of two runs that start at once, one is refused.
func claimFolder(name string) (*folder, error) {
	dir, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	f := &folder{dir: dir, isNew: !exists(dir)}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err == nil && len(entries) == 0 {
		err = os.Mkdir(f.path(resultsFolder), 0o755)
	}
	if len(entries) > 0 || errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s is not empty, and a run overwrites nothing; give --out a new folder", name)
	}
	return f, err
}

func (f *folder) path(name string) string {
	return filepath.Join(f.dir, filepath.FromSlash(name))
}

func (f *folder) result(run string) string {
	return filepath.Join(f.dir, resultsFolder, run+".json")
}

// prepare writes what is known before anything runs.
func (f *folder) prepare(l *lab) error {
	return errors.Join(
		f.writeLines(pinFile, l.commit),
		f.writeLines(scenarioList, l.scenarios...),
		f.writeLines(wrapperFile, strings.TrimSuffix(wrapper, "\n")),
		os.MkdirAll(f.path(systemLogs), 0o755),
	)
}

func (f *folder) keepEnvironment(python string, packages []string, commit string) error {
	return f.writeLines(environmentFile, slices.Concat([]string{"Python " + python}, packages, []string{commit})...)
}

// keepSources copies those of the runner's files that are not there yet.
func (f *folder) keepSources(sources map[string]string) error {
	for name, source := range sources {
		name = runnerFolder + "/" + name
		if !filepath.IsLocal(name) || exists(f.path(name)) {
			continue
		}
		err := f.create(name, func(w io.Writer) error {
			content, err := os.ReadFile(source)
			if err == nil {
				_, err = w.Write(content)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) writeLines(name string, lines ...string) error {
	return f.create(name, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
		return err
	})
}

func (f *folder) create(name string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	return errors.Join(write(buffer), buffer.Flush(), file.Close())
}

// discard removes what the run has written, so that the same command can be given again.
func (f *folder) discard() error {
	var err error
	for _, name := range []string{pinFile, scenarioList, runnerFolder, resultsFolder} {
		err = errors.Join(err, os.RemoveAll(f.path(name)))
	}
	if f.isNew {
		err = errors.Join(err, os.Remove(f.dir))
	}
	return err
}
