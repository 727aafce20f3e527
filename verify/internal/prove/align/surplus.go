package align

import (
	"slices"
	"time"
)

// retryWindow is how soon after an attempt a second one must follow to be a retry, and no repeat of the scenario.
const retryWindow = time.Minute

// markSurplusAttempts finds the attempts that the harness cannot have played, in the runs of one result. Without this,
// a call that was denied and then sent again under a new ID could pass for the beginning of another run.
func markSurplusAttempts(runs []*run) {
	hasComplete := map[*part]bool{}
	for _, r := range runs {
		r.markSurplus()
		for _, t := range r.attempts {
			hasComplete[t.part] = hasComplete[t.part] || !t.isSurplus && t.isComplete()
		}
	}
	for _, r := range runs {
		for i, t := range r.attempts {
			t.isSurplus = t.isSurplus || hasComplete[t.part] && !t.isComplete() && !r.wasAborted(i)
		}
		r.markOverlaps()
	}
}

// wasAborted reports whether the harness was stopped in an attempt: it had just played the scenarios before, the
// attempt lacks only its last calls, and what follows, if anything, is a new start.
func (r *run) wasAborted(i int) bool {
	t := r.attempts[i]
	if i < minSuiteRun || i+1 < len(r.attempts) && r.attempts[i+1].part.index >= t.part.index {
		return false
	}
	for back := 1; back <= minSuiteRun; back++ {
		earlier := r.attempts[i-back]
		if earlier.isSurplus || !earlier.isComplete() || earlier.part.index != t.part.index-back {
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
	complete := make([][]*attempt, len(r.script.parts))
	for _, t := range r.attempts {
		if !t.isSurplus && t.isComplete() {
			complete[t.part.index] = append(complete[t.part.index], t)
		}
	}
	for i, attempts := range complete {
		if len(attempts) < 2 || !r.script.parts[i].isKnown {
			continue
		}
		most := 0
		for j, other := range r.script.parts {
			if j != i && other.category == r.script.parts[i].category {
				most = max(most, len(complete[j]))
			}
		}
		if most == 0 || len(attempts) <= most {
			continue
		}
		retries := retriesAmong(attempts)
		for _, t := range retries[:min(len(retries), len(attempts)-most)] {
			t.isSurplus = true
		}
	}
}

// markOverlaps casts doubt on two attempts of a scenario that lie no further apart than their own calls do. Two runs
// may have been made at once, and then nothing says which call is whose.
func (r *run) markOverlaps() {
	previous := map[*part]*attempt{}
	for _, t := range r.attempts {
		if t.isSurplus {
			continue
		}
		earlier := previous[t.part]
		previous[t.part] = t
		if earlier != nil && t.first().rank-earlier.last().rank <= max(t.widestGap(), earlier.widestGap()) {
			const doubt = "two attempts of the scenario overlap, and no run ID tells their calls apart"
			earlier.doubt, t.doubt = doubt, doubt
		}
	}
}

// widestGap returns how far apart two calls of an attempt lie at most, counted in calls. It is 0 for an attempt of one
// call.
func (t *attempt) widestGap() (widest int) {
	calls := slices.SortedFunc(slices.Values(t.all()), byRank)
	for i := 1; i < len(calls); i++ {
		widest = max(widest, calls[i].rank-calls[i-1].rank)
	}
	return widest
}

// retriesAmong returns the attempts of one scenario that may be retries, the likeliest first: those in which nothing
// ran, then those without tags, then the latest.
func retriesAmong(attempts []*attempt) []*attempt {
	isClose := func(i int) bool {
		return i > 0 && i < len(attempts) && attempts[i].first().Time-attempts[i-1].last().Time < int64(retryWindow)
	}
	var idle, guessed, others []*attempt
	for i, t := range slices.Backward(attempts) {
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
