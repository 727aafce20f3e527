package suggest

import (
	"context"
	"fmt"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// maxSampled is how many records of each log are searched for the IDs of another.
const maxSampled = 1000

// A heldValue is the value of an unknown key in a record.
type heldValue struct {
	place model.Place
	side  evidence.Side
	path  string
}

// UndeclaredKeys looks for a key that holds the request IDs of the other side, where some side's IDs are foreign.
// It returns a fault for each such key, and the sides that must not be accused meanwhile.
func UndeclaredKeys(
	ctx context.Context, store *link.Store, e *evidence.Evidence, foreign map[evidence.Side]bool,
) (faults []evidence.Fault, doubted map[evidence.Side]bool, err error) {
	if len(foreign) == 0 {
		return nil, nil, nil
	}
	values, err := sampleValues(ctx, store, e)
	if err != nil || len(values) == 0 {
		return nil, nil, err
	}
	var mu sync.Mutex
	doubted = map[evidence.Side]bool{}
	first := map[heldValue]heldValue{}
	err = eachRecord(ctx, store, func(r *model.Record) {
		for _, v := range values[r.Key] {
			side := e.SideOf(r)
			if side.Decides == v.side.Decides || !foreign[side] && !foreign[v.side] {
				continue
			}
			mu.Lock()
			at := heldValue{side: v.side, path: v.path}
			if known, ok := first[at]; !ok || v.place.Compare(known.place) < 0 {
				first[at] = v
			}
			doubted[side], doubted[v.side] = true, true
			mu.Unlock()
		}
	})
	for _, v := range first {
		at := e.Locate(v.place)
		configuration := source.Configuration(source.Declaration(at.File, "ids: ["+source.Quote(v.path)+"]"))
		faults = append(faults, evidence.Fault{
			File: at.File, Detail: v.path, Cause: "undeclared-key", Evidence: []finding.Location{at},
			Message: fmt.Sprintf("%s in %s holds the request IDs of another log; if they are of the same calls, configure %s",
				v.path, at.File, configuration),
		})
	}
	return faults, doubted, err
}

// sampleValues returns the values that could be IDs in the first records of each file, by their keys.
func sampleValues(ctx context.Context, store *link.Store, e *evidence.Evidence) (map[uint64][]heldValue, error) {
	var mu sync.Mutex
	values := map[uint64][]heldValue{}
	var add func(r *model.Record, object []byte, prefix string)
	add = func(r *model.Record, object []byte, prefix string) {
		for _, m := range jsonscan.Members(object) {
			path, raw := prefix+gjson.Escape(string(jsonscan.Unescape(m.Key(object)))), m.Value(object)
			text := jsonscan.Text(raw)
			key := model.KeyOf(text)
			isLikely := len(text) >= shortestToken || (&column{key: path}).rank(idNames) >= 0
			if raw[0] == '{' {
				add(r, raw, path+".")
			} else if isLikely && key != r.Key && key != r.Trace && len(values[key]) < maxSampled {
				values[key] = append(values[key], heldValue{r.Place, e.SideOf(r), path})
			}
		}
	}
	return values, eachRecord(ctx, store, func(r *model.Record) {
		if len(r.Fields) > 0 && r.Place.Line <= maxSampled && r.Place.Nth>>24 <= maxSampled {
			mu.Lock()
			add(r, r.Fields, "")
			mu.Unlock()
		}
	})
}

// eachRecord visits every decision, receipt and arrival in the store, from several goroutines.
func eachRecord(ctx context.Context, store *link.Store, visit func(*model.Record)) error {
	visitGroup := func(g link.Group) {
		for i := range g.Records {
			if g.Records[i].Event.Role.IsLog() {
				visit(&g.Records[i])
			}
		}
	}
	return store.Each(ctx, func() func(link.Group) { return visitGroup }, nil)
}
