package prove

import (
	"maps"
	"slices"
	"time"
)

const (
	// maxAlignments bounds the rounds in which pairs teach names, and names give better pairs.
	maxAlignments = 3
	// minSweep is how many scenarios calls without tags must play in full to count as a run of the harness.
	minSweep = 3
	// taggedReach is how far in time a tagged call may lie from the rest of its take.
	taggedReach = 10 * time.Minute
)

// A run is the calls of one run ID, paired with the script.
type run struct {
	id     string
	script *script
	guess  *guess
	skew   time.Duration
	calls  []*Call
	// takes is in order of time, and has no empty take.
	takes []*take
	// spare has the calls that are in no take.
	spare []*Call
	names *names
}

// pair fills in the run's takes, its spare calls and its names.
func (r *run) pair() {
	putInOrder(r.calls)
	r.settle()
	r.tryCircles()
	slices.SortFunc(r.spare, byRank)
	first := map[*take]int{}
	for _, t := range r.takes {
		first[t] = t.first().rank
	}
	slices.SortFunc(r.takes, func(a, b *take) int { return first[a] - first[b] })
	r.names = learnNames(r.guess.vocabularies, r.takes)
}

// settle aligns the calls until that teaches no more names.
func (r *run) settle() {
	for range maxAlignments {
		r.takes, r.spare = nil, nil
		r.alignAll()
		if !r.guess.learn(countVotes(r.takes)) {
			break
		}
	}
}

// alignAll aligns tagged calls scenario by scenario, so that their order across scenarios does not matter. If that
// leaves gaps which calls without a tag might fill, the whole run is aligned as one.
func (r *run) alignAll() {
	var untagged []*Call
	tagged := map[int][]*Call{}
	for _, c := range r.calls {
		p := r.script.find(c.Scenario)
		if p == nil {
			untagged = append(untagged, c)
		} else {
			tagged[p.index] = append(tagged[p.index], c)
		}
	}
	for _, i := range slices.Sorted(maps.Keys(tagged)) {
		for _, calls := range r.sittings(tagged[i]) {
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
	r.takes, r.spare = nil, nil
	r.alignWith(r.script.parts, r.calls, r.skew)
}

// sittings cuts the calls of one scenario wherever the harness has left it and come back, since no take spans that.
func (r *run) sittings(calls []*Call) (all [][]*Call) {
	start := 0
	for i := range calls {
		if i+1 == len(calls) || r.movedOn(calls[i], calls[i+1]) {
			all = append(all, calls[start:i+1])
			start = i + 1
		}
	}
	return all
}

// movedOn reports whether other scenarios were played between two calls: any in a long pause, or most in a short one.
func (r *run) movedOn(a, b *Call) bool {
	pause := time.Duration(b.Time - a.Time)
	if a.Time == 0 || pause <= r.skew {
		return false
	}
	between := map[*part]bool{}
	for _, c := range r.calls[a.rank+1 : b.rank] {
		between[r.script.find(c.Scenario)] = true
	}
	delete(between, nil)
	return len(between) > 0 && pause > retryWindow || 2*len(between) > len(r.script.parts)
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

// hasGaps reports whether a scenario that passed has no complete take.
func (r *run) hasGaps() bool {
	isShown := map[*part]bool{}
	for _, t := range r.takes {
		isShown[t.part] = isShown[t.part] || t.isComplete()
	}
	return slices.ContainsFunc(r.script.parts, func(p *part) bool { return p.mustShow() && !isShown[p] })
}

func (r *run) alignWith(parts []*part, calls []*Call, reach time.Duration) {
	takes, spare := align(r.script, parts, r.guess, calls)
	spare = r.reorder(takes, spare, reach)
	for _, t := range takes {
		t.isGuessed = slices.ContainsFunc(t.all(), func(c *Call) bool { return r.script.find(c.Scenario) == nil })
	}
	r.weigh(takes, spare)
	r.takes = append(r.takes, slices.DeleteFunc(takes, func(t *take) bool { return len(t.all()) == 0 })...)
	r.spare = append(r.spare, spare...)
}

// weigh marks the takes of one alignment that cannot be relied on.
func (r *run) weigh(takes []*take, spare []*Call) {
	// Other traffic in the same log says nothing against a pairing.
	var spareRanks []int
	for _, c := range spare {
		if r.guess.meaning(toolName, c.Who.Tool) != "" {
			spareRanks = append(spareRanks, c.rank)
		}
	}
	slices.Sort(spareRanks)
	for start, end := 0, 0; start < len(takes); start = end {
		complete := 0
		for ; end < len(takes) && takes[end].sweep == takes[start].sweep; end++ {
			if takes[end].isComplete() {
				complete++
			}
		}
		sweep := takes[start:end]
		for i, t := range sweep {
			t.isSpare = t.isGuessed && complete < min(minSweep, len(r.script.parts))
			t.doubt = doubtOf(t, surroundings(sweep, i), spareRanks)
			t.isByChance = !t.isGuessed && t.part.hasSeveralUsers() && slices.ContainsFunc(t.all(), r.isPlacedByChance)
			if t.isByChance {
				t.doubt = isTied
			}
		}
	}
}

// isPlacedByChance reports whether neither a call's time nor its user's name says which step it is.
func (r *run) isPlacedByChance(c *Call) bool {
	return c.isUnordered && c.Who.User != "" && r.guess.meaning(userName, c.Who.User) == ""
}

// surroundings returns a take with those on either side. Where like calls follow each other, one that is missing or
// left over may have shifted them all, so the surroundings reach to the ends of that row.
func surroundings(sweep []*take, i int) []*take {
	first, last := i, i
	for first > 0 && sweep[first-1].part.runsInto(sweep[first].part) {
		first--
	}
	for last+1 < len(sweep) && sweep[last].part.runsInto(sweep[last+1].part) {
		last++
	}
	return sweep[max(first-1, 0):min(last+2, len(sweep))]
}

// runsInto reports whether a part's last call has the tool, the user and the tenant of the next part's first.
func (p *part) runsInto(next *part) bool {
	if len(p.steps) == 0 || len(next.steps) == 0 {
		return false
	}
	a, b := p.steps[len(p.steps)-1].call, next.steps[0].call
	return a.Tool == b.Tool && a.User == b.User && a.Tenant == b.Tenant
}

const isTied = "calls have one time, and nothing tells their order"

// doubtOf says why a take may have been given another's calls. The takes around it include the take itself.
func doubtOf(t *take, around []*take, spareRanks []int) string {
	if t.hasTiedSteps() {
		return isTied
	}
	if !t.isGuessed {
		return ""
	}
	var calls []*Call
	for _, other := range around {
		if !other.isComplete() && (other == t || other.part.mustShow()) {
			return "calls are missing at this place in the run"
		}
		calls = append(calls, other.all()...)
	}
	next, _ := slices.BinarySearch(spareRanks, slices.MinFunc(calls, byRank).rank)
	switch {
	case next < len(spareRanks) && spareRanks[next] < slices.MaxFunc(calls, byRank).rank:
		return "calls are left over at this place in the run"
	case slices.ContainsFunc(t.all(), func(c *Call) bool { return c.isUnordered }):
		return isTied
	}
	return ""
}

// hasTiedSteps reports whether two steps that follow each other have calls that neither names nor order tell apart.
func (t *take) hasTiedSteps() bool {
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
