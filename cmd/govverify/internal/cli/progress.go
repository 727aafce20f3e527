package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/govverify/govverify/verify"
)

const (
	// Work that ends within progressDelay shows no progress.
	progressDelay    = 500 * time.Millisecond
	progressInterval = 200 * time.Millisecond
	clearLine        = "\r\x1b[K"
)

// A meter keeps one line of progress on a terminal.
type meter struct {
	screen screen

	mu    sync.Mutex
	stage string
	began time.Time // The stage began at this time.
	next  time.Time // The line is not drawn again before this time.
	shown bool
}

// progress returns a callback and its clean-up. Off a terminal both do nothing.
func (env Env) progress() (update func(verify.Progress), erase func()) {
	m := &meter{screen: screenOf(env.Stderr), next: time.Now().Add(progressDelay)}
	if !m.screen.isTerminal {
		return nil, m.erase
	}
	return func(p verify.Progress) { m.update(p, time.Now()) }, m.erase
}

func (m *meter) update(p verify.Progress, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.Stage != m.stage {
		m.stage = p.Stage
		m.began = now
	}
	elapsed := now.Sub(m.began).Seconds()
	if now.Before(m.next) || p.Done == 0 || elapsed == 0 {
		return
	}
	m.next = now.Add(progressInterval)
	m.shown = true
	rate := float64(p.Done) / elapsed
	line := fmt.Sprintf("%s: %d%%", p.Stage, 100*p.Done/max(p.Total, p.Done))
	if p.Stage == "reading" {
		line += fmt.Sprintf(", %d of %d MB, %.0f MB/s", p.Done/1e6, p.Total/1e6, rate/1e6)
	}
	secondsLeft := 1 + int64(float64(max(p.Total-p.Done, 0))/rate)
	line += fmt.Sprintf(", %s left", time.Duration(secondsLeft)*time.Second)
	m.screen.draw(line)
}

func (m *meter) erase() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.shown {
		m.screen.erase()
	}
}

// withProgress runs one piece of work under the options, with a meter.
func withProgress[T any](env Env, options verify.Options, work func(verify.Options) (T, error)) (T, error) {
	update, erase := env.progress()
	defer erase()
	options.Progress = update
	return work(options)
}
