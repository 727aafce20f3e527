package search

import "github.com/govverify/govverify/verify/internal/link"

// maxSteps bounds the search for each event, on average. Logs of one shape need two or three.
const maxSteps = 200

// A matcher finds the decisions that are free, or that a search has not reached yet.
type matcher struct {
	index  *link.Index
	window link.Window
	skips  map[*link.List]*skips
	// search numbers the current search, and reached says how the searches came to each decision.
	search  int
	reached map[*link.Event]visit
}

// A visit is the last search that reached a decision, and the execution through which it did.
type visit struct {
	search int
	from   *link.Event
}

// skips gives, for each position of a list, the position at which a scan can resume.
type skips struct {
	nextFree, nextUnseen []int32
	// search is the number of the search that filled nextUnseen.
	search int
}

// pair gives as many executions as possible a fitting decision of their own. Each list is in order of time.
// An execution that has a partner keeps one, though it may be another. It reports whether it finished
// within its bound.
//
// This is the search for augmenting paths in a bipartite graph. A search that fails leaves its marks,
// since nothing that it saw leads to a free decision.
func pair(executions, decisions []*link.Event, w link.Window) (isFinished bool) {
	m := &matcher{
		index: link.NewIndex(decisions), window: w, skips: map[*link.List]*skips{}, search: 1, reached: map[*link.Event]visit{},
	}
	steps := maxSteps*(len(executions)+len(decisions)) + 1e6
	for _, start := range executions {
		for queue := []*link.Event{start}; len(queue) > 0 && start.Partner == nil; queue = queue[1:] {
			free := m.earliestFree(queue[0])
			if free == nil {
				steps += len(queue)
				queue = m.appendRivals(queue)
				steps -= len(queue)
				continue
			}
			m.shift(queue[0], free)
			if queue[0] != start {
				m.search++
			}
		}
		if steps < 0 {
			return false
		}
	}
	return true
}

// shift gives an execution a free decision. The decision that it held goes to the execution
// through which the search came, and so on back to the start.
func (m *matcher) shift(e, free *link.Event) {
	for {
		held := e.Partner
		e.Partner, free.Partner = free, e
		if held == nil {
			return
		}
		e, free = m.reached[held].from, held
	}
}

func (m *matcher) skipsOf(l *link.List) *skips {
	if m.skips[l] == nil {
		m.skips[l] = new(skips)
	}
	return m.skips[l]
}

func (m *matcher) earliestFree(e *link.Event) (free *link.Event) {
	for s := range m.index.Fitting(e, m.window) {
		i := first(s, &m.skipsOf(s.List).nextFree, func(i int) bool { return s.Events[i].Partner == nil })
		if i < s.To && (free == nil || s.Events[i].Time < free.Time) {
			free = s.Events[i]
		}
	}
	return free
}

// appendRivals appends the executions that hold a decision which fits the first in the queue.
// It passes over the decisions that this search has seen.
func (m *matcher) appendRivals(queue []*link.Event) []*link.Event {
	for s := range m.index.Fitting(queue[0], m.window) {
		own := m.skipsOf(s.List)
		if own.search != m.search {
			own.search = m.search
			clear(own.nextUnseen)
		}
		isUnseen := func(i int) bool { return m.reached[s.Events[i]].search != m.search }
		for s.From = first(s, &own.nextUnseen, isUnseen); s.From < s.To; s.From = first(s, &own.nextUnseen, isUnseen) {
			d := s.Events[s.From]
			m.reached[d] = visit{m.search, queue[0]}
			queue = append(queue, d.Partner)
		}
	}
	return queue
}

// first returns the first position of the span whose event is wanted, or a position past the span.
// It remembers in next what it has passed over, so an unwanted event must stay unwanted.
func first(s link.Span, next *[]int32, isWanted func(i int) bool) int {
	if *next == nil {
		*next = make([]int32, len(s.Events))
	}
	step := func(i int) int { return max(i+1, int((*next)[i])) }
	found := s.From
	for found < s.To && !isWanted(found) {
		found = step(found)
	}
	for i := s.From; i < found; {
		passed := i
		i = step(i)
		(*next)[passed] = int32(found)
	}
	return found
}
