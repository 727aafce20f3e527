package link

import (
	"iter"
	"sort"

	"github.com/govverify/govverify/verify/internal/model"
)

// The facts by which two events may differ.
const (
	tool = iota
	actor
	tenant
	arguments
	trace
	run
	requestID
	factCount
)

// A shape has one bit for each fact that an event states, and the bit isTimed if the event has a time.
type shape uint8

const isTimed shape = 1 << factCount

// An event is a decision or an execution, as far as pairing needs it.
// Two events fit if they agree in every fact that both state, and lie within a window.
type event struct {
	facts [factCount]uint64 // Each is a key, or 0 if the fact is not stated.
	time  int64             // It is 0 if it is not known.
	// tag is the value by which fitsOther tells events apart.
	tag     uint64
	partner *event
	// seenIn is the last search that reached this decision, and from is the execution through which it did.
	from   *event
	seenIn int
	*origin
}

func (e *event) shape() (s shape) {
	for i, fact := range e.facts {
		if fact != 0 {
			s |= 1 << i
		}
	}
	if e.time != 0 {
		s |= isTimed
	}
	return s
}

// A window says how long before an execution its decision may lie, and how long after.
type window struct{ before, after int64 }

// An index finds the decisions that fit an execution, without looking at the others.
type index struct {
	shapes  []shape
	byShape map[shape][]*event
	// lists groups the events of one shape by their values for the facts that another shape also states.
	lists map[uint64]*list
	built map[[2]shape]bool
}

// A list is in order of time.
type list struct {
	events []*event
	// nextFree, nextUnseen and nextTag are skip pointers. Each gives the position at which a scan can resume.
	nextFree, nextUnseen, nextTag []int32
	// search is the number of the search that filled nextUnseen.
	search int
}

// newIndex takes decisions in order of time.
func newIndex(decisions []*event) *index {
	x := &index{byShape: map[shape][]*event{}, lists: map[uint64]*list{}, built: map[[2]shape]bool{}}
	for _, d := range decisions {
		if x.byShape[d.shape()] == nil {
			x.shapes = append(x.shapes, d.shape())
		}
		x.byShape[d.shape()] = append(x.byShape[d.shape()], d)
	}
	return x
}

func listKey(e *event, own, shared shape) uint64 {
	key := [factCount + 1]uint64{factCount: uint64(own)<<8 | uint64(shared)}
	for i, fact := range e.facts {
		if shared&(1<<i) != 0 {
			key[i] = fact
		}
	}
	return model.KeyOfValue(key)
}

// A span is the positions [from, to) of a list.
type span struct {
	*list
	from, to int
}

// fitting yields spans that together hold all the decisions that fit an execution.
func (x *index) fitting(e *event, w window) iter.Seq[span] {
	return func(yield func(span) bool) {
		for _, own := range x.shapes {
			shared := own & e.shape()
			x.build(own, shared)
			l := x.lists[listKey(e, own, shared)]
			if l == nil {
				continue
			}
			s := span{l, 0, len(l.events)}
			if shared&isTimed != 0 {
				s.from = sort.Search(len(l.events), func(i int) bool { return e.time-l.events[i].time <= w.before })
				s.to = sort.Search(len(l.events), func(i int) bool { return l.events[i].time-e.time > w.after })
			}
			if s.from < s.to && !yield(s) {
				return
			}
		}
	}
}

func (x *index) build(own, shared shape) {
	if x.built[[2]shape{own, shared}] {
		return
	}
	x.built[[2]shape{own, shared}] = true
	for _, d := range x.byShape[own] {
		key := listKey(d, own, shared)
		if x.lists[key] == nil {
			x.lists[key] = new(list)
		}
		x.lists[key].events = append(x.lists[key].events, d)
	}
}

// first returns the first position of the span whose event is wanted, or a position past the span.
// It remembers in next what it has passed over, so an unwanted event must stay unwanted.
func (s span) first(next *[]int32, isWanted func(i int) bool) int {
	if *next == nil {
		*next = make([]int32, len(s.events))
	}
	step := func(i int) int { return max(i+1, int((*next)[i])) }
	found := s.from
	for found < s.to && !isWanted(found) {
		found = step(found)
	}
	for i := s.from; i < found; {
		passed := i
		i = step(i)
		(*next)[passed] = int32(found)
	}
	return found
}

// fitsOther returns a decision that fits an execution and has another tag, or nil.
func (x *index) fitsOther(e *event, w window, tag uint64) *event {
	for s := range x.fitting(e, w) {
		i := s.from
		if s.events[i].tag == tag {
			i = s.first(&s.nextTag, func(i int) bool { return s.events[i].tag != tag })
		}
		if i < s.to {
			return s.events[i]
		}
	}
	return nil
}

// maxSteps bounds the search for each event, on average. Logs of one shape need two or three.
const maxSteps = 200

// pair gives as many executions as possible a fitting decision of their own. Each list is in order of time.
// An execution that has a partner keeps one, though it may be another. It reports whether it finished
// within its bound.
//
// This is the search for augmenting paths in a bipartite graph. A search that fails leaves its marks,
// since nothing that it saw leads to a free decision.
func pair(executions, decisions []*event, w window) (isFinished bool) {
	x := newIndex(decisions)
	for _, d := range decisions {
		d.seenIn = 0
	}
	search, steps := 1, maxSteps*(len(executions)+len(decisions))+1e6
	for _, start := range executions {
		if start.partner != nil {
			continue
		}
		for queue := []*event{start}; len(queue) > 0 && start.partner == nil; queue = queue[1:] {
			free := x.earliestFree(queue[0], w)
			if free == nil {
				steps += len(queue)
				queue = x.appendRivals(queue, w, search)
				steps -= len(queue)
				continue
			}
			shift(queue[0], free)
			if queue[0] != start {
				search++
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
func shift(e, free *event) {
	for {
		held := e.partner
		e.partner, free.partner = free, e
		if held == nil {
			return
		}
		e, free = held.from, held
	}
}

func (x *index) earliestFree(e *event, w window) (free *event) {
	for s := range x.fitting(e, w) {
		i := s.first(&s.nextFree, func(i int) bool { return s.events[i].partner == nil })
		if i < s.to && (free == nil || s.events[i].time < free.time) {
			free = s.events[i]
		}
	}
	return free
}

// appendRivals appends the executions that hold a decision which fits the first in the queue.
// It passes over the decisions that this search has seen.
func (x *index) appendRivals(queue []*event, w window, search int) []*event {
	for s := range x.fitting(queue[0], w) {
		if s.search != search {
			s.search = search
			clear(s.nextUnseen)
		}
		isUnseen := func(i int) bool { return s.events[i].seenIn != search }
		for s.from = s.first(&s.nextUnseen, isUnseen); s.from < s.to; s.from = s.first(&s.nextUnseen, isUnseen) {
			d := s.events[s.from]
			d.seenIn, d.from = search, queue[0]
			queue = append(queue, d.partner)
		}
	}
	return queue
}
