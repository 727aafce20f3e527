package record

import (
	"fmt"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

func TestLabelsThatNeverRepeatKeepTheirOwnValues(t *testing.T) {
	producer := &model.Producer{Name: "p"}
	labels := NewLabels(2000, []*model.Producer{producer}, func(string) bool { return false })
	in := labels.NewInterner()
	check := func(n int) {
		t.Helper()
		var d Draft
		verdict := [...]model.Effect{model.Yes, model.No}[n%2]
		d.Set(model.Actor, fmt.Appendf(nil, `" user\u002d%d"`, n))
		d.Set(model.Tool, fmt.Appendf(nil, `"mcp__desk__tool-%d"`, n))
		d.Set(model.Verdict, fmt.Appendf(nil, "%q", DecisionWord(verdict)))
		r := model.Record{Event: in.Event(&d, model.Decision, producer)}
		SetParty(&r, in.Party(&d))
		labels.Unpack(labels.Append(nil, &r), &r, new(model.Buffer))
		got := fmt.Sprint(r.Party.Actor, " ", r.Event.Server, " ", r.Event.Tool, " ", r.Event.Effect)
		if want := fmt.Sprintf("user-%d desk tool-%d %d", n, n, verdict); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	for n := range 2 * manyMisses {
		check(n)
	}
	if in.partyMisses < manyMisses {
		t.Error("new labels are still sought")
	}
	for range retryEvery {
		check(0)
	}
	if in.partyMisses >= manyMisses {
		t.Error("a label that repeats is not found again")
	}
}
