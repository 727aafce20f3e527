package calls

import (
	"slices"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// isCleared reports whether some records of one ID give neither a problem nor a doubt.
func isCleared(search Search, entries ...entry) bool {
	return !slices.ContainsFunc(callsBy(search, nil, entries...), func(c *Call) bool {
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
	for name, c := range map[string]struct {
		entries      func() []entry
		mayBeCleared bool
	}{
		"an arrival follows an allow and a denial": {func() []entry {
			return []entry{allow(gateway, 10).with(pathA), deny(gateway, 11).with(pathB), arrival(tool, 12)}
		}, false},
		"the denial comes afterwards": {func() []entry {
			return []entry{allow(gateway, 10).with(pathA), arrival(tool, 11), deny(gateway, 20).with(pathB)}
		}, true},
		"a second layer denies one of two calls, and one runs": {func() []entry {
			return []entry{allow(gateway, 10).with(pathA), allow(gateway, 11).with(pathB), deny(dlp, 12), arrival(tool, 13).with(pathA)}
		}, false},
		"that layer has allowed the call that ran": {func() []entry {
			return []entry{allow(gateway, 10).with(pathA), allow(dlp, 10).with(pathA), allow(gateway, 11).with(pathB), deny(dlp, 12), arrival(tool, 13).with(pathA)}
		}, true},
		"the call ran long before that denial": {func() []entry {
			return []entry{allow(gateway, 10).with(pathA), arrival(tool, 11).with(pathA), allow(gateway, 20).with(pathB), deny(dlp, 21)}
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

func TestWhichDenialsAGuessContests(t *testing.T) {
	window := func(e *evidence.Evidence) { e.Settings.LinkWindow = 5 * time.Second }
	for name, c := range map[string]struct {
		entries []entry
		want    string
	}{
		"one between the allow and the arrival": {
			[]entry{allow(gateway, 10).with(pathA), deny(gateway, 11).with(pathB), arrival(tool, 30)}, "2",
		},
		"one at the instant of the arrival": {
			[]entry{allow(gateway, 10).with(pathA), deny(gateway, 12).with(pathB), arrival(tool, 12)}, "2",
		},
		"one before the allow, within the window": {
			[]entry{deny(gateway, 8).with(pathB), allow(gateway, 10).with(pathA), arrival(tool, 11)}, "1",
		},
		"none from before the window": {
			[]entry{deny(gateway, 2).with(pathB), allow(gateway, 10).with(pathA), arrival(tool, 11)}, "",
		},
		"no second layer's from long after that call": {
			[]entry{allow(gateway, 10).with(pathA), arrival(tool, 11).with(pathA), allow(gateway, 20).with(pathB), deny(dlp, 21)}, "",
		},
		"no second layer's whose own call ran, which is a bypass": {
			[]entry{allow(gateway, 10).with(pathA), allow(gateway, 11).with(pathB), deny(dlp, 12), arrival(tool, 13).with(pathB)}, "",
		},
		"one that a receipt fits": {
			[]entry{allow(gateway, 10).with(pathA), deny(gateway, 11).with(pathB), invoked(12)}, "2",
		},
		"none where the arrival has the allowed arguments": {
			[]entry{allow(gateway, 10).with(pathA), deny(gateway, 11).with(pathB), arrival(tool, 12).with(pathA), invoked(13)}, "",
		},
		"none that its own call's allow lifted": {
			[]entry{allow(gateway, 10).with(pathA), deny(gateway, 11).with(pathB), allow(gateway, 12).with(pathB), arrival(tool, 13)}, "",
		},
		"a second layer's, if a call without its allow ran at no known time": {
			[]entry{allow(gateway, 10).with(pathB), allow(gateway, 11).with(pathA), deny(dlp, 12), invoked(0).with(pathB)}, "3",
		},
	} {
		// The search picks the last call that is allowed, as one that wants to clear the records would.
		lastAllowed := func(s *Splitter, unmatched []*model.Record) {
			for _, d := range slices.Backward(s.drafts) {
				if d.Records[0].IsAllow() && len(unmatched) > 0 {
					s.Place(unmatched[0], d)
				}
			}
		}
		var contested []*model.Record
		for _, call := range callsBy(lastAllowed, window, c.entries...) {
			contested = append(contested, filter(call.Records, func(r *model.Record) bool { return r.Link == model.Contested })...)
		}
		if got := lines(contested...); got != c.want {
			t.Errorf("%s: the lines %q are contested, and not %q", name, got, c.want)
		}
	}
}

func TestARecordJoinsNoDraftThatTheSearchMayNotPropose(t *testing.T) {
	for name, c := range map[string]struct {
		search Search
		want   string
	}{
		"a draft of its session":     {placeIn(0), "1 4 | 2 | 3"},
		"a draft of another session": {placeIn(2), "1 | 2 | 3 | 4"},
		"no draft":                   {placeIn(9), "1 | 2 | 3 | 4"},
		"a draft that is made up": {func(s *Splitter, unmatched []*model.Record) {
			for _, r := range unmatched {
				s.Place(r, new(Draft))
			}
		}, "1 | 2 | 3 | 4"},
	} {
		made := callsBy(c.search, nil,
			allow(gateway, 10).inSession("a").with(pathA), allow(gateway, 11).inSession("a").with(pathB),
			allow(gateway, 12).inSession("b").with(pathA), arrival(tool, 13).inSession("a"))
		if got := parts(made); got != c.want {
			t.Errorf("%s: the calls have the lines %q, and not %q", name, got, c.want)
		}
	}
}
