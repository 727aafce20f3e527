package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/govverify/govverify/verify"
)

const (
	progressDelay    = 500 * time.Millisecond // a quicker audit shows none
	progressInterval = 200 * time.Millisecond
	clearLine        = "\r\x1b[K"
)

// A meter keeps one line of progress on a terminal.
type meter struct {
	out   io.Writer
	width int

	mu          sync.Mutex
	stage       string
	began, next time.Time
	shown       bool
}

// progress returns a callback and its clean-up. Off a terminal both do nothing.
func (env Env) progress() (update func(verify.Progress), erase func()) {
	width, isTerminal := terminalWidth(env.Stderr)
	if !isTerminal {
		return nil, func() {}
	}
	m := &meter{out: env.Stderr, width: width, next: time.Now().Add(progressDelay)}
	return func(p verify.Progress) { m.update(p, time.Now()) }, m.erase
}

func (m *meter) update(p verify.Progress, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.Stage != m.stage {
		m.stage, m.began = p.Stage, now
	}
	elapsed := now.Sub(m.began).Seconds()
	if now.Before(m.next) || p.Done == 0 || elapsed == 0 {
		return
	}
	m.next, m.shown = now.Add(progressInterval), true
	rate := float64(p.Done) / elapsed
	line := fmt.Sprintf("%s: %d%%", p.Stage, 100*p.Done/max(p.Total, p.Done))
	if p.Stage == "reading" {
		line += fmt.Sprintf(", %d of %d MB, %.0f MB/s", p.Done/1e6, p.Total/1e6, rate/1e6)
	}
	line += fmt.Sprintf(", %s left", (time.Duration(float64(max(p.Total-p.Done, 0))/rate)+1)*time.Second)
	if m.width > 0 {
		line = line[:min(len(line), m.width-1)]
	}
	fmt.Fprint(m.out, clearLine+line)
}

func (m *meter) erase() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.shown {
		fmt.Fprint(m.out, clearLine)
	}
}

// watched runs one piece of work with the flags' options and a meter.
func watched[T any](env Env, options verify.Options, work func(verify.Options) (T, error)) (T, error) {
	update, erase := env.progress()
	defer erase()
	options.Progress = update
	return work(options)
}
