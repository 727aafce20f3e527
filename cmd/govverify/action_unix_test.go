//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// An action is what the tests read of the GitHub Action.
type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Env map[string]string
			Run string
		}
	}
}

// runAction runs the action's last step as GitHub does, and returns the arguments that it gave govverify.
func runAction(t *testing.T, inputs map[string]string) (arguments []string, err error) {
	t.Helper()
	text, err := os.ReadFile("../../.github/actions/audit/action.yml")
	if err != nil {
		t.Fatal(err)
	}
	var a action
	if err := yaml.Unmarshal(text, &a); err != nil {
		t.Fatal(err)
	}

	dir := t.TempDir()
	const stub = "#!/bin/sh\nprintf '%s\\n' \"$@\" > arguments\nmkdir govverify-reports\n: > govverify-reports/report.md\n"
	if err := os.Mkdir(filepath.Join(dir, "govverify"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "govverify", "govverify"), []byte(stub), 0o700); err != nil {
		t.Fatal(err)
	}

	step := a.Runs.Steps[len(a.Runs.Steps)-1]
	command := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", step.Run)
	command.Dir = dir
	command.Env = append(os.Environ(), "RUNNER_TEMP="+dir, "GITHUB_STEP_SUMMARY=summary", "GITHUB_OUTPUT=output")
	for name, expression := range step.Env {
		input := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")
		value, isGiven := inputs[input]
		if !isGiven {
			value = a.Inputs[input].Default
		}
		command.Env = append(command.Env, name+"="+value)
	}
	if err := command.Run(); err != nil {
		return nil, err
	}
	text, err = os.ReadFile(filepath.Join(dir, "arguments"))
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"), err
}

func TestActionPassesFlags(t *testing.T) {
	plain, err := runAction(t, map[string]string{"flags": " \n"})
	if err != nil {
		t.Fatal(err)
	}
	got, err := runAction(t, map[string]string{
		"checkout": "the benchmark",
		"commit":   "abc",
		"flags":    "--subject 'results/my system.json'\n--run $HOME* --require-witness",
	})
	if err != nil {
		t.Fatal(err)
	}
	want := slices.Insert(plain, slices.Index(plain, "--"), "--checkout", "the benchmark", "--commit", "abc",
		"--subject", "results/my system.json", "--run", "$HOME*", "--require-witness")
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestActionRefusesAnOpenQuote(t *testing.T) {
	arguments, err := runAction(t, map[string]string{"flags": "--run 'a --require-witness"})
	if err == nil {
		t.Errorf("govverify ran with %q", arguments)
	}
}

func TestActionRecords(t *testing.T) {
	for command, start := range map[string]string{"run": "run --fail-on", "probe": "probe --save govverify-reports/found"} {
		got, err := runAction(t, map[string]string{"command": command, "checkout": "b", "runner": "r.py", "suite": "s", "path": "e"})
		line := strings.Join(got, " ")
		if err != nil || !strings.HasPrefix(line, start) || !strings.HasSuffix(line, "--checkout b --runner r.py --out e --suite s") {
			t.Errorf("%q: %v", line, err)
		}
	}
	if got, err := runAction(t, map[string]string{"command": "seal"}); err == nil {
		t.Errorf("govverify ran with %q", got)
	}
}
