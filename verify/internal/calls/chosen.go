package calls

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bounded"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// maxOtherRuns is how many runs are offered in place of one that the logs lack.
const maxOtherRuns = 10

// A period is the time from one record to another. The zero value is no time at all.
type period struct{ from, to int64 }

func (p period) join(q period) period {
	switch {
	case p == period{}:
		return q
	case q == period{}:
		return p
	}
	return period{from: min(p.from, q.from), to: max(p.to, q.to)}
}

// A chosenRun is what a pass shows of the run that --run names.
type chosenRun struct {
	isFound bool
	period  period
	// hasRunless says that some call names no run.
	hasRunless bool
	others     bounded.Names
}

func (r *chosenRun) add(c *Call) {
	r.hasRunless = r.hasRunless || c.Run == ""
	for _, logged := range c.Records {
		if logged.Event.Run == c.Evidence.Settings.Run {
			r.isFound = true
			r.period = r.period.join(period{from: logged.Time, to: logged.Time})
		} else {
			r.others.Add(logged.Event.Run)
		}
	}
}

func (r *chosenRun) merge(other *chosenRun) {
	r.isFound = r.isFound || other.isFound
	r.period = r.period.join(other.period)
	r.hasRunless = r.hasRunless || other.hasRunless
	r.others.Merge(other.others)
}

// check fails if no record is of the run.
func (r *chosenRun) check(e *evidence.Evidence) error {
	if e.Settings.Run == "" || r.isFound {
		return nil
	}
	others, _ := r.others.Sorted()
	if len(others) == 0 {
		return fmt.Errorf("--run: no record has the run ID %q, or any other", e.Settings.Run)
	}
	return fmt.Errorf("--run: no record has the run ID %q; the logs have %s", e.Settings.Run, phrase.List(others))
}

// IsOfOtherRun reports whether --run or --subject leaves the call out. A call that names no run may be the chosen
// run's, and so is left out only if all of it lies outside that run's time.
func (c *Call) IsOfOtherRun() bool {
	settings := &c.Evidence.Settings
	if c.Run != "" || settings.Run == "" {
		return c.Evidence.IsOtherRun(c.Run)
	}
	during, skew := c.Assumed.chosenPeriod, int64(settings.Skew)
	if during == (period{}) {
		return false
	}
	return !slices.ContainsFunc(c.Records, func(r *model.Record) bool {
		return !IsTimed(r) || during.from-skew <= r.Time && r.Time <= during.to+skew
	})
}
