// Package sorter puts any number of items in order, within a fixed amount of memory.
//
// An item is a key and some bytes. Items are ordered by their keys, and then by their
// bytes, so the order does not depend on which writer took an item, or when. A writer
// sorts what it holds whenever its share of the memory is full, and appends that run
// to a scratch file. Reading merges the runs.
package sorter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/govverify/govverify/internal/scratch"
)

const (
	// leastShare is what a writer may hold under any limit, in bytes.
	leastShare = 64 << 10
	// maxShare keeps a writer's offsets within 32 bits, and its sorting near the processor's cache.
	maxShare = 8 << 20
	// leastFanIn is how many runs are merged at once under any limit.
	leastFanIn = 16
)

// A Key orders items, by Major and then by Minor.
type Key struct{ Major, Minor uint64 }

// Compare returns a negative number if k comes before other, and 0 if they are equal.
func (k Key) Compare(other Key) int {
	if k.Major != other.Major {
		return cmp.Compare(k.Major, other.Major)
	}
	return cmp.Compare(k.Minor, other.Minor)
}

// Signed maps a number to a part of a key that is ordered as the number is.
func Signed(n int64) uint64 { return uint64(n) ^ 1<<63 }

// Unsigned is the reverse of Signed.
func Unsigned(part uint64) int64 { return int64(part ^ 1<<63) }

// A Sorter takes items through its writers, and gives them back in order.
type Sorter struct {
	share int
	fanIn int

	mu      sync.Mutex
	writers []*Writer
}

// New returns a sorter that uses about memory bytes with so many writers.
func New(memory, writers int) *Sorter {
	// Half of the memory is the writers', and half holds a block of each run that is being merged.
	return &Sorter{
		share: min(max(memory/(2*writers), leastShare), maxShare),
		fanIn: max(memory/(2*blockSize), leastFanIn),
	}
}

// NewWriter returns a writer for one goroutine.
func (s *Sorter) NewWriter() *Writer {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := &Writer{share: s.share}
	s.writers = append(s.writers, w)
	return w
}

// Each visits the items in order, until visit returns an error. The bytes are valid
// only during the visit. No writer may be used meanwhile.
func (s *Sorter) Each(ctx context.Context, visit func(Key, []byte) error) error {
	var runs []run
	var held []cursor
	var sorting sync.WaitGroup
	for _, w := range s.writers {
		if w.err != nil {
			return w.err
		}
	}
	for _, w := range s.writers {
		sorting.Go(w.sort)
		runs = append(runs, w.runs...)
		held = append(held, w.held())
	}
	sorting.Wait()
	runs, err := s.reduce(ctx, runs)
	if err != nil {
		return err
	}
	return merge(ctx, append(held, cursorsOf(runs)...), visit)
}

// reduce merges runs into longer ones until all can be read at once.
func (s *Sorter) reduce(ctx context.Context, runs []run) ([]run, error) {
	for len(runs) > s.fanIn {
		longer := newRunWriter(runs[0].scratch)
		if err := merge(ctx, cursorsOf(runs[:s.fanIn]), longer.add); err != nil {
			return nil, err
		}
		if err := longer.flush(); err != nil {
			return nil, err
		}
		runs = append(runs[s.fanIn:], longer.run)
	}
	return runs, nil
}

// Close removes the scratch files, and leaves the sorter empty.
func (s *Sorter) Close() error {
	var errs []error
	for _, w := range s.writers {
		errs = append(errs, w.scratch.Close())
	}
	s.writers = nil
	return errors.Join(errs...)
}

// A Writer holds one goroutine's items. If it cannot write a run, it drops all further
// items, and Each returns the error.
type Writer struct {
	share   int
	entries []entry
	data    []byte
	scratch scratch.File
	runs    []run
	err     error
}

// An entry is an item that a writer holds. Its bytes are data[start:end].
type entry struct {
	key        Key
	start, end uint32
}

const entrySize = 24

// Add stores a copy of an item.
func (w *Writer) Add(key Key, item []byte) {
	start := len(w.data)
	w.data = append(w.data, item...)
	w.entries = append(w.entries, entry{key: key, start: uint32(start), end: uint32(len(w.data))})
	if len(w.data)+len(w.entries)*entrySize < w.share {
		return
	}
	if w.err == nil {
		w.err = w.spill()
	}
	w.entries = w.entries[:0]
	w.data = w.data[:0]
}

func (w *Writer) item(e entry) []byte { return w.data[e.start:e.end] }

func (w *Writer) sort() {
	slices.SortFunc(w.entries, func(a, b entry) int {
		if a.key != b.key {
			return a.key.Compare(b.key)
		}
		return bytes.Compare(w.item(a), w.item(b))
	})
}

// spill writes what the writer holds as one run.
func (w *Writer) spill() error {
	w.sort()
	out := newRunWriter(&w.scratch)
	for _, e := range w.entries {
		if err := out.add(e.key, w.item(e)); err != nil {
			return err
		}
	}
	err := out.flush()
	w.runs = append(w.runs, out.run)
	return err
}
