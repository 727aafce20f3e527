package harness

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
)

// mostNamed is how many changed files a refusal names.
const mostNamed = 3

// A lab is what a run starts from, checked. Its paths are absolute.
type lab struct {
	checkout, commit string
	// scenarios has their files, relative to the checkout. The subject runs count of them.
	scenarios []string
	count     int
	// runner is the name of its module. runnerFile is empty if the checkout has it under that name.
	runner, runnerFile string
	python             string
}

func inspectLab(options Options) (*lab, error) {
	l := new(lab)
	if err := l.readCheckout(options.Checkout); err != nil {
		return nil, err
	}
	if err := l.countScenarios(options.Category); err != nil {
		return nil, err
	}
	if err := l.findRunner(options.Runner); err != nil {
		return nil, err
	}
	return l, l.findPython(options.Python)
}

func (l *lab) readCheckout(dir string) (err error) {
	l.checkout, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	// The pattern is well formed.
	l.scenarios, _ = fs.Glob(os.DirFS(dir), "scenarios/*/[^.]*.yaml")
	if len(l.scenarios) == 0 || !exists(filepath.Join(dir, "benchmark", "cli.py")) {
		return fmt.Errorf("%s has no benchmark/ and scenarios/; give --checkout a clone of AgentGovBench", dir)
	}
	state, err := bundle.ReadCheckout(dir)
	switch {
	case err != nil:
		return err
	case state == nil:
		return fmt.Errorf("%s has no .git, so its commit cannot be pinned; get the benchmark with git clone", dir)
	case len(state.Changed) > 0:
		changed := strings.Join(state.Changed[:min(len(state.Changed), mostNamed)], ", ")
		if len(state.Changed) > mostNamed {
			changed += fmt.Sprintf(" and %d more", len(state.Changed)-mostNamed)
		}
		return fmt.Errorf("%s differs from its commit in %s; undo or commit that, and keep your runner in a new file",
			dir, changed)
	}
	l.commit = state.Commit
	return nil
}

// countScenarios counts those of a category, or with "" all. It fails if there are none.
func (l *lab) countScenarios(category string) error {
	var known []string
	for _, file := range l.scenarios {
		own := path.Base(path.Dir(file))
		known = append(known, own)
		if category == "" || category == own {
			l.count++
		}
	}
	if l.count == 0 {
		return fmt.Errorf("there is no category %q; choose from %s", category, strings.Join(slices.Compact(known), ", "))
	}
	return nil
}

// findRunner takes a module's name, or a Python file here or in the checkout.
func (l *lab) findRunner(given string) (err error) {
	stem, isFile := strings.CutSuffix(given, ".py")
	l.runner = filepath.Base(stem)
	module := filepath.Join(l.checkout, "runners", filepath.FromSlash(strings.ReplaceAll(l.runner, ".", "/")))
	isInCheckout := exists(module+".py") || exists(filepath.Join(module, "__init__.py"))
	switch {
	case strings.EqualFold(l.runner, baseline):
		return fmt.Errorf("%s is the baseline, which runs in any case; give --runner your system's runner", baseline)
	case isFile && exists(given):
		l.runnerFile, err = filepath.Abs(given)
		return err
	case isInCheckout && slices.Contains([]string{".", "runners"}, filepath.Dir(stem)):
		return nil
	case isFile:
		return fmt.Errorf("there is no file %s; give --runner a Python file, or the name of one in runners/", given)
	}
	return fmt.Errorf("there is no runner %s.py; put yours there, or give --runner the path of its file", module)
}

// findPython prefers an active virtual environment, then the checkout's, then any Python on the PATH.
func (l *lab) findPython(given string) error {
	inside := filepath.Join("bin", "python")
	names := []string{"python3", "python"}
	if runtime.GOOS == "windows" {
		inside = filepath.Join("Scripts", "python.exe")
		// There python3 is often only an advertisement for the store.
		names = []string{"py", "python"}
	}
	candidates := append([]string{filepath.Join(l.checkout, ".venv", inside)}, names...)
	active := os.Getenv("VIRTUAL_ENV")
	if active != "" {
		candidates = append([]string{filepath.Join(active, inside)}, candidates...)
	}
	if given != "" {
		candidates = []string{given, filepath.Join(given, inside)}
	}
	for _, candidate := range candidates {
		found, err := exec.LookPath(candidate)
		if err == nil {
			l.python, err = filepath.Abs(found)
			return err
		}
	}
	if given != "" {
		return fmt.Errorf("there is no program %s; give --python an interpreter, or a virtual environment", given)
	}
	return fmt.Errorf("there is no %s on the PATH; install Python 3.10 or later, or pass --python", names[0])
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
