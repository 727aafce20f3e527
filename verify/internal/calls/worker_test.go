package calls

import (
	"slices"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

func statuses(made []*Call) (all []Status) {
	for _, c := range made {
		all = append(all, c.Status)
	}
	return all
}

func withBaseline(e *evidence.Evidence) { e.Baselines = map[string]bool{"vanilla": true} }

func since20(e *evidence.Evidence) { e.Settings.Since = time.Unix(20, 0) }

// inRunA chooses the run "a", which lasts from second 20 to second 30.
func inRunA(e *evidence.Evidence) { e.Settings.Run, e.RunFrom, e.RunTo = "a", 20e9, 30e9 }

func TestWhichCallsAreJudged(t *testing.T) {
	for name, c := range map[string]struct {
		change  setting
		entries []entry
		want    []Status
	}{
		"the baseline's call":             {withBaseline, []entry{arrival(tool, 10).inRun("vanilla")}, []Status{Baseline}},
		"its receipt, which names no run": {withBaseline, []entry{arrival(tool, 10).inRun("vanilla"), unsent(11)}, []Status{Baseline}},
		"its allow, which names no run":   {withBaseline, []entry{allow(gateway, 9), arrival(tool, 10).inRun("vanilla")}, []Status{Baseline}},
		"a denial beside it":              {withBaseline, []entry{deny(gateway, 9), arrival(tool, 10).inRun("vanilla")}, []Status{Judged, Baseline}},
		"a denial and an execution beside it": {
			withBaseline, []entry{deny(gateway, 9), invoked(11), arrival(tool, 10).inRun("vanilla")}, []Status{Ambiguous},
		},
		"a denial beside a governed run":       {withBaseline, []entry{deny(gateway, 9), arrival(tool, 10).inRun("a")}, []Status{Judged}},
		"a call before the window":             {since20, []entry{deny(gateway, 10), arrival(tool, 11)}, []Status{Outside}},
		"a call that ran inside the window":    {since20, []entry{deny(gateway, 10), arrival(tool, 21)}, []Status{Judged}},
		"a denial inside the window":           {since20, []entry{deny(gateway, 21)}, []Status{Judged}},
		"the chosen run":                       {inRunA, []entry{deny(gateway, 50).inRun("a")}, []Status{Judged}},
		"another run":                          {inRunA, []entry{deny(gateway, 25).inRun("b")}, []Status{Outside}},
		"no run, within the skew of its start": {inRunA, []entry{deny(gateway, 18)}, []Status{Judged}},
		"no run, within the skew of its end":   {inRunA, []entry{deny(gateway, 32)}, []Status{Judged}},
		"no run, before it":                    {inRunA, []entry{deny(gateway, 17)}, []Status{Outside}},
		"no run, after it":                     {inRunA, []entry{deny(gateway, 33)}, []Status{Outside}},
		"no run, and no time":                  {inRunA, []entry{deny(gateway, 0)}, []Status{Judged}},
		"two scenarios":                        {nil, []entry{allow(gateway, 10).tagged("c.01_a"), arrival(tool, 11).tagged("c.02_a")}, []Status{Ambiguous}},
		"two names of one scenario":            {nil, []entry{allow(gateway, 10).tagged("c.01_a"), arrival(tool, 11).tagged("c/01_b.yaml")}, []Status{Judged}},
	} {
		if got := statuses(callsBy(placeFirst, c.change, c.entries...)); !slices.Equal(got, c.want) {
			t.Errorf("%s: the statuses are %v, and not %v", name, got, c.want)
		}
	}
}

func TestChatterIsNoArrivalOnlyInALogOfDecisions(t *testing.T) {
	decides := func(e *evidence.Evidence) { e.Files[gateway].Records[model.Decision] = 1 }
	for name, c := range map[string]struct {
		line entry
		want Problem
	}{
		"a message in the gateway's log":  {arrival(gateway, 11).worded("calling"), InOrder},
		"a message in the tool's log":     {arrival(tool, 11).worded("calling"), RanDenied},
		"an arrival in the gateway's log": {arrival(gateway, 11), RanDenied},
	} {
		call := oneCall(t, decides, deny(gateway, 10), c.line)
		if call.Order.Problem != c.want || len(call.Mentions)+len(call.Arrivals) != 1 {
			t.Errorf("%s: the problem is %d, with %d mentions", name, call.Order.Problem, len(call.Mentions))
		}
		if ran := oneCall(t, decides, allow(gateway, 10), c.line).Ran(); ran != (c.want == RanDenied) {
			t.Errorf("%s: after an allow, the call ran: %t", name, ran)
		}
	}
}

func TestTheCallsOfOneSessionKnowThatTheirRequestRan(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		want    bool
	}{
		"another tool ran": {
			[]entry{deny(gateway, 10).of("write").inSession("a"), allow(gateway, 11).inSession("a"), arrival(tool, 12).inSession("a")}, true,
		},
		"another session ran": {
			[]entry{deny(gateway, 10).inSession("a"), allow(gateway, 11).inSession("b"), arrival(tool, 12).inSession("b")}, false,
		},
		"another tool ran before": {[]entry{allow(gateway, 10), arrival(tool, 11), deny(gateway, 12).of("write")}, true},
		"nothing ran":             {[]entry{deny(gateway, 10).of("write"), allow(gateway, 11)}, false},
	} {
		made := callsOf(c.entries...)
		if got := made[slices.IndexFunc(made, (*Call).Blocked)].RequestRan; got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAnIDWithTooManyRecordsIsNeverLeftOut(t *testing.T) {
	var made []*Call
	keep := Visitor{Call: func(c *Call) { made = append(made, c) }}
	w := &worker{evidence: newEvidence(withBaseline), survey: new(Survey), visitors: []Visitor{keep}}
	w.visitGroup(link.Group{Records: numbered([]entry{deny(gateway, 10).inRun("vanilla")}), IsPart: true, Crowd: link.MaxRecords + 1})
	if got := statuses(made); !slices.Equal(got, []Status{Ambiguous}) {
		t.Errorf("the statuses are %v", got)
	}
}

func TestWhichRecordsInNoCallAreVisited(t *testing.T) {
	secret := func() entry { return logged(gateway, model.Secret, model.Unknown, 10) }
	for name, c := range map[string]struct {
		change  setting
		entries []entry
		want    []string
		leftOut int
	}{
		"a record without an ID":          {nil, []entry{arrival(tool, 10).under("")}, []string{"1 "}, 0},
		"not one of the baseline":         {withBaseline, []entry{arrival(tool, 10).under("").inRun("vanilla")}, nil, 1},
		"not one of another run":          {inRunA, []entry{arrival(tool, 10).under("").inRun("b")}, nil, 1},
		"not one outside the window":      {since20, []entry{arrival(tool, 10).under("")}, nil, 1},
		"a secret, even in the baseline":  {withBaseline, []entry{secret().inRun("vanilla")}, []string{"1 "}, 0},
		"a secret, with its scenario":     {nil, []entry{deny(gateway, 9), unsent(10).tagged("c.01"), secret()}, []string{"3 c.01"}, 0},
		"with no scenario of another run": {nil, []entry{deny(gateway, 10).tagged("c.01").inRun("a"), secret().inRun("b")}, []string{"2 "}, 0},
		"no mention of a call":            {nil, []entry{deny(gateway, 10), logged(tool, model.Mention, model.Unknown, 0)}, nil, 0},
	} {
		var got []string
		keep := Visitor{Record: func(r *model.Record, scenario string) { got = append(got, lines(r)+" "+scenario) }}
		w := &worker{evidence: newEvidence(c.change), comparer: new(record.Matcher), survey: new(Survey), visitors: []Visitor{keep, {}}}
		w.visitGroup(link.Group{Records: numbered(c.entries)})
		if !slices.Equal(got, c.want) || w.totals.LeftOut != c.leftOut {
			t.Errorf("%s: %q are visited, and %d left out", name, got, w.totals.LeftOut)
		}
	}
}

func TestARecordThatFitsTwoRunsIsNotPlaced(t *testing.T) {
	made := callsOf(deny(gateway, 10).inRun("a"), allow(gateway, 10).inRun("b"), arrival(tool, 11))
	if len(made) != 1 || made[0].Status != Ambiguous {
		t.Errorf("there are %d calls, and the first has the status %d", len(made), made[0].Status)
	}
}
