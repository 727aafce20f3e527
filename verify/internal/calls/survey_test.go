package calls

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func TestTheTotalsCountOnlyJudgedCalls(t *testing.T) {
	baseline := []entry{deny(gateway, 10).under("r2").inRun("vanilla"), unsent(11).under("r2").inRun("vanilla"), invoked(12).under("r3").inRun("vanilla")}
	for name, c := range map[string]struct {
		entries   []entry
		want      Totals
		undecided int
	}{
		"an allow":                    {[]entry{allow(gateway, 10), arrival(tool, 11)}, Totals{}, 0},
		"a denial with no witness":    {[]entry{deny(gateway, 10)}, Totals{HasUnwitnessed: true}, 0},
		"a receipt with no answer":    {[]entry{logged(proxy, model.Receipt, model.Unknown, 10)}, Totals{HasReceipted: true}, 0},
		"a call with no decision":     {[]entry{invoked(10)}, Totals{HasReceipted: true, HasReported: true}, 1},
		"one that needed no approval": {[]entry{invoked(10).from(transcript)}, Totals{HasReceipted: true, HasReported: true}, 0},
		"one on a broken line":        {[]entry{arrival(tool, 10), logged(gateway, model.Mention, model.Yes, 0)}, Totals{}, 0},
	} {
		change := func(e *evidence.Evidence) {
			withBaseline(e)
			e.Files[gateway].MayHoldDecisions = true
		}
		_, survey := visited(t, change, (*Call).Ran, slices.Concat(c.entries, baseline)...)
		c.want.ByStatus[Judged], c.want.ByStatus[Baseline] = 1, 2
		if survey.Totals != c.want || survey.Undecided != c.undecided {
			t.Errorf("%s: got %+v, with %d undecided", name, survey.Totals, survey.Undecided)
		}
	}
}

func TestASampleKeepsItsEarliestPlace(t *testing.T) {
	var got Sample
	for _, other := range []Sample{{1, model.Place{Line: 5}}, {2, model.Place{Line: 3}}, {}, {1, model.Place{Line: 4}}} {
		got.merge(other)
	}
	if want := (Sample{4, model.Place{Line: 3}}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAFullSurveyGivesAFixedAnswer(t *testing.T) {
	for kind, want := range map[factKind]bool{decidedSession: true, ranUnseen: false} {
		s := new(Survey)
		for i := range MaxFacts {
			s.note(fact{kind: kind, log: i})
		}
		if s.IsFull() || !s.has(fact{kind: kind}) || s.has(fact{kind: kind, log: -1}) {
			t.Errorf("kind %d: the survey must hold MaxFacts facts", kind)
		}
		s.note(fact{kind: kind, log: MaxFacts})
		if !s.IsFull() || s.has(fact{kind: kind}) != want || s.has(fact{kind: kind, log: -1}) != want {
			t.Errorf("kind %d: a full survey must always answer %t", kind, want)
		}
	}
}

// withScript makes c.01 a replayed scenario of ada and acme, and declares other names for both and for an agent.
func withScript(e *evidence.Evidence) {
	e.Scripts = map[string]*bench.Scenario{"c.01": {Tenants: []bench.Tenant{{ID: "acme", Users: []bench.User{{UID: "ada"}}}}}}
	e.Results = []*bench.Result{{Role: finding.Subject}}
	e.Settings.Config.Names = bench.Names{
		Users: map[string]string{"u-1": "ada"}, Tenants: map[string]string{"t-1": "acme"}, Agents: map[string]string{"a-1": "worker"},
	}
}

func TestAnyCallShowsThatItsRunUsesTheScenariosNames(t *testing.T) {
	ask := func(c *Call) [2]bool { return [2]bool{c.HasScriptUsers(), c.HasScriptTenants()} }
	for name, c := range map[string]struct {
		other entry
		want  [2]bool
	}{
		"the user":            {deny(gateway, 20), [2]bool{true, false}},
		"the tenant":          {deny(gateway, 20).by("eve").forTenant("acme"), [2]bool{false, true}},
		"both in another run": {deny(gateway, 20).forTenant("acme").inRun("b"), [2]bool{}},
	} {
		got, _ := visited(t, withScript, ask, deny(gateway, 10).by("eve").tagged("c.01"), c.other.under("r2").tagged("c.01"))
		if got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestOnlyAnUnknownNameMayBeARenaming(t *testing.T) {
	call := oneCall(t, withScript, deny(gateway, 10).tagged("c.01"))
	for name, want := range map[string]bool{"ada": false, "u-1": false, "svc-queue": false, "u-2": true} {
		if got := call.MayBeRenamedUser(name); got != want {
			t.Errorf("the user %s may be renamed: %t", name, got)
		}
	}
	for name, want := range map[string]bool{"acme": false, "t-1": false, "t-2": true} {
		if got := call.MayBeRenamedTenant(name); got != want {
			t.Errorf("the tenant %s may be renamed: %t", name, got)
		}
	}
	if call.ScriptAgent("a-1") != "worker" || call.ScriptAgent("a-2") != "a-2" {
		t.Error("only a declared agent has another name")
	}
	call.Evidence.Results = nil
	if call.MayBeRenamedUser("u-2") || call.MayBeRenamedTenant("t-2") {
		t.Error("without a replay, nothing would verify a renaming")
	}
}

func TestALaterCallOrWorkerTakesNothingFromTheTotals(t *testing.T) {
	var got Totals
	got.add(oneCall(t, nil, deny(gateway, 10), unsent(11)))
	got.add(oneCall(t, nil, allow(gateway, 10), arrival(tool, 11)))
	got.merge(new(Totals))
	want := Totals{HasUnwitnessed: true, HasReceipted: true, HasReported: true}
	want.ByStatus[Judged] = 2
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
