package align

import (
	"math"
	"slices"

	"github.com/govverify/govverify/verify/finding"
)

// These are the costs of an alignment, which is the cheapest way to read the calls as suite runs.
const (
	// costOfOutcome only chooses between alignments that are otherwise equal, as when one of several like calls is
	// missing or unmatched. It is too small ever to change a pairing that has no such choice.
	costOfOutcome = 1
	// costOfStranger is for a name that is absent or not yet understood, and costOfRhythm for one that changes from
	// one call to the next where the script's does not, or the reverse.
	costOfStranger = 2_000
	costOfRhythm   = 6_000
	// costOfAgent is for an agent that the scenario has in another step.
	costOfAgent = 10_000
	// costOfName is for another user, or another tenant. Both together cost less than an unmatched and a missing call.
	costOfName = 30_000
	// costOfUnmatched is for each call that is left over, and costOfMissing for a step or scenario that lacks any number.
	costOfUnmatched = 50_000
	costOfMissing   = 50_000
	// costOfExcused is for calls that may well be missing, and for any call where the steps are not known.
	costOfExcused = 10_000
	// costOfCategory is for a suite run that begins or ends with a category, and not with the script.
	costOfCategory = 10_000
	// costOfRestart is for starting again. It is more than two unmatched calls, and less than the shortest category.
	costOfRestart = 110_000
	// costOfRepeat is for starting one scenario again, where tags say that the calls are its own.
	costOfRepeat = 10_000
	impossible   = math.MaxInt / 4
)

// A segment is the positions of one step, each of which holds one call. A part whose steps are not known ends in a
// segment that has no step, and whose one position holds no call.
type segment struct {
	part *part
	// step is nil if the segment has none, and index is its place among the part's steps.
	step       *step
	index      int
	start, end int
	// partEnd is the index of the next part's first segment.
	partEnd int
	// opensPart and opensCategory say that the segment is the first of its part, and of its category.
	opensPart, opensCategory bool
}

// An aligner pairs calls with a script by dynamic programming. Its state is the number of positions that lie behind,
// and the table has one row for each call, so time and memory grow with the calls times the positions.
type aligner struct {
	script *script
	guess  *guess
	// segments ends with an empty one, at the end of the script.
	segments  []segment
	segmentAt []int
	restart   int

	// advanced says, for each call and each state after it, that the call filled the position before that state.
	advanced []uint64
	// jumps has, for each call and for the end, how the start of each segment was reached.
	jumps []jump
}

// A jump leaves positions empty. It comes from a state in the same row.
type jump struct {
	from uint16
	kind jumpKind
}

type jumpKind uint8

const (
	noJump jumpKind = iota
	skips
	restarts
)

// alignParts pairs calls, which are in order, with some parts of the script. It returns an attempt for every scenario
// that a suite run passes over, even an empty one, and the calls that are left over.
func alignParts(s *script, parts []*part, g *guess, calls []*call) (attempts []*attempt, unmatched []*call) {
	a := &aligner{script: s, guess: g, restart: costOfRestart}
	if len(parts) == 1 {
		a.restart = costOfRepeat
	}
	a.layOut(parts)
	states := len(a.segmentAt)
	a.advanced = make([]uint64, (len(calls)*states+63)/64)
	a.jumps = make([]jump, (len(calls)+1)*len(a.segments))

	costs, next := slices.Repeat([]int{impossible}, states), make([]int, states)
	for _, s := range a.segments {
		if s.opensCategory {
			costs[s.start] = min(s.start, 1) * costOfCategory
		}
	}
	for i := range calls {
		a.skip(i, costs)
		a.consume(i, calls, costs, next)
		costs, next = next, costs
	}
	a.skip(len(calls), costs)
	end, _ := a.cheapestStop(costs)
	return a.traceBack(calls, end)
}

func (a *aligner) layOut(parts []*part) {
	add := func(s segment, positions int) {
		s.start, s.end = len(a.segmentAt), len(a.segmentAt)+positions
		a.segmentAt = append(a.segmentAt, slices.Repeat([]int{len(a.segments)}, positions)...)
		a.segments = append(a.segments, s)
	}
	for i, p := range parts {
		first := len(a.segments)
		for j := range p.steps {
			add(segment{part: p, step: &p.steps[j], index: j}, p.steps[j].call.Count)
		}
		if !p.isKnown || len(p.steps) == 0 {
			add(segment{part: p}, 1)
		}
		a.segments[first].opensPart = true
		a.segments[first].opensCategory = i == 0 || parts[i-1].category != p.category
		for j := first; j < len(a.segments); j++ {
			a.segments[j].partEnd = len(a.segments)
		}
	}
	add(segment{}, 1)
}

