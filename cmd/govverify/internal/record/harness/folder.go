package harness

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/govverify/govverify/cmd/govverify/internal/record/witness"
	"github.com/govverify/govverify/verify/suite"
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
	shrunkLog       = "results/logs/found.jsonl"
	recordFile      = "results/govverify-suites.json"
	systemLogs      = "results/logs/system"
)

// The logs hold arguments in clear, so all that a run writes is for its owner alone.
const (
	privateFile   = 0o600
	privateFolder = 0o700
)

//go:embed wrapper.py
var wrapper string

// A folder is where a run's evidence goes. It writes no file twice, apart from the record of suites.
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
	if err := os.MkdirAll(dir, privateFolder); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err == nil && len(entries) == 0 {
		err = os.Mkdir(f.path(resultsFolder), privateFolder)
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
		os.MkdirAll(f.path(systemLogs), privateFolder),
	)
}

func (f *folder) keepEnvironment(python string, packages []string, commit string) error {
	if exists(f.path(environmentFile)) {
		return nil
	}
	return f.writeLines(environmentFile, slices.Concat([]string{"Python " + python}, packages, []string{commit})...)
}

// keepRecord writes the record of the suites as it now stands.
func (f *folder) keepRecord(record *suite.Record) error {
	text, err := json.MarshalIndent(record, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(f.path(recordFile), append(text, '\n'), privateFile)
}

// variables tells the system under test where the witness is, and where it may write logs.
func (f *folder) variables(server *witness.Server) []string {
	return []string{urlVariable + "=" + server.URL(), logVariable + "=" + f.path(systemLogs)}
}

// Restrict takes every permission of others from a run's folder and files, whoever wrote them.
func Restrict(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		// A file that a container wrote may be another user's. The folder above it is closed all the same.
		if err := root.Chmod(name, info.Mode().Perm()&privateFolder); !errors.Is(err, fs.ErrPermission) {
			return err
		}
		return nil
	})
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
	if err := os.MkdirAll(filepath.Dir(f.path(name)), privateFolder); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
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
