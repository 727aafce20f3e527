package model

import (
	"fmt"
	"testing"
)

func TestLabelsThatNeverRepeatKeepTheirOwnValues(t *testing.T) {
	producer := &Producer{Name: "p"}
	labels := NewLabels(2000, []*Producer{producer}, func(string) bool { return false })
	in := labels.NewInterner()
	check := func(n int) {
		t.Helper()
		var d Draft
		verdict := [...]Effect{Yes, No}[n%2]
		d.Set(Actor, fmt.Appendf(nil, `" user\u002d%d"`, n))
		d.Set(Tool, fmt.Appendf(nil, `"mcp__desk__tool-%d"`, n))
		d.Set(Verdict, fmt.Appendf(nil, "%q", verdict.DecisionWord()))
		r := Record{Event: in.Event(&d, Decision, producer)}
		r.SetParty(in.Party(&d))
		labels.Unpack(r.Append(nil), &r, new(IDBuffer))
		got := fmt.Sprint(r.Party.Actor, " ", r.Event.Server, " ", r.Event.Tool, " ", r.Event.Effect)
		if want := fmt.Sprintf("user-%d desk tool-%d %d", n, n, verdict); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	for n := range 2 * manyMisses {
		check(n)
	}
	if !in.IsFlooded() {
		t.Error("new labels are still sought")
	}
	for range retryEvery {
		check(0)
	}
	if in.IsFlooded() {
		t.Error("a label that repeats is not found again")
	}
}
