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

// An Event is a decision, a receipt or an arrival, as far as pairing needs it.
// Two events fit if they agree in every fact that both state, and lie within a window.
type Event struct {
	Facts [factCount]uint64 // Each is a key, or 0 if the fact is not stated.
	Time  int64             // It is 0 if it is not known.
	// Partner is the event that the search proposes for this one, or nil.
	Partner *Event
	// tag is a key of the arguments, or a log's number. fitsOther skips the events that have a given tag.
	tag uint64
	*origin
}

func (e *Event) shape() (s shape) {
	for i, fact := range e.Facts {
		if fact != 0 {
			s |= 1 << i
		}
	}
	if e.Time != 0 {
		s |= isTimed
	}
	return s
}

// A Window says how long before an execution its decision may lie, and how long after.
type Window struct{ Before, After int64 }

// An Index finds the decisions that fit an execution, without looking at the others.
type Index struct {
	shapes  []shape
	byShape map[shape][]*Event
	// lists groups the events of one shape by their values for the facts that another shape also states.
	lists map[uint64]*List
	built map[[2]shape]bool
}

// A List is in order of time.
type List struct {
	Events []*Event
	// nextTag gives, for each position, the next one whose event has another tag. fitsOther fills it in.
	nextTag []int32
}

// NewIndex takes decisions in order of time.
func NewIndex(decisions []*Event) *Index {
	x := &Index{byShape: map[shape][]*Event{}, lists: map[uint64]*List{}, built: map[[2]shape]bool{}}
	for _, d := range decisions {
		if x.byShape[d.shape()] == nil {
			x.shapes = append(x.shapes, d.shape())
		}
		x.byShape[d.shape()] = append(x.byShape[d.shape()], d)
	}
	return x
}

func listKey(e *Event, own, shared shape) uint64 {
	key := [factCount + 1]uint64{factCount: uint64(own)<<8 | uint64(shared)}
	for i, fact := range e.Facts {
		if shared&(1<<i) != 0 {
			key[i] = fact
		}
	}
	return model.KeyOfValue(key)
}

// A Span is the positions [From, To) of a list.
type Span struct {
	*List
	From, To int
}

// Fitting yields spans that together hold all the decisions that fit an execution.
func (x *Index) Fitting(e *Event, w Window) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for _, own := range x.shapes {
			shared := own & e.shape()
			x.build(own, shared)
			l := x.lists[listKey(e, own, shared)]
			if l == nil {
				continue
			}
			s := Span{l, 0, len(l.Events)}
			if shared&isTimed != 0 {
				s.From = sort.Search(len(l.Events), func(i int) bool { return e.Time-l.Events[i].Time <= w.Before })
				s.To = sort.Search(len(l.Events), func(i int) bool { return l.Events[i].Time-e.Time > w.After })
			}
			if s.From < s.To && !yield(s) {
				return
			}
		}
	}
}

func (x *Index) build(own, shared shape) {
	if x.built[[2]shape{own, shared}] {
		return
	}
	x.built[[2]shape{own, shared}] = true
	for _, d := range x.byShape[own] {
		key := listKey(d, own, shared)
		if x.lists[key] == nil {
			x.lists[key] = new(List)
		}
		x.lists[key].Events = append(x.lists[key].Events, d)
	}
}

// fitsOther returns a decision that fits an execution and has another tag, or nil.
func (x *Index) fitsOther(e *Event, w Window, tag uint64) *Event {
	for s := range x.Fitting(e, w) {
		if s.nextTag == nil {
			s.nextTag = make([]int32, len(s.Events))
			for i := len(s.Events) - 1; i >= 0; i-- {
				s.nextTag[i] = int32(i + 1)
				if i+1 < len(s.Events) && s.Events[i+1].tag == s.Events[i].tag {
					s.nextTag[i] = s.nextTag[i+1]
				}
			}
		}
		if s.Events[s.From].tag != tag {
			return s.Events[s.From]
		} else if next := int(s.nextTag[s.From]); next < s.To {
			return s.Events[next]
		}
	}
	return nil
}

// fits reports whether a decision fits an event.
func (e *Event) fits(d *Event, w Window) bool {
	for i, fact := range e.Facts {
		if fact != 0 && d.Facts[i] != 0 && fact != d.Facts[i] {
			return false
		}
	}
	return e.Time == 0 || d.Time == 0 || e.Time-d.Time <= w.Before && d.Time-e.Time <= w.After
}
