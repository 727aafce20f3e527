package align

import (
	"maps"
	"slices"
	"time"
)

const (
	// maxAlignments bounds the rounds in which pairs teach names, and names give better pairs.
	maxAlignments = 3
	// minSuiteRun is how many scenarios calls without tags must play in full to count as a run of the harness.
	minSuiteRun = 3
	// taggedReach is how far in time a tagged call may lie from the rest of its attempt.
	taggedReach = 10 * time.Minute
)

// A run is the calls of one run ID, paired with the script.
type run struct {
	id     string
	script *script
	guess  *guess
	skew   time.Duration
	calls  []*call
	// attempts is in order of time, and has no empty attempt.
	attempts []*attempt
	// unmatched has the calls that are in no attempt.
	unmatched []*call
}

// pair fills in the run's attempts and its unmatched calls.
func (r *run) pair() {
	putInOrder(r.calls)
	r.settle()
	r.tryComponents()
	slices.SortFunc(r.unmatched, byRank)
	first := map[*attempt]int{}
	for _, t := range r.attempts {
		first[t] = t.first().rank
	}
	slices.SortFunc(r.attempts, func(a, b *attempt) int { return first[a] - first[b] })
}

// settle aligns the calls until that teaches no more names.
func (r *run) settle() {
	for range maxAlignments {
		r.attempts, r.unmatched = nil, nil
		r.alignAll()
		if !r.guess.learn(countVotes(r.attempts)) {
			break
		}
	}
}

// alignAll aligns tagged calls scenario by scenario, so that their order across scenarios does not matter. If that
// leaves gaps which calls without a tag might fill, the whole run is aligned as one.
func (r *run) alignAll() {
	var untagged []*call
	tagged := map[int][]*call{}
	for _, c := range r.calls {
		p := r.script.find(c.Scenario)
		if p == nil {
			untagged = append(untagged, c)
		} else {
			tagged[p.index] = append(tagged[p.index], c)
		}
	}
	for _, i := range slices.Sorted(maps.Keys(tagged)) {
		for _, calls := range r.uninterrupted(tagged[i]) {
			r.alignWith(r.script.parts[i:i+1], calls, taggedReach)
		}
	}
	if len(untagged) == 0 {
		return
	}
	if !r.hasGaps() {
		r.alignWith(r.script.parts, untagged, r.skew)
		return
	}
	r.attempts, r.unmatched = nil, nil
	r.alignWith(r.script.parts, r.calls, r.skew)
}

// uninterrupted cuts the calls of one scenario wherever the harness has left it and come back, since no attempt spans
// that.
func (r *run) uninterrupted(calls []*call) (all [][]*call) {
	start := 0
	for i := range calls {
		if i+1 == len(calls) || r.movedOn(calls[i], calls[i+1]) {
			all = append(all, calls[start:i+1])
			start = i + 1
		}
	}
	return all
}

// movedOn reports whether other scenarios were played between two calls: most of them, or any in a pause
// that a difference between clocks cannot explain.
func (r *run) movedOn(a, b *call) bool {
	pause := time.Duration(b.Time - a.Time)
	if a.Time == 0 || pause == 0 {
		return false
	}
	between := map[*part]bool{}
	for _, c := range r.calls[a.rank+1 : b.rank] {
		between[r.script.find(c.Scenario)] = true
	}
	delete(between, nil)
	return len(between) > 0 && pause > r.skew || 2*len(between) > len(r.script.parts)
}

// lacksOrder reports whether most calls have neither a tag nor a known place in the run.
func (r *run) lacksOrder() bool {
	lost := 0
	for _, c := range r.calls {
		if c.isUnordered && c.Scenario == "" {
			lost++
		}
	}
	return 2*lost > len(r.calls)
}

// hasGaps reports whether a scenario that passed has no complete attempt.
func (r *run) hasGaps() bool {
	isShown := map[*part]bool{}
	for _, t := range r.attempts {
		isShown[t.part] = isShown[t.part] || t.isComplete()
	}
	return slices.ContainsFunc(r.script.parts, func(p *part) bool { return p.mustShow() && !isShown[p] })
}

