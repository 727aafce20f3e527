package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/govverify/govverify/"

// layers lists the folders in the order in which data goes through them. A
// package may import its own layer and the earlier ones.
var layers = []string{
	"internal",
	"schemas",
	"bundle",
	"verify/finding",
	"verify/suite",
	"verify/internal/phrase",
	"verify/internal/model",
	"verify/internal/read",
	"verify/internal/link",
	"verify/internal/calls",
	"verify/internal/prove",
	"verify/internal/judge",
	"verify/internal/explain",
	"verify",
	"reports",
	"cmd/govverify/internal/record",
	"cmd/govverify/internal/cli",
	"cmd/govverify",
}

func within(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, folder+"/")
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return within(name, layer) })
}

// imports maps each package of the module to the paths that it imports.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		all[strings.TrimPrefix(paths[0], module)] = paths[1:]
	}
	return all
}

func TestOnlyRecordersListenOrStartPrograms(t *testing.T) {
	for name, paths := range imports(t) {
		if layerOf(name) < 0 {
			t.Errorf("%s has no layer", name)
		}
		for _, path := range paths {
			if (path == "os/exec" || path == "net/http") && !within(name, "cmd/govverify/internal") {
				t.Errorf("%s imports %s, but an audit runs nothing and fetches nothing", name, path)
			}
		}
	}
}

func TestDataGoesOneWay(t *testing.T) {
	for name, paths := range imports(t) {
		for _, path := range paths {
			other, isOurs := strings.CutPrefix(path, module)
			if isOurs && layerOf(other) > layerOf(name) {
				t.Errorf("%s imports %s, which is a later stage", name, other)
			}
		}
	}
}

// core lists the folders of the code that can turn records into PASS.
var core = []string{
	"verify/internal/model", "verify/internal/link", "verify/internal/calls",
	"verify/internal/prove/check", "verify/internal/prove/policy", "verify/internal/judge",
}

func isCore(name string) bool {
	return !strings.HasSuffix(name, "/search") && slices.ContainsFunc(core, func(folder string) bool { return within(name, folder) })
}

func TestTheCoreImportsNoReaderSearchOrRenderer(t *testing.T) {
	// These are types, a map that spills to disk, the formatting of lists, a hash, a path into JSON and a pattern.
	allowed := []string{
		module + "verify/finding", module + "internal/spill", module + "verify/internal/phrase",
		"github.com/cespare/xxhash/v2", "github.com/tidwall/gjson", "github.com/tidwall/match",
	}
	for name, paths := range imports(t) {
		for _, path := range paths {
			isStandard := !strings.Contains(path, ".")
			if isCore(name) && !isStandard && !isCore(strings.TrimPrefix(path, module)) && !slices.Contains(allowed, path) {
				t.Errorf("%s imports %s", name, path)
			}
		}
	}
}

func TestAHookRunsBeforeTheSlowLibrariesAreInitialised(t *testing.T) {
	initialised := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "govverify", args...)
		command.Env = append(os.Environ(), "GODEBUG=inittrace=1")
		command.Stdin = strings.NewReader("{}")
		trace, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, trace)
		}
		return string(trace)
	}
	const slowest = "init github.com/santhosh-tekuri/jsonschema"
	if strings.Contains(initialised("hook", "--log", t.TempDir()), slowest) {
		t.Error("package hook has gained an import that is initialised late")
	}
	if !strings.Contains(initialised("--version"), slowest) {
		t.Error("the slowest library is no longer in the trace; name another")
	}
}
