package calls

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// A shelf is a codec that packs a record as its line, and keeps the records themselves.
type shelf []model.Record

func (s shelf) Append(out []byte, r *model.Record) []byte              { return append(out, byte(r.Place.Line-1)) }
func (s shelf) Unpack(packed []byte, r *model.Record, _ *model.Buffer) { *r = s[packed[0]] }
func (s shelf) Aliases([]byte) []byte                                  { return nil }
func (s shelf) NewComparer() model.Comparer                            { return new(record.Matcher) }

// visited visits the calls of several request IDs. It returns the survey, and the answer to a question on the call r1.
func visited[T any](t *testing.T, change setting, ask func(*Call) T, entries ...entry) (answer T, _ *Survey) {
	t.Helper()
	records := numbered(entries)
	store := link.NewStore(shelf(records), 1<<20, 2)
	defer func() { _ = store.Close() }()
	out := store.NewWriter()
	for i := range records {
		out.Add(&records[i])
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	visits := 0
	visitor := Visitor{Call: func(c *Call) {
		if string(c.ID) == "r1" {
			answer = ask(c)
			visits++
		}
	}}
	pass := Pass{NewVisitors: func() []Visitor { return []Visitor{visitor} }, Weigh: weighOrder, Search: placeFirst}
	survey, err := Visit(t.Context(), store, newEvidence(change), pass)
	if err != nil || visits != 1 {
		t.Fatalf("r1 was visited %d times, with the error %v", visits, err)
	}
	return answer, survey
}

func TestADoubtfulCallIsVisitedOnceWithItsDoubt(t *testing.T) {
	hasDoubt := func(c *Call) bool { return c.Doubt != nil }
	got, survey := visited(t, nil, hasDoubt, deny(unnamed, 10), allow(otherUnnamed, 13), arrival(tool, 14))
	if want := (Totals{ByStatus: [...]int{Judged: 1, Ambiguous: 0}}); !got || survey.Totals != want {
		t.Errorf("the call has a doubt: %t, and the totals are %+v", got, survey.Totals)
	}
}

func TestWhereIDsRestartTwoDecisionsMayBeTwoRuns(t *testing.T) {
	unique := func(e *evidence.Evidence) { e.Settings.Config.RequestIDs = "unique" }
	retry := []entry{deny(gateway, 10), allow(gateway, 20), arrival(tool, 21)}
	twoRuns := []entry{deny(gateway, 30).under("r2").inRun("a"), deny(gateway, 40).under("r2").inRun("b")}
	for name, c := range map[string]struct {
		change       setting
		call, others []entry
		want         Status
	}{
		"another ID has two runs": {nil, retry, twoRuns, Ambiguous},
		"another ID has two scenarios": {
			nil, retry, []entry{deny(gateway, 30).under("r2").tagged("c.01").inRun("a"), deny(gateway, 40).under("r2").tagged("c.02").inRun("a")}, Ambiguous,
		},
		"another ID has one run":        {nil, retry, twoRuns[:1], Judged},
		"the IDs are declared unique":   {unique, retry, twoRuns, Judged},
		"the call names its run":        {nil, []entry{deny(gateway, 10).inRun("a"), allow(gateway, 20).inRun("a")}, twoRuns, Judged},
		"two layers decide once each":   {nil, []entry{deny(dlp, 10), allow(gateway, 20)}, twoRuns, Judged},
		"two denials held":              {nil, []entry{deny(gateway, 10), deny(gateway, 20)}, twoRuns, Ambiguous},
		"it ran, and was never allowed": {nil, []entry{deny(gateway, 10), deny(gateway, 20), arrival(tool, 21)}, twoRuns, Judged},
	} {
		got, _ := visited(t, c.change, func(c *Call) Status { return c.Status }, slices.Concat(c.call, c.others)...)
		if got != c.want {
			t.Errorf("%s: the status is %d, and not %d", name, got, c.want)
		}
	}
}
