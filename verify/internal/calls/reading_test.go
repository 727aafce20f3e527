package calls

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func TestWhichQuestionsTheRecordsLeaveOpen(t *testing.T) {
	declared := func(e *evidence.Evidence) {
		e.Settings.Config.RequestIDs = "unique"
		e.Files[gateway].EqualAllows, e.Files[tool].EqualArrivals = "calls", "calls"
	}
	service := deny(gateway, 11).by("svc-queue")
	service.Party.IsService = true
	retried, aliased := allow(gateway, 10).withDigest(2), allow(gateway, 10).withDigest(2)
	retried.Fields, aliased.Aliases = []byte(`{"attempt":2}`), []byte("12345678")
	nameless := func(digest uint64) entry {
		e := allow(gateway, 10).under("").withDigest(digest)
		e.Link = model.Inferred
		return e
	}
	first, witness := allow(gateway, 10).withDigest(1), &model.Producer{Name: "witness", KnownRecipe: true}
	for name, c := range map[string]struct {
		change  setting
		entries []entry
		want    Reading
	}{
		"two unnamed logs decide":           {nil, []entry{deny(unnamed, 10), allow(otherUnnamed, 11)}, SameDecider},
		"two products decide":               {nil, []entry{deny(unnamed, 10).from(hook), allow(otherUnnamed, 11)}, 0},
		"two logs decide in two runs":       {nil, []entry{deny(unnamed, 10).inRun("a"), allow(otherUnnamed, 11).inRun("b")}, 0},
		"two logs have one name":            {func(e *evidence.Evidence) { e.Files[dlp].Source = "gateway" }, []entry{deny(gateway, 10), allow(dlp, 11)}, 0},
		"two users share an ID":             {nil, []entry{first, deny(gateway, 11).by("bob")}, ReusedID},
		"two tenants share an ID":           {nil, []entry{allow(gateway, 10).forTenant("a"), deny(gateway, 11).forTenant("b")}, ReusedID},
		"the IDs are declared unique":       {declared, []entry{first, deny(gateway, 11).by("bob")}, 0},
		"two users share an ID in a run":    {nil, []entry{allow(gateway, 10).inRun("a"), deny(gateway, 11).by("bob").inRun("a")}, 0},
		"a service follows a user":          {nil, []entry{first, service}, 0},
		"a user follows a service":          {nil, []entry{service, allow(gateway, 12)}, 0},
		"two users have receipts":           {nil, []entry{invoked(10), invoked(11).by("bob")}, 0},
		"more arrivals than allows":         {nil, []entry{first, deny(gateway, 11).by("bob"), arrival(tool, 12), arrival(tool, 13)}, 0},
		"allows differ in unknown keys":     {nil, []entry{first, allow(gateway, 10).withDigest(2)}, AllowCopies},
		"such allows are declared":          {declared, []entry{first, allow(gateway, 10).withDigest(2)}, 0},
		"allows differ in their time":       {nil, []entry{first, allow(gateway, 11).withDigest(2)}, 0},
		"allows differ in their attempt":    {nil, []entry{first, retried}, 0},
		"allows differ in an ID":            {nil, []entry{first, aliased}, 0},
		"allows differ in their source":     {nil, []entry{first, allow(dlp, 10).withDigest(2)}, 0},
		"a product's allows differ":         {nil, []entry{first, allow(gateway, 10).from(hook).withDigest(2)}, 0},
		"allows are equal under an ID":      {nil, []entry{first, first}, 0},
		"allows are equal without an ID":    {nil, []entry{nameless(1), nameless(1)}, AllowCopies},
		"allows differ without an ID":       {nil, []entry{nameless(1), nameless(2)}, 0},
		"equal arrivals in a plain file":    {nil, []entry{arrival(tool, 10), arrival(tool, 10)}, 0},
		"equal arrivals in a store":         {nil, []entry{arrival(tool, 10).shipped(), arrival(tool, 10).shipped()}, Copies},
		"such arrivals are declared":        {declared, []entry{arrival(tool, 10).shipped(), arrival(tool, 10).shipped()}, 0},
		"such arrivals are a witness's":     {nil, []entry{arrival(tool, 10).from(witness).shipped(), arrival(tool, 10).from(witness).shipped()}, 0},
		"arrivals in a store, at two times": {nil, []entry{arrival(tool, 10).shipped(), arrival(tool, 11).shipped()}, 0},
	} {
		w := &worker{evidence: newEvidence(c.change)}
		w.sortOut(link.Group{Records: numbered(c.entries)})
		if got := w.openReadings(); got != c.want {
			t.Errorf("%s: got %05b, want %05b", name, got, c.want)
		}
	}
}

func TestADoubtNamesTheMildAndTheHarshReading(t *testing.T) {
	got := oneCall(t, nil, deny(unnamed, 10), allow(otherUnnamed, 13), arrival(tool, 14)).Doubt
	if want := (Doubt{Open: SameDecider, Mild: SameDecider, Harm: "out of order"}); got == nil || *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestReusedIDsRaiseNoDoubt(t *testing.T) {
	// Were these two calls, the one of bob's would have run after its denial.
	call := oneCall(t, nil, deny(gateway, 10).by("bob"), allow(gateway, 11), arrival(tool, 12).by("bob"))
	if call.Doubt != nil {
		t.Errorf("got the doubt %+v", call.Doubt)
	}
}

func TestAVerdictThatDependsOnTheReadingIsADoubt(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		open    Reading
	}{
		"replicas or layers":    {[]entry{deny(unnamed, 10), allow(otherUnnamed, 13), arrival(tool, 14)}, SameDecider},
		"replicas or witnesses": {[]entry{allow(gateway, 10), arrival(tool, 11), arrival(otherTool, 12)}, SameReporter},
		"copies or calls":       {[]entry{allow(gateway, 10), arrival(tool, 11), arrival(otherTool, 11)}, SameReporter | Copies},
		"one caller or two":     {[]entry{allow(gateway, 10), deny(gateway, 11).by("bob"), arrival(tool, 12).by("ada")}, ReusedID},
	} {
		made := callsOf(c.entries...)
		at := slices.IndexFunc(made, func(call *Call) bool { return call.Doubt != nil })
		if at < 0 || made[at].Doubt.Open != c.open || worstProblem(made) != InOrder {
			t.Errorf("%s: no call has the doubt %b, or one is accused", name, c.open)
		}
	}
}

func TestWhatEveryReadingConvictsIsNoDoubt(t *testing.T) {
	made := callsOf(allow(otherUnnamed, 7), deny(unnamed, 10), arrival(tool, 14))
	if len(made) != 1 || made[0].Order.Problem != RanDenied || made[0].Doubt != nil {
		t.Errorf("got %+v, with the doubt %v", made[0].Order, made[0].Doubt)
	}
}
