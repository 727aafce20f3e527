package calls

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

// isCleared reports whether some records of one ID give neither a problem nor a doubt.
func isCleared(search Search, entries ...entry) bool {
	return !slices.ContainsFunc(callsBy(search, entries...), func(c *Call) bool {
		isUndecided := c.Ran() && len(c.Decisions) == 0
		return c.Order.Problem != InOrder || c.Link != model.Exact || c.Arguments.Fit == model.No || isUndecided
	})
}

// placeIn returns a search that gives every record the nth draft, or none if there are fewer.
func placeIn(n int) Search {
	return func(s *Splitter, unmatched []*model.Record) {
		for _, r := range unmatched {
			if n < len(s.drafts) {
				s.Place(r, s.drafts[n])
			}
		}
	}
}

func TestNoSearchClearsWhatMayBeABypass(t *testing.T) {
	const a, b = `{"path":"a"}`, `{"path":"b"}`
	for name, c := range map[string]struct {
		entries      func() []entry
		mayBeCleared bool
	}{
		"an arrival follows an allow and a denial": {func() []entry {
			return []entry{allow(gateway, 10).with(a), deny(gateway, 11).with(b), arrival(tool, 12)}
		}, false},
		"the denial comes afterwards": {func() []entry {
			return []entry{allow(gateway, 10).with(a), arrival(tool, 11), deny(gateway, 20).with(b)}
		}, true},
		"a second layer denies one of two calls, and one runs": {func() []entry {
			return []entry{allow(gateway, 10).with(a), allow(gateway, 11).with(b), deny(dlp, 12), arrival(tool, 13).with(a)}
		}, false},
		"that layer has allowed the call that ran": {func() []entry {
			return []entry{allow(gateway, 10).with(a), allow(dlp, 10).with(a), allow(gateway, 11).with(b), deny(dlp, 12), arrival(tool, 13).with(a)}
		}, true},
		"the call ran long before that denial": {func() []entry {
			return []entry{allow(gateway, 10).with(a), arrival(tool, 11).with(a), allow(gateway, 20).with(b), deny(dlp, 21)}
		}, true},
	} {
		cleared := 0
		for n := range 3 {
			if isCleared(placeIn(n), c.entries()...) {
				cleared++
			}
		}
		if (cleared > 0) != c.mayBeCleared {
			t.Errorf("%s: %d of the searches clear it", name, cleared)
		}
	}
}
