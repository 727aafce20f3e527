package hashchain

import (
	"sync"

	"github.com/govverify/govverify/internal/ownlog"
)

const (
	// MaxStretches bounds the pieces that one file's chain may lie in at a time.
	MaxStretches = 100_000
	// maxRecent is how many shipped lines are remembered, to know a repeat.
	maxRecent = 1 << 16
)

// A stretch is some lines of one file, each of which follows the one before.
type stretch struct {
	first, last link
	notes       []*note
	// intruded has the lines before which an arrival stands that is no link.
	intruded []int
}

// A Follower strings the links of one file into stretches. Its zero value is ready,
// and it is safe for concurrent use.
type Follower struct {
	mutex sync.Mutex
	// early holds the batches that came before their turn, and next is whose turn it is.
	early map[int]Batch
	next  int

	strangers int
	unchained int
	stretches map[*stretch]bool
	// byLast finds a stretch by its last digest, and byFirst a shipped one by the digest that it follows.
	byLast, byFirst map[digest]*stretch
	// current is the stretch of the latest bare link. It is not in byLast.
	current *stretch
	recent  map[digest]bool
	// overflow is the line from which there were too many stretches to follow, or 0.
	overflow int
}

// Add takes the batch of a chunk. A file's chunks are numbered from 0, and may be added in any order.
func (f *Follower) Add(number int, batch Batch) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if number != f.next {
		if f.early == nil {
			f.early = map[int]Batch{}
		}
		f.early[number] = batch
		return
	}
	for isThere := true; isThere; batch, isThere = f.early[f.next] {
		delete(f.early, f.next)
		f.next++
		for _, l := range batch.links {
			if l.isHook {
				l.strangers += f.unchained
			} else {
				l.strangers += f.strangers
			}
			f.follow(l)
		}
		f.strangers += batch.strangers
		f.unchained += batch.unchained
	}
}

// HasAny reports whether the file has a link, once all its batches have been added.
func (f *Follower) HasAny() bool { return len(f.stretches) > 0 }

func (f *Follower) follow(l link) {
	if f.stretches == nil {
		f.stretches = map[*stretch]bool{}
		f.byLast = map[digest]*stretch{}
		f.byFirst = map[digest]*stretch{}
		f.recent = map[digest]bool{}
	}
	switch {
	case f.overflow > 0:
	case len(f.stretches) > MaxStretches:
		f.overflow = l.line
	case l.isShipped:
		f.followShipped(l)
	default:
		f.followBare(l)
	}
}

// followBare lets a link go on from any earlier one, since several logs may have been merged by time.
func (f *Follower) followBare(l link) {
	s := f.current
	if s == nil || s.last.digest != l.previous {
		if s != nil {
			f.byLast[s.last.digest] = s
		}
		s = f.byLast[l.previous]
		delete(f.byLast, l.previous)
	}
	if s == nil {
		f.current = f.begin(l)
		return
	}
	isBetweenSpans := s.last.note != nil && s.last.note.kind == ownlog.Closing
	if l.strangers > s.last.strangers && !isBetweenSpans && len(s.intruded) < MaxLines {
		s.intruded = append(s.intruded, l.line)
	}
	s.extend(l)
	f.current = s
}

// followShipped also joins a link to the stretch that follows it.
func (f *Follower) followShipped(l link) {
	if f.recent[l.digest] {
		return
	}
	if len(f.recent) == maxRecent {
		clear(f.recent)
	}
	f.recent[l.digest] = true

	s := f.byLast[l.previous]
	delete(f.byLast, l.previous)
	if s == nil {
		s = f.begin(l)
		f.byFirst[l.previous] = s
	} else {
		s.extend(l)
	}
	after := f.byFirst[l.digest]
	if after != nil {
		delete(f.byFirst, l.digest)
		delete(f.stretches, after)
		s.last = after.last
		s.notes = concat(s.notes, after.notes)
	}
	f.byLast[s.last.digest] = s
}

func (f *Follower) begin(l link) *stretch {
	s := &stretch{first: l}
	s.extend(l)
	f.stretches[s] = true
	return s
}

func (s *stretch) extend(l link) {
	s.last = l
	if l.note != nil {
		s.notes = append(s.notes, l.note)
	}
}

// concat copies nothing for the arrivals of a log that is read backwards.
func concat(before, after []*note) []*note {
	if len(before) == 0 {
		return after
	}
	return append(before, after...)
}