// cheapestStop returns the state in which a suite run ends most cheaply, and what that costs.
func (a *aligner) cheapestStop(costs []int) (state, cost int) {
	state = len(costs) - 1
	cost = costs[state]
	for _, s := range slices.Backward(a.segments[:len(a.segments)-1]) {
		for position := s.start; position < s.end; position++ {
			stop := costs[position] + costOfMissing + costOfCategory
			if position == s.start && s.opensCategory {
				stop = costs[position] + costOfCategory
			}
			if stop < cost {
				state, cost = position, stop
			}
		}
	}
	return state, cost
}

// skip lowers the cost of each state that can be reached by starting again, or by leaving positions empty.
func (a *aligner) skip(row int, costs []int) {
	jumps := a.jumps[row*len(a.segments):]
	offer := func(segment, from, cost int, kind jumpKind) {
		state := a.segments[segment].start
		if cost < costs[state] {
			costs[state] = cost
			jumps[segment] = jump{from: uint16(from), kind: kind}
		}
	}
	stop, costOfStop := a.cheapestStop(costs)
	for i, s := range a.segments {
		if s.opensCategory {
			offer(i, stop, costOfStop+a.restart+min(s.start, 1)*costOfCategory, restarts)
		}
	}
	for i, s := range a.segments[:len(a.segments)-1] {
		missing := s.costOfMissing()
		if s.opensPart {
			offer(s.partEnd, s.start, costs[s.start]+missing, skips)
		}
		for position := s.start; position < s.end; position++ {
			offer(i+1, position, costs[position]+missing, skips)
		}
	}
}

func (s *segment) costOfMissing() int {
	switch {
	case s.step == nil:
		return 0
	case s.part.mustShow():
		return costOfMissing
	case s.part.isKnown && s.part.status == finding.Failed:
		return costOfMissing - costOfExcused
	}
	return costOfExcused
}

// consume works out the cost of each state after one more call, which either fills a position or is left over.
func (a *aligner) consume(row int, calls []*call, costs, next []int) {
	v := a.view(calls, row)
	next[0] = impossible
	isOutsider := a.guess.isOutsider(&v)
	for i := range a.segments {
		s := &a.segments[i]
		unmatched := costOfUnmatched
		if v.mayBeLooseIn(s.part) {
			unmatched = costOfExcused
		}
		if isOutsider {
			unmatched = costOfStranger
		}
		first, others := impossible, impossible
		if !a.guess.isOtherTraffic(&v, s.step) {
			first, others = a.costsOfPairing(&v, i)
		}
		for position := s.start; position < s.end; position++ {
			stay := min(costs[position]+unmatched, impossible)
			if stay < next[position] {
				next[position] = stay
			} else if position > 0 {
				bit := row*len(costs) + position
				a.advanced[bit/64] |= 1 << (bit % 64)
			}
			if position+1 < len(next) {
				next[position+1] = min(costs[position]+first+v.costOfOutcome(s, position), impossible)
			}
			first = others
		}
	}
}

// traceBack follows the cheapest alignment from its end to its beginning.
func (a *aligner) traceBack(calls []*call, state int) (attempts []*attempt, unmatched []*call) {
	suiteRun := 0
	attemptAt := func(state int) *attempt {
		p := a.segments[a.segmentAt[state]].part
		if len(attempts) == 0 || attempts[len(attempts)-1].part != p || attempts[len(attempts)-1].suiteRun != suiteRun {
			attempts = append(attempts, newAttempt(p, suiteRun))
		}
		return attempts[len(attempts)-1]
	}
	for row := len(calls); row >= 0; row-- {
		for kind := skips; kind == skips && a.segments[a.segmentAt[state]].start == state; {
			jump := a.jumps[row*len(a.segments)+a.segmentAt[state]]
			kind = jump.kind
			switch kind {
			case skips:
				state = int(jump.from)
				attemptAt(state)
			case restarts:
				state = int(jump.from)
				suiteRun++
			}
		}
		if row == 0 {
			break
		}
		c, v := calls[row-1], a.view(calls, row-1)
		bit := (row-1)*len(a.segmentAt) + state
		switch {
		case a.advanced[bit/64]&(1<<(bit%64)) != 0:
			state--
			t, step := attemptAt(state), a.segments[a.segmentAt[state]].index
			t.calls[step] = append(t.calls[step], c)
		case v.mayBeLooseIn(a.segments[a.segmentAt[state]].part):
			t := attemptAt(state)
			t.loose = append(t.loose, c)
		default:
			unmatched = append(unmatched, c)
		}
	}
	slices.Reverse(attempts)
	for _, t := range attempts {
		slices.Reverse(t.loose)
		for _, calls := range t.calls {
			slices.Reverse(calls)
		}
	}
	return attempts, unmatched
}
