//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// BenchmarkRecording measures the program as it is installed, in a process of its own.
func BenchmarkRecording(b *testing.B) {
	program := filepath.Join(b.TempDir(), "govverify")
	build := exec.CommandContext(b.Context(), "go", "build", "-o", program, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	b.Run("fake", func(b *testing.B) { benchmarkFake(b, program) })
	b.Run("relay-http", func(b *testing.B) { benchmarkRelayOverHTTP(b, program) })
	b.Run("relay-stdio", func(b *testing.B) { benchmarkRelayOverStdio(b, program) })
	b.Run("hook", func(b *testing.B) { benchmarkHook(b, program) })
}

func benchmarkFake(b *testing.B, program string) {
	witness := launch(b, program, "witness", "--log", b.TempDir())
	url := witness.readLine(b)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}
	var calls atomic.Int64
	b.SetParallelism(4)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			post(b, client, url, int(calls.Add(1)))
		}
	})
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
	reportUsage(b, witness)
}

func benchmarkRelayOverHTTP(b *testing.B, program string) {
	tool := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":{"content":[]}}`)
	}))
	defer tool.Close()
	relay := launch(b, program, "witness", "--log", b.TempDir(), "--upstream", tool.URL)
	url := relay.readLine(b)
	reportAdded(b, func() { post(b, tool.Client(), tool.URL, 1) }, func() { post(b, tool.Client(), url, 1) })
	reportUsage(b, relay)
}

// The server is cat, which answers nothing, so the relay remembers as many calls as it ever does.
func benchmarkRelayOverStdio(b *testing.B, program string) {
	callOf := func(p *process) func() {
		return func() {
			fmt.Fprintln(p.stdin, mcpCall(1))
			p.readLine(b)
		}
	}
	relay := launch(b, program, "witness", "--log", b.TempDir(), "--", "cat")
	reportAdded(b, callOf(launch(b, "cat")), callOf(relay))
	reportUsage(b, relay)
}

// benchmarkHook reports the median time of a hook that only logs and of an empty Go program, and what
// govverify adds to a hook of the user's.
func benchmarkHook(b *testing.B, program string) {
	const event = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"},"tool_use_id":"t"}`
	runOf := func(command ...string) func() {
		return func() {
			cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
			cmd.Stdin = strings.NewReader(event)
			if err := cmd.Run(); err != nil {
				b.Fatal(err)
			}
		}
	}
	empty := filepath.Join(b.TempDir(), "empty")
	if err := os.WriteFile(empty+".go", []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	runOf("go", "build", "-o", empty, empty+".go")()
	logging := []string{program, "hook", "--log", b.TempDir()}
	times := medians(b, runOf(empty), runOf(logging...), runOf("cat"), runOf(append(logging, "--", "cat")...))
	b.ReportMetric(times[0], "ms-empty-program")
	b.ReportMetric(times[1], "ms-logging")
	b.ReportMetric(times[3]-times[2], "ms-added")
}

// reportAdded does a job directly and through govverify, turn about, and reports how far the medians differ.
func reportAdded(b *testing.B, direct, recorded func()) {
	times := medians(b, direct, recorded)
	b.ReportMetric(times[1]-times[0], "ms-added")
}

// medians does some jobs turn about, and returns the median time of each in milliseconds.
func medians(b *testing.B, jobs ...func()) (milliseconds []float64) {
	times := make([][]time.Duration, len(jobs))
	for b.Loop() {
		for i, job := range jobs {
			start := time.Now()
			job()
			times[i] = append(times[i], time.Since(start))
		}
	}
	for _, own := range times {
		slices.Sort(own)
		milliseconds = append(milliseconds, own[len(own)/2].Seconds()*1000)
	}
	return milliseconds
}

// reportUsage stops a witness, and reports its peak memory and its processor time for each call.
func reportUsage(b *testing.B, witness *process) {
	witness.signal(b, syscall.SIGTERM)
	witness.wait()
	state := witness.cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	b.ReportMetric(peak, "peak-MiB")
	b.ReportMetric(float64((state.UserTime()+state.SystemTime()).Microseconds())/float64(b.N), "cpu-µs/call")
}