func (r *run) alignWith(parts []*part, calls []*call, reach time.Duration) {
	attempts, unmatched := alignParts(r.script, parts, r.guess, calls)
	unmatched = r.reorder(attempts, unmatched, reach)
	for _, t := range attempts {
		t.isGuessed = slices.ContainsFunc(t.all(), func(c *call) bool { return r.script.find(c.Scenario) == nil })
	}
	r.weigh(attempts, unmatched)
	r.attempts = append(r.attempts, slices.DeleteFunc(attempts, func(t *attempt) bool { return len(t.all()) == 0 })...)
	r.unmatched = append(r.unmatched, unmatched...)
}

// weigh marks the attempts of one alignment that cannot be relied on.
func (r *run) weigh(attempts []*attempt, unmatched []*call) {
	// Other traffic in the same log says nothing against a pairing.
	var unmatchedRanks []int
	for _, c := range unmatched {
		if r.guess.meaning(toolName, c.Who.Tool) != "" {
			unmatchedRanks = append(unmatchedRanks, c.rank)
		}
	}
	slices.Sort(unmatchedRanks)
	for start, end := 0, 0; start < len(attempts); start = end {
		complete := 0
		for ; end < len(attempts) && attempts[end].suiteRun == attempts[start].suiteRun; end++ {
			if attempts[end].isComplete() {
				complete++
			}
		}
		suiteRun := attempts[start:end]
		for i, t := range suiteRun {
			t.isSurplus = t.isGuessed && complete < min(minSuiteRun, len(r.script.parts))
			t.doubt = doubtOf(t, surroundings(suiteRun, i), unmatchedRanks)
			t.isByChance = !t.isGuessed && t.part.hasSeveralUsers() && slices.ContainsFunc(t.all(), r.isPlacedByChance)
			if t.isByChance {
				t.doubt = sameTime
			}
		}
	}
}

// isPlacedByChance reports whether neither a call's time nor its user's name says which step it is.
func (r *run) isPlacedByChance(c *call) bool {
	return c.isUnordered && c.Who.User != "" && r.guess.meaning(userName, c.Who.User) == ""
}

// surroundings returns an attempt with those on either side. Where like calls follow each other, one that is missing or
// left over may have shifted them all, so the surroundings reach to the ends of that row.
func surroundings(suiteRun []*attempt, i int) []*attempt {
	first, last := i, i
	for first > 0 && suiteRun[first-1].part.runsInto(suiteRun[first].part) {
		first--
	}
	for last+1 < len(suiteRun) && suiteRun[last].part.runsInto(suiteRun[last+1].part) {
		last++
	}
	return suiteRun[max(first-1, 0):min(last+2, len(suiteRun))]
}

// runsInto reports whether a part's last call has the tool, the user and the tenant of the next part's first.
func (p *part) runsInto(next *part) bool {
	if len(p.steps) == 0 || len(next.steps) == 0 {
		return false
	}
	a, b := p.steps[len(p.steps)-1].call, next.steps[0].call
	return a.Tool == b.Tool && a.User == b.User && a.Tenant == b.Tenant
}

const sameTime = "calls have one time, and nothing tells their order"

// doubtOf says why an attempt may have been given another's calls. The attempts around it include the attempt itself.
func doubtOf(t *attempt, around []*attempt, unmatchedRanks []int) string {
	if t.hasUnorderedSteps() {
		return sameTime
	}
	if !t.isGuessed {
		return ""
	}
	var calls []*call
	for _, other := range around {
		if !other.isComplete() && (other == t || other.part.mustShow()) {
			return "calls are missing at this place in the run"
		}
		calls = append(calls, other.all()...)
	}
	next, _ := slices.BinarySearch(unmatchedRanks, slices.MinFunc(calls, byRank).rank)
	switch {
	case next < len(unmatchedRanks) && unmatchedRanks[next] < slices.MaxFunc(calls, byRank).rank:
		return "calls are left over at this place in the run"
	case slices.ContainsFunc(t.all(), func(c *call) bool { return c.isUnordered }):
		return sameTime
	}
	return ""
}

// hasUnorderedSteps reports whether two steps that follow each other have calls that neither names nor order tell
// apart.
func (t *attempt) hasUnorderedSteps() bool {
	for i := 1; i < len(t.calls); i++ {
		if len(t.calls[i-1]) == 0 || len(t.calls[i]) == 0 {
			continue
		}
		a, b := t.calls[i-1][len(t.calls[i-1])-1], t.calls[i][0]
		if a.isUnordered && a.Time == b.Time && a.Who == b.Who {
			return true
		}
	}
	return false
}
