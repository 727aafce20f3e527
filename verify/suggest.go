package verify

import (
	"context"
	"sync/atomic"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/internal/explain/suggest"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read"
)

// maxSuggestions is how many files of one audit get a suggestion.
const maxSuggestions = 32

// A mentionSink stores mentions, and notes which files have one.
type mentionSink struct {
	*link.Writer
	hasMention []atomic.Bool
}

func (s mentionSink) Add(r *model.Record) {
	s.hasMention[r.Place.File].Store(true)
	s.Writer.Add(r)
}

// suggest says, for the files that gave no record and those with a line that names a denial, how they
// might be read. Other files cost nothing.
func (s *reading) suggest(ctx context.Context, items []*read.Item) (map[*read.Item]*suggest.Suggestion, error) {
	if s.hasMention == nil {
		return nil, nil // The files were only skimmed.
	}
	var wanted []*read.Item
	var samples []*suggest.Sample
	for i, item := range items {
		isUnread := !item.HasRecords() && item.Ignored > item.Dismissed
		if item.Kind != read.Data || !isUnread && !s.hasMention[i].Load() || len(wanted) == maxSuggestions {
			continue
		}
		sample, err := suggest.Take(ctx, item, s.setup.mappingsOf(item.File))
		if err != nil {
			return nil, err
		}
		wanted, samples = append(wanted, item), append(samples, sample)
	}
	overlap := suggest.NewOverlap(samples...)
	if err := overlap.AddStored(ctx, s.store); err != nil {
		return nil, err
	}
	suggestions := map[*read.Item]*suggest.Suggestion{}
	for i, suggestion := range suggest.All(samples, overlap) {
		suggestions[wanted[i]] = suggestion
	}
	return suggestions, nil
}

// suggestFromOwn holds the lines of a file that gave no record against those of the same file that did.
func (s *setup) suggestFromOwn(ctx context.Context, item *read.Item) (*suggest.Suggestion, error) {
	sample, err := suggest.Take(ctx, item, s.mappingsOf(item.File))
	if err != nil {
		return nil, err
	}
	overlap := suggest.NewOverlap(sample)
	if item.HasRecords() && !overlap.IsEmpty() {
		sink := read.Sink{Emit: func(r *model.Record, _ []byte) { overlap.Add(r) }}
		_, err = read.Read(ctx, []*bundle.File{item.File}, read.Options{
			Workers: s.workers, Labels: s.newLabels(), Mappings: s.mappingsOf, Declared: s.config.Declared, Named: s.isNamed,
			NewSink: func() read.Sink { return sink },
		})
	}
	return suggest.All([]*suggest.Sample{sample}, overlap)[0], err
}
