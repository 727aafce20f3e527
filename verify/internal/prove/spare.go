package prove

import (
	"slices"
	"time"
)

// retryWindow is how soon after a take a second one must follow to be a retry, and no repeat of the scenario.
const retryWindow = time.Minute

// markSpareTakes finds the takes that the harness cannot have played, in the runs of one result. Without this, a call
// that was denied and then sent again under a new ID could pass for the beginning of another run.
func markSpareTakes(runs []*run) {
	hasComplete := map[*part]bool{}
	for _, r := range runs {
		r.markSurplus()
		for _, t := range r.takes {
			hasComplete[t.part] = hasComplete[t.part] || !t.isSpare && t.isComplete()
		}
	}
	for _, r := range runs {
		for i, t := range r.takes {
			t.isSpare = t.isSpare || hasComplete[t.part] && !t.isComplete() && !r.wasAborted(i)
		}
		r.markOverlaps()
	}
}

// wasAborted reports whether the harness was stopped in a take: it had just played the scenarios before, the take
// lacks only its last calls, and what follows, if anything, is a new start.
func (r *run) wasAborted(i int) bool {
	t := r.takes[i]
	if i < minSweep || i+1 < len(r.takes) && r.takes[i+1].part.index >= t.part.index {
		return false
	}
	for back := 1; back <= minSweep; back++ {
		earlier := r.takes[i-back]
		if earlier.isSpare || !earlier.isComplete() || earlier.part.index != t.part.index-back {
			return false
		}
	}
	isCut := false
	for step, calls := range t.calls {
		if isCut && len(calls) > 0 {
			return false
		}
		isCut = len(calls) < t.part.steps[step].call.Count
	}
	return true
}

// markSurplus looks for a scenario that was played more often than any other of its category. The harness runs whole
// categories.
func (r *run) markSurplus() {
	complete := make([][]*take, len(r.script.parts))
	for _, t := range r.takes {
		if !t.isSpare && t.isComplete() {
			complete[t.part.index] = append(complete[t.part.index], t)
		}
	}
	for i, takes := range complete {
		if len(takes) < 2 || !r.script.parts[i].isKnown {
			continue
		}
		most := 0
		for j, other := range r.script.parts {
			if j != i && other.category == r.script.parts[i].category {
				most = max(most, len(complete[j]))
			}
		}
		if most == 0 || len(takes) <= most {
			continue
		}
		retries := retriesAmong(takes)
		for _, t := range retries[:min(len(retries), len(takes)-most)] {
			t.isSpare = true
		}
	}
}

// markOverlaps casts doubt on two takes of a scenario that lie no further apart than their own calls do. Two runs may
// have been made at once, and then nothing says which call is whose.
func (r *run) markOverlaps() {
	previous := map[*part]*take{}
	for _, t := range r.takes {
		if t.isSpare {
			continue
		}
		earlier := previous[t.part]
		previous[t.part] = t
		if earlier != nil && t.first().rank-earlier.last().rank <= max(t.widestGap(), earlier.widestGap()) {
			const doubt = "two takes of the scenario overlap, and no run ID tells their calls apart"
			earlier.doubt, t.doubt = doubt, doubt
		}
	}
}

// widestGap returns how far apart two calls of a take lie at most, counted in calls. It is 0 for a take of one call.
func (t *take) widestGap() (widest int) {
	calls := slices.SortedFunc(slices.Values(t.all()), byRank)
	for i := 1; i < len(calls); i++ {
		widest = max(widest, calls[i].rank-calls[i-1].rank)
	}
	return widest
}

// retriesAmong returns the takes of one scenario that may be retries, the likeliest first: those in which nothing
// ran, then those without tags, then the latest.
func retriesAmong(takes []*take) []*take {
	isClose := func(i int) bool {
		return i > 0 && i < len(takes) && takes[i].first().Time-takes[i-1].last().Time < int64(retryWindow)
	}
	var idle, guessed, others []*take
	for i, t := range slices.Backward(takes) {
		switch {
		case !t.isGuessed && !isClose(i) && !isClose(i+1):
		case !t.ranAny():
			idle = append(idle, t)
		case t.isGuessed:
			guessed = append(guessed, t)
		default:
			others = append(others, t)
		}
	}
	return slices.Concat(idle, guessed, others)
}

// unscripted returns the calls that ran one of the benchmark's tools, and that no scenario accounts for.
func (r *run) unscripted() []*Call {
	calls := slices.Clone(r.spare)
	for _, t := range r.takes {
		if t.isSpare {
			calls = append(calls, t.all()...)
		}
	}
	calls = slices.DeleteFunc(calls, func(c *Call) bool {
		tag := r.script.find(c.Scenario)
		isOtherTool := c.Who.Tool != "" && !r.names[toolName].isTaken(c.Who.Tool)
		return !c.ran() || isOtherTool || tag != nil && !tag.isKnown
	})
	slices.SortFunc(calls, byRank)
	return calls
}
