package replayed

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

func TestEveryCaseThatACheckNamesHasItsWords(t *testing.T) {
	call := bench.Call{Tool: "read", User: "ada", Count: 2}
	scenario := &bench.Scenario{Actions: []bench.Action{{Call: &call}, {Call: &call}}}
	scenario.Index()
	logged := &check.Call{Decision: new(check.Decision), Critical: &check.Story{Message: "ran"}, Fault: &check.Story{Message: "ran"}}

	sources, _ := filepath.Glob("../../prove/check/*.go")
	named := regexp.MustCompile(`(?:Case: |c\.add\([^"\n]*)"([a-z-]+)"`)
	isNamed := map[string]bool{"unclear-address": true}
	for _, name := range sources {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range named.FindAllSubmatch(text, -1) {
			isNamed[string(match[1])] = true
		}
	}
	for name := range isNamed {
		a := &check.Attempt{Scenario: scenario, Problems: []check.Problem{{
			Case: name, Step: 1, Call: logged, Values: []string{"a", "b", "c"}, Assertion: new(bench.Assertion), Naming: new(check.Naming),
		}}}
		wordProblems(a)
		if p := a.Problems[0]; p.Text == "" || strings.Contains(p.Text+p.Expected+p.Setting, "$") {
			t.Errorf("%s: %q, %q, %q", name, p.Text, p.Expected, p.Setting)
		}
	}
	if len(isNamed) != len(problemWords()) {
		t.Errorf("the checks name %d cases, and %d have words", len(isNamed), len(problemWords()))
	}
}
