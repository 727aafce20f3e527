package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify"
)

func TestTheMeterWaitsThenKeepsOneLine(t *testing.T) {
	var out strings.Builder
	start := time.Unix(0, 0)
	m := &meter{screen: screen{out: &out, isTerminal: true, width: 80}, next: start.Add(progressDelay)}
	for _, step := range []struct {
		ms   time.Duration
		done int64
	}{{0, 0}, {100, 10e6}, {1000, 100e6}, {1100, 110e6}} {
		m.update(verify.Progress{Stage: "reading", Done: step.done, Total: 450e6}, start.Add(step.ms*time.Millisecond))
	}
	m.erase()
	if want := clearLine + "reading: 22%, 100 of 450 MB, 100 MB/s, 4s left" + clearLine; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestThereIsNoMeterOffATerminal(t *testing.T) {
	if update, _ := (Env{Stderr: new(strings.Builder)}).progress(); update != nil {
		t.Error("progress would be written to a pipe")
	}
}
