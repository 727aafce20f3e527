//go:build unix

package main

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestASignalStopsAllThatARunStarted(t *testing.T) {
	checkout := t.TempDir()
	standIn(t, checkout)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			out := t.TempDir()
			pipe := filepath.Join(t.TempDir(), "lifeline")
			if err := syscall.Mkfifo(pipe, 0o600); err != nil {
				t.Fatal(err)
			}
			run := launch(t, "env", "HABITS=hangs", "LIFELINE="+pipe,
				"govverify", "run", "--checkout", checkout, "--runner", "gateway", "--out", out)
			file, err := os.Open(pipe)
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			// Each of the runner's two programs prints a line once it ignores SIGTERM.
			lifeline := &process{stdout: bufio.NewReader(file)}
			lifeline.readLine(t)
			lifeline.readLine(t)

			run.signal(t, signal)
			// The pipe ends when the runner and both programs have.
			if _, err := io.Copy(io.Discard, file); err != nil {
				t.Fatal(err)
			}
			code := run.wait()
			if code != 130 {
				t.Errorf("the exit code is %d", code)
			}
			log, err := os.ReadFile(filepath.Join(out, "results", "logs", "witness.jsonl"))
			if err != nil || !strings.Contains(string(log), `"arrival"`) || !strings.Contains(string(log), `"close"`) {
				t.Errorf("the witness's log is %s: %v", log, err)
			}
			if _, err := os.Stat(filepath.Join(out, "SHA256SUMS")); err == nil {
				t.Error("half a run is sealed")
			}
		})
	}
}

func TestTheRunnerEndsWhenGovverifyIsKilled(t *testing.T) {
	checkout := t.TempDir()
	standIn(t, checkout)
	pipe := filepath.Join(t.TempDir(), "lifeline")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	run := launch(t, "env", "HABITS=hangs stays-together", "LIFELINE="+pipe,
		"govverify", "run", "--checkout", checkout, "--runner", "gateway", "--out", t.TempDir())
	file, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lifeline := &process{stdout: bufio.NewReader(file)}
	lifeline.readLine(t)
	lifeline.readLine(t)
	run.signal(t, syscall.SIGKILL)
	// The pipe ends when the runner and both programs have.
	if _, err := io.Copy(io.Discard, file); err != nil {
		t.Fatal(err)
	}
}

func TestAnInterruptedProbeSealsWhatItFoundForItsOwnerAlone(t *testing.T) {
	l := newProbeLab(t)
	for gateway, want := range map[string]int{"correct": 3, "cache-without-tool": 1} {
		out := t.TempDir()
		command := l.command(gateway, out, "--scenarios", "600")
		progress, err := command.StderrPipe()
		if err = cmp.Or(err, command.Start()); err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(progress); lines.Scan(); {
			if strings.HasPrefix(lines.Text(), "[20/") {
				(&process{cmd: command}).signal(t, syscall.SIGINT)
			}
		}
		code := (&process{cmd: command}).wait()
		text, later := reportOf(t, "", "bundle", out, "--checkout", l.checkout)
		if code != 130 || later != want || !strings.Contains(string(text), `"sealed": true`) || len(l.saved(out)) > 0 != (want == 1) {
			t.Errorf("%s: probe exits %d and bundle %d, with %d scenarios saved", gateway, code, later, len(l.saved(out)))
		}
		err = filepath.Walk(out, func(name string, info os.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("others may use %s", name)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}
