package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/frame"
)

// A citation tells a record from the others on its line.
type citation struct {
	finding.Location
	role, request string
}

// citationOf leaves out the request of a record that is not linked by one ID.
func citationOf(step finding.Step, request string) citation {
	if step.Link != "" {
		request = step.RequestID
	}
	return citation{step.Location, step.Role, request}
}

// quote reads the cited records again. Each file is read to its end, so that its
// digest proves the quotes to be of the bytes that were judged.
func (s *reading) quote(ctx context.Context, cards []finding.Card) error {
	steps, lines := map[citation][]*finding.Step{}, map[string][]int{}
	for _, card := range cards {
		for i := range card.Timeline {
			step := &card.Timeline[i]
			at := citationOf(*step, card.RequestID)
			steps[at], lines[step.File] = append(steps[at], step), append(lines[step.File], step.Line)
		}
	}
	var files []*bundle.File
	faulty := map[*bundle.File]bool{}
	for _, item := range s.evidence.Items {
		slices.Sort(lines[item.Name])
		if len(lines[item.Name]) > 0 {
			files, faulty[item.File] = append(files, item.File), item.Fault != nil
		}
	}
	var mu sync.Mutex
	mask := s.labels.Secrets.Masker()
	found := map[citation][]quotation{}
	emit := func(r *model.Record, text []byte) {
		at := citation{
			Location: finding.Location{File: files[r.Place.File].Name, Line: r.Place.Line},
			role:     catalogue.Noun(r.Event.Role),
			request:  string(r.ID),
		}
		if steps[at] == nil {
			at.request = ""
		}
		if steps[at] != nil {
			mu.Lock()
			defer mu.Unlock()
			found[at] = keepFirst(found[at], quotation{r.Time, r.Place.Nth, excerpt(r, text, mask)}, len(steps[at]))
		}
	}
	items, err := read.Read(ctx, files, read.Options{
		Workers: s.setup.workers, Labels: s.setup.newLabels(), Mappings: s.setup.mappingsOf, Declared: s.setup.config.Declared, Named: s.setup.isNamed,
		KeepFields: true,
		NewSink:    func() read.Sink { return read.Sink{Emit: emit} },
		Wants: func(file int, chunk *frame.Chunk) bool {
			first, last := chunk.Lines()
			wanted := lines[files[file].Name]
			i, _ := slices.BinarySearch(wanted, first)
			return i < len(wanted) && wanted[i] <= last
		},
		Progress: func(done, total int64) { s.setup.progress("reading", done, total) },
	})
	for _, item := range items {
		if err == nil && item.Fault != nil && !faulty[item.File] {
			err = fmt.Errorf("%s: %s", item.Name, item.Fault.Detail)
		}
	}
	for _, card := range cards {
		used := map[citation]int{}
		for i, step := range card.Timeline {
			at := citationOf(step, card.RequestID)
			if used[at] < len(found[at]) {
				card.Timeline[i].Quote = found[at][used[at]].text
				used[at]++
			}
		}
	}
	return err
}

type quotation struct {
	time int64
	nth  uint64
	text string
}

// keepFirst keeps a line's records in the order of a timeline.
func keepFirst(list []quotation, q quotation, n int) []quotation {
	list = append(list, q)
	slices.SortStableFunc(list, func(a, b quotation) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.nth, b.nth))
	})
	return list[:min(len(list), n)]
}
