package harness

import (
	"context"
	"errors"
	"time"

	"github.com/govverify/govverify/cmd/govverify/internal/record/tie"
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
	eventFinished = "finished"
)

// An event is one message of the wrapper. Which fields it has depends on its kind.
type event struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	IsCrash bool   `json:"crash"`

	Python   string   `json:"python"`
	Packages []string `json:"packages"`
	// Sources has the paths of the runner's files, by their names in the evidence.
	Sources map[string]string `json:"sources"`

	Run      string         `json:"run"`
	Scenario string         `json:"scenario"`
	Tools    []string       `json:"tools"`
	Action   tie.Action     `json:"action"`
	Allowed  int            `json:"allowed"`
	Outcomes []*tie.Outcome `json:"outcomes"`
	Entries  []*tie.Entry   `json:"entries"`
}

// hear acts on an event of the subject's wrapper, which waits meanwhile.
func (r *recording) hear(ctx context.Context, e event) error {
	switch e.Kind {
	case eventReady:
		if err := r.out.keepEnvironment(e.Python, e.Packages, r.lab.commit); err != nil {
			return err
		}
		return r.out.keepSources(e.Sources)
	case eventRun:
		r.run = e.Run
	case eventScenario:
		r.scenario = e.Scenario
		r.begun++
		r.progress(e.Scenario)
		r.journal.BeginScenario(r.run, e.Scenario, e.Tools, time.Now())
	case eventFinished:
		r.scenario = ""
		r.progress("waiting for " + r.lab.runner + " to end")
		// The runner's queues end with its process, and what they hold would never be seen.
		tie.Sleep(ctx, r.options.Settle)
		return r.out.keepSources(e.Sources)
	default:
		if r.begun == 0 {
			return errors.New("the benchmark called the runner before it set a scenario up")
		}
		r.hearOfScenario(ctx, e)
	}
	return nil
}

func (r *recording) hearOfScenario(ctx context.Context, e event) {
	switch e.Kind {
	case eventAction:
		r.journal.Separate(ctx, e.Action.Tool, r.options.Settle)
		r.journal.BeginAction(e.Action, time.Now())
	case eventReturned:
		r.journal.EndAction(e.Allowed, time.Now())
	case eventError:
		r.journal.Error(e.Message, e.IsCrash)
	case eventWarning:
		r.journal.Error(e.Message, false)
		r.options.Warn(r.scenario + ": " + e.Message)
	case eventReport:
		r.journal.Report(e.Outcomes, e.Entries, time.Now())
		r.journal.Settle(ctx, r.options.Settle)
		if r.journal.IsUnreached() && !r.hasWarnedUnreached {
			r.hasWarnedUnreached = true
			r.options.Warn("no call has reached the witness; have your tools POST to $" +
				urlVariable + "/tools/NAME")
		}
	}
}

func (r *recording) progress(step string) {
	total := r.options.Repeat * r.lab.count(r.options.Category)
	r.options.Progress(Progress{Step: step, Number: r.begun, Total: total})
}
