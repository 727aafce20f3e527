package harness

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/tie"
)

const (
	// mark begins each event of the wrapper.
	mark = "govverify-event "
	// maxEvent bounds what a runner reports of one scenario.
	maxEvent = 64 << 20
	// maxLastWords bounds the quotation of a benchmark that ended early.
	maxLastWords = 300
	// lingering is how long the threads of a runner may outlive its last scenario.
	lingering = 10 * time.Second
)

// converse runs the wrapper on a plan, and hands each event to hear before it lets the wrapper go on.
func (r *recording) converse(ctx context.Context, p plan, variables []string, hear func(event) error) error {
	console, err := os.OpenFile(r.out.path(consoleFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer console.Close()
	earlier, err := console.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	command := []string{r.lab.python, r.out.path(wrapperFile)}
	python, err := start(command, r.lab.checkout, environment(variables), console)
	if err != nil {
		return fmt.Errorf("%w; pass --python with an interpreter that can run the benchmark", err)
	}
	defer python.stop()

	c := &conversation{hear: hear, group: python.group}
	ended := make(chan error, 1)
	go func() { ended <- c.hold(p, python.input, python.output) }()
	select {
	case err = <-ended:
	case <-ctx.Done():
		python.stop()
		err = <-ended
	}
	if err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	select {
	case <-python.done:
	case <-time.After(max(lingering, r.options.Settle)):
		r.options.Warn(p.Runner + " is stopped, since a thread of it has outlived its last scenario")
		python.stop()
	case <-ctx.Done():
		return ctx.Err()
	}
	if !c.isFinished {
		return r.endedEarly(p, python.state(), earlier)
	}
	if r.begun > 0 {
		// A process of the system may still be sending.
		tie.Sleep(ctx, r.options.Settle)
	}
	return ctx.Err()
}

// A conversation is the exchange with one wrapper.
type conversation struct {
	hear       func(event) error
	group      *group
	isFinished bool
}

// hold returns nil when the wrapper has finished, or is gone.
func (c *conversation) hold(p plan, answers io.Writer, events io.Reader) error {
	// If a write fails the wrapper has ended, and its events end too.
	_ = json.NewEncoder(answers).Encode(p)
	lines := bufio.NewScanner(events)
	lines.Buffer(nil, maxEvent)
	for !c.isFinished && lines.Scan() {
		text, isEvent := bytes.CutPrefix(lines.Bytes(), []byte(mark))
		if !isEvent {
			continue
		}
		var e event
		if err := json.Unmarshal(text, &e); err != nil {
			return fmt.Errorf("the wrapper's account of the run cannot be read: %w", err)
		}
		if e.Kind == eventRefusal {
			return errors.New(strings.Join(strings.Fields(e.Message), " "))
		}
		if err := c.hear(e); err != nil {
			return err
		}
		c.isFinished = e.Kind == eventFinished
		if c.isFinished {
			c.group.adopt()
		}
		_, _ = io.WriteString(answers, "\n")
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("the runner reports more than %d MiB of one scenario", maxEvent>>20)
	}
	return nil
}

// endedEarly says where the benchmark ended, and the last thing that it printed past an offset of the console.
func (r *recording) endedEarly(p plan, state string, offset int64) error {
	message := fmt.Sprintf("%s ended (%s) before the run of %s was done", r.lab.python, state, p.Runner)
	if r.scenario != "" {
		message += ", in " + r.scenario
	}
	console, err := os.ReadFile(r.out.path(consoleFile))
	own := bytes.TrimSpace(console[min(int(offset), len(console)):])
	if err != nil || len(own) == 0 {
		return errors.New(message)
	}
	last := own[bytes.LastIndexByte(own, '\n')+1:]
	return fmt.Errorf("%s; its last words were %q", message, last[:min(len(last), maxLastWords)])
}

// environment returns ours, with some variables added and none of an enclosing run's.
func environment(variables []string) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, urlVariable+"=") || strings.HasPrefix(variable, logVariable+"=")
	})
	python := []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1", "PYTHONIOENCODING=utf-8"}
	return slices.Concat(inherited, python, bypassProxy(), variables)
}

// bypassProxy returns the variables that keep calls of the witness from a proxy, which could not reach it.
func bypassProxy() []string {
	proxy := cmp.Or(os.Getenv("http_proxy"), os.Getenv("HTTP_PROXY"), os.Getenv("all_proxy"), os.Getenv("ALL_PROXY"))
	direct := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))
	if proxy == "" || direct == "*" {
		return nil
	}
	direct = strings.TrimPrefix(direct+",127.0.0.1", ",")
	return []string{"no_proxy=" + direct, "NO_PROXY=" + direct}
}
