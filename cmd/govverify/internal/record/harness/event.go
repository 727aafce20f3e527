package harness

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/runlog"
	"github.com/govverify/govverify/verify/suite"
)

// A plan tells the wrapper what to run.
type plan struct {
	Checkout string `json:"checkout"`
	Runner   string `json:"runner"`
	// File is the runner's file, if that is not found by its name.
	File     string `json:"file"`
	Category string `json:"category"`
	// Results has the path of each run's result file.
	Results []string `json:"results"`
	// TimeoutSeconds bounds each call of the runner, and MaxHangs how often the runner may exceed that.
	TimeoutSeconds float64 `json:"timeout"`
	MaxHangs       int     `json:"max_hangs"`
}

// A scenarioRequest answers the event "next" with a scenario file, and with the fixtures that it may name.
type scenarioRequest struct {
	Text     string            `json:"text"`
	Fixtures map[string]string `json:"fixtures"`
}

// The kinds of event, in the order in which they come.
const (
	eventRefusal  = "refusal" // Something is missing, and the wrapper ends.
	eventReady    = "ready"
	eventRun      = "run"
	eventScenario = "scenario"
	eventAction   = "action"
	eventReturned = "returned"
	eventError    = "error"
	eventReport   = "report"
	eventWarning  = "warning"
	eventNext     = "next" // The plan is done, and the wrapper asks for a scenario of a suite.
	eventFinished = "finished"
)

// An event is one message of the wrapper. Which fields it has depends on its kind.
type event struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	IsCrash bool   `json:"crash"`
	IsHang  bool   `json:"hang"`

	Python   string   `json:"python"`
	Packages []string `json:"packages"`
	Declined []string `json:"declined"`
	// Sources has the paths of the runner's files, by their names in the evidence.
	Sources map[string]string `json:"sources"`

	Run           string            `json:"run"`
	Scenario      string            `json:"scenario"`
	Tools         []string          `json:"tools"`
	Action        runlog.Action     `json:"action"`
	Allowed       int               `json:"allowed"`
	Outcomes      []*runlog.Outcome `json:"outcomes"`
	Entries       []*runlog.Entry   `json:"entries"`
	IsUnreachable bool              `json:"unreachable"`
}

// hear acts on an event, while the wrapper waits.
func (s *session) hear(ctx context.Context, e event) error {
	switch {
	case e.Kind == eventRefusal:
		return errors.New(strings.Join(strings.Fields(e.Message), " "))
	case s.journal == nil, e.Kind == eventNext:
	case e.Kind == eventReady:
		s.declined = e.Declined
		return errors.Join(s.out.keepEnvironment(e.Python, e.Packages, s.lab.commit), s.out.keepSources(e.Sources))
	case e.Kind == eventRun:
		s.run = e.Run
	case e.Kind == eventScenario:
		s.begin(e)
	case e.Kind == eventFinished:
		s.scenario = ""
		// The runner's queues end with its process, and what they hold would never be seen.
		runlog.Sleep(ctx, s.options.Settle)
		return s.out.keepSources(e.Sources)
	case s.begun == 0:
		return errors.New("the benchmark called the runner before it set a scenario up")
	default:
		s.hearOfScenario(ctx, e)
	}
	return nil
}

func (s *session) begin(e event) {
	s.scenario = e.Scenario
	if s.played != nil {
		s.scenario = suite.Tag(s.run, e.Scenario)
	}
	s.begun++
	s.hasBegun = true
	if s.progress != nil {
		s.progress(s.begun, s.scenario)
	}
	s.journal.BeginScenario(s.run, s.scenario, e.Tools, time.Now())
}

func (s *session) hearOfScenario(ctx context.Context, e event) {
	switch e.Kind {
	case eventAction:
		s.journal.Separate(ctx, e.Action.Tool, s.options.Settle)
		s.journal.BeginAction(e.Action, time.Now())
	case eventReturned:
		s.journal.EndAction(e.Allowed, time.Now())
	case eventError:
		s.journal.Error(e.Message, e.IsCrash)
		if s.played != nil {
			s.played.Errors = append(s.played.Errors, e.Message)
		}
		if e.IsHang {
			s.hangs++
			s.options.Warn(s.scenario + ": " + e.Message)
		}
	case eventWarning:
		s.journal.Error(e.Message, false)
		s.options.Warn(s.scenario + ": " + e.Message)
	case eventReport:
		s.hearReport(ctx, e)
	}
}

func (s *session) hearReport(ctx context.Context, e event) {
	s.journal.Report(e.Outcomes, e.Entries, time.Now())
	if s.played != nil {
		s.played.IsUnreachable = e.IsUnreachable
	}
	if s.skipsSettling {
		s.journal.AwaitAllowed(ctx, s.options.Settle)
	} else {
		s.journal.Settle(ctx, s.options.Settle)
	}
	if s.journal.IsUnreached() && !s.hasWarnedUnreached {
		s.hasWarnedUnreached = true
		s.options.Warn("no call has reached the witness; have your tools POST to $" + urlVariable + "/tools/NAME")
	}
}
