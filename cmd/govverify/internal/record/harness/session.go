package harness

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/runlog"
	"github.com/govverify/govverify/verify/suite"
)

const (
	// mark begins each event of the wrapper.
	mark = "govverify-event "
	// maxEvent bounds what a runner reports of one scenario.
	maxEvent = 64 << 20
	// lingering is how long the threads of a runner may outlive its last scenario. It is also how long the wrapper may
	// take to interrupt a runner that is over its time limit.
	lingering = 10 * time.Second
	// maxHangs is how often the runner may exceed the time limit before the remaining scenarios are given up.
	maxHangs = 3
)

// A session is the exchange with one process of the wrapper. The wrapper waits for an answer after each event.
type session struct {
	*recording
	runner  string
	python  *process
	console *console
	// events is closed when the wrapper's output ends. readErr then says whether it could be read.
	events  chan event
	readErr error
	// hasFailed says that the wrapper is gone, or is not to be asked for more.
	hasFailed bool

	// journal is nil in the baseline's session, and progress is nil where nobody follows the scenarios.
	journal  *runlog.Journal
	progress func(number int, step string)
	// declined lists what the runner's metadata declines.
	declined []string
	// run and scenario name what the runner is at. begun counts its scenarios, and hangs those that were too slow.
	run, scenario string
	begun, hangs  int
	// played is the record of the current scenario, if that is a suite's.
	played        *suite.Played
	skipsSettling bool
}

// open starts the wrapper, and returns when that has run the plan and asks for a scenario.
func (r *recording) open(
	ctx context.Context, p plan, variables []string, journal *runlog.Journal, progress func(int, string),
) (*session, error) {
	s := &session{recording: r, runner: p.Runner, journal: journal, progress: progress, events: make(chan event)}
	var err error
	s.console, err = openConsole(r.out.path(consoleFile), r.out.dir, ".", r.lab.checkout, "CHECKOUT")
	if err != nil {
		return nil, err
	}
	command := []string{r.lab.python, r.out.path(wrapperFile)}
	s.python, err = start(command, r.lab.checkout, environment(variables), s.console.input)
	if err != nil {
		s.console.close()
		return nil, fmt.Errorf("%w; pass --python with an interpreter that can run the benchmark", err)
	}
	go s.read()
	p.Checkout = r.lab.checkout
	p.TimeoutSeconds, p.MaxHangs = r.options.ActionTimeout.Seconds(), maxHangs
	// A plan has only strings and finite numbers, so it has a JSON form.
	text, _ := json.Marshal(p)
	if err := s.until(ctx, text, eventNext); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *session) read() {
	defer close(s.events)
	lines := bufio.NewScanner(s.python.output)
	lines.Buffer(nil, maxEvent)
	for lines.Scan() {
		text, isEvent := bytes.CutPrefix(lines.Bytes(), []byte(mark))
		if !isEvent {
			continue
		}
		var e event
		if err := json.Unmarshal(text, &e); err != nil {
			s.readErr = fmt.Errorf("the wrapper's account of the run cannot be read: %w", err)
			return
		}
		s.events <- e
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		s.readErr = fmt.Errorf("the runner reports more than %d MiB of one scenario", maxEvent>>20)
	}
}

func (s *session) answer(text []byte) {
	// If the write fails the wrapper has ended, and its events end too.
	_, _ = s.python.input.Write(append(text, '\n'))
}

// until answers the last event, and then hears events until one of some kind comes. After an error, every program of
// the session has ended.
func (s *session) until(ctx context.Context, answer []byte, kind string) error {
	for ; ; answer = nil {
		s.answer(answer)
		select {
		case e, isOpen := <-s.events:
			if !isOpen {
				return s.abort(ctx, s.readErr)
			}
			if err := s.hear(ctx, e); err != nil {
				s.answer(nil)
				return s.abort(ctx, err)
			}
			if e.Kind == kind {
				return nil
			}
		case <-time.After(s.options.ActionTimeout + lingering):
			return s.abort(ctx, fmt.Errorf("%s did not answer within %s%s; raise --action-timeout if it is only slow",
				s.runner, s.options.ActionTimeout, s.where()))
		case <-ctx.Done():
			return s.abort(ctx, ctx.Err())
		}
	}
}

// abort ends the session, and keeps what the runner reports as it ends. Without a cause, the wrapper has ended by
// itself.
func (s *session) abort(ctx context.Context, cause error) error {
	s.hasFailed = true
	if cause == nil {
		// Its exit code tells the user more than that of a signal would.
		select {
		case <-s.python.done:
		case <-time.After(time.Second):
		}
	}
	go s.python.stop()
	for e := range s.events {
		// The runner may begin another action before the signal reaches it, and the journal must have that too.
		// The session has failed already, so a further error adds nothing.
		_ = s.hear(ctx, e)
		s.answer(nil)
	}
	s.python.stop()
	lastWords := s.console.close()
	if s.begun > 0 {
		s.journal.Error("the run ended in this scenario", true)
	}
	if cause != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), cause)
	}
	message := fmt.Sprintf("%s ended (%s) before the run of %s was done%s",
		filepath.Base(s.lab.python), s.python.command.ProcessState, s.runner, s.where())
	if lastWords == "" {
		return errors.New(message)
	}
	return fmt.Errorf("%s; its last words were %q", message, lastWords)
}

func (s *session) where() string {
	if s.scenario == "" {
		return ""
	}
	return ", in " + s.scenario
}

// finish lets the wrapper end, and waits for the calls that the system may still send.
func (s *session) finish(ctx context.Context) error {
	if s.hasFailed {
		return nil
	}
	if err := s.until(ctx, nil, eventFinished); err != nil {
		return err
	}
	s.python.group.adopt()
	s.answer(nil)
	select {
	case <-s.python.done:
	case <-time.After(max(lingering, s.options.Settle)):
		s.options.Warn(s.runner + " is stopped, since a thread of it has outlived its last scenario")
	case <-ctx.Done():
	}
	if s.begun > 0 {
		runlog.Sleep(ctx, s.options.Settle)
	}
	s.python.stop()
	s.console.close()
	return ctx.Err()
}

// environment returns ours, with some variables added and none of an enclosing run's.
func environment(variables []string) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, urlVariable+"=") || strings.HasPrefix(variable, logVariable+"=")
	})
	python := []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1", "PYTHONIOENCODING=utf-8", "PYTHONUTF8=1"}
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
