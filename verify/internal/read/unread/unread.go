// Package unread finds the lines that gave no record and name a denied request,
// since any of them may be the bypass.
//
// It knows no format. While the files are read, a Collector notes the IDs of
// denials in a filter and puts the unread lines aside. Afterwards those lines are
// searched for the IDs, and each hit becomes a mention that is joined like any
// record. The filter errs only towards a mention too many, which the join drops.
// Logs without unread lines pay for the filter alone.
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
	spool   spool
}

// NewCollector returns a collector for one goroutine.
func (s *Search) NewCollector() *Collector {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &Collector{denials: s.denials}
	s.collectors = append(s.collectors, c)
	return c
}

// Record notes a record, if it denies or holds a call.
func (c *Collector) Record(r *model.Record) {
	event := r.Event
	if event.Role == model.Decision && (event.Effect == model.No || event.Effect == model.Hold) && len(r.ID) > 0 {
		c.denials.add(r.ID)
	}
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
	var group sync.WaitGroup
	errs := make([]error, len(s.collectors))
	for i, c := range s.collectors {
		if c.spool.isEmpty() || s.denials.isEmpty() {
			continue
		}
		group.Go(func() {
			sink := newSink()
			finder := finder{denials: s.denials}
			err := c.spool.each(ctx, func(place model.Place, text []byte) {
				for _, m := range finder.find(text) {
					mention := s.labels.NewMention(m.id, place, m.key, m.run)
					sink.Add(&mention)
				}
			})
			errs[i] = errors.Join(err, sink.Flush())
		})
	}
	group.Wait()
	return errors.Join(errs...)
}

// Close removes the scratch files.
func (s *Search) Close() error {
	var errs []error
	for _, c := range s.collectors {
		errs = append(errs, c.spool.close())
	}
	return errors.Join(errs...)
}
