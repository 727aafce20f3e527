// Package unread finds the lines that gave no record and name a denied request,
// since any of them may be the bypass.
//
// It knows no format. While the files are read, a Collector notes the IDs of
// denials in a filter and puts the unread lines aside. Afterwards those lines are
// searched for the IDs, and each hit becomes a mention that is joined like any
// record. The filter errs only towards a mention too many, which the join drops.
// Logs without unread lines pay for the filter alone.
//
// Two other lines may hide a bypass: one that reads as a denial, whose call may have run,
// and one of a tool's own log that names a denied tool and no request.
package unread

import (
	"context"
	"errors"
	"sync"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// A Search is the unread lines and the denials of one audit.
type Search struct {
	labels  *record.Labels
	denials *filter

	mu         sync.Mutex
	collectors []*Collector
}

// NewSearch returns a search that has seen nothing. The caller closes it.
func NewSearch(labels *record.Labels) *Search { return &Search{labels: labels, denials: new(filter)} }

// A Collector serves one goroutine while the files are read.
type Collector struct {
	denials *filter
	// pending has the hashes of the denials that are not yet in the filter.
	pending []uint64
	spool   spool
	// denied has, for each tool, the seconds in which a call of it was denied.
	denied    map[string][]int64
	toolLines []toolLine
}

// NewCollector returns a collector for one goroutine.
func (s *Search) NewCollector() *Collector {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &Collector{denials: s.denials, denied: map[string][]int64{}}
	s.collectors = append(s.collectors, c)
	return c
}

// Record notes a record, if it denies or holds a call, or is a line that names only a tool.
func (c *Collector) Record(r *model.Record) {
	switch {
	case r.IsDenial():
		c.noteDenied(r)
		if len(r.ID) > 0 {
			c.denials.noteLength(r.ID)
			c.pending = append(c.pending, hashOf(r.ID))
		}
		if len(c.pending) == maxPending {
			c.fillFilter()
		}
	case r.Event.Role == model.Mention && len(r.ID) == 0 && r.Event.Tool != "":
		c.toolLines = append(c.toolLines, toolLine{r.Event.Tool, secondOf(r), r.Place})
	}
}

// maxPending is how many denials enter the filter together. The filter then stays in the processor's cache meanwhile.
const maxPending = 1 << 15

func (c *Collector) fillFilter() {
	c.denials.add(c.pending...)
	c.pending = c.pending[:0]
}

// Line puts aside a copy of a line that gave no record.
func (c *Collector) Line(place model.Place, text []byte) { c.spool.add(place, text) }

// Err returns the first failure to put a line aside.
func (c *Collector) Err() error { return c.spool.err }

// A Sink takes the mentions of one goroutine.
type Sink interface {
	Add(*model.Record)
	Flush() error
}

// Run searches the lines, once all files are read.
func (s *Search) Run(ctx context.Context, newSink func() Sink) error {
	for _, c := range s.collectors {
		c.fillFilter()
	}
	var group sync.WaitGroup
	errs := make([]error, len(s.collectors))
	for i, c := range s.collectors {
		if c.spool.isEmpty() {
			continue
		}
		group.Go(func() {
			sink, interner := newSink(), s.labels.NewInterner()
			finder := finder{denials: s.denials}
			err := c.spool.each(ctx, func(place model.Place, text []byte) {
				for _, m := range finder.find(text) {
					remark := record.Remark{Role: model.Mention, ID: m.id, Run: m.run, Reason: m.key, Denies: m.denies}
					sink.Add(interner.Remark(remark, place))
				}
			})
			errs[i] = errors.Join(err, sink.Flush())
		})
	}
	group.Wait()
	return errors.Join(append(errs, s.searchTools(newSink))...)
}

// Close removes the scratch files.
func (s *Search) Close() error {
	var errs []error
	for _, c := range s.collectors {
		errs = append(errs, c.spool.close())
	}
	return errors.Join(errs...)
}
