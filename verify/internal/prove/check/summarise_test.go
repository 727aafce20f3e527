package check

import (
	"reflect"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// line returns a record of ada's call. It is read from the file of its role.
func line(role model.Role, effect model.Effect, second int64, changes ...func(*model.Record)) *model.Record {
	r := &model.Record{
		ID: []byte("r1"), Time: second * 1e9, Place: model.Place{File: int(role)}, Party: &model.Party{Actor: "ada"},
		Event: &model.Event{Role: role, Effect: effect, Producer: &model.Producer{Name: "native"}, Tool: "read", WrittenTool: "read"},
	}
	for _, change := range changes {
		change(r)
	}
	return r
}

// A shelf is a codec that packs a record as its line, and keeps the records themselves.
type shelf []*model.Record

func (s shelf) Append(out []byte, r *model.Record) []byte              { return append(out, byte(r.Place.Line-1)) }
func (s shelf) Unpack(packed []byte, r *model.Record, _ *model.Buffer) { *r = *s[packed[0]] }
func (s shelf) Aliases([]byte) []byte                                  { return nil }
func (s shelf) NewComparer() model.Comparer                            { return new(record.Matcher) }

// summarised puts the records of one call on the lines 1, 2 and so on, and returns its summary.
func summarised(t *testing.T, fields model.FieldSet, records ...*model.Record) (summary *Call) {
	t.Helper()
	e := &evidence.Evidence{Files: []evidence.File{{Name: "decisions", Keys: fields}, {Name: "receipts"}, {Name: "arrivals"}}}
	e.Settings.Config = &model.Config{RequestIDs: "unique"}
	store := link.NewStore(shelf(records), 1<<20, 1)
	defer func() { _ = store.Close() }()
	out := store.NewWriter()
	for i, r := range records {
		r.Place.Line = i + 1
		out.Add(r)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	keep := []calls.Visitor{{Call: func(c *calls.Call) { summary = Summarise(c) }}}
	if _, err := calls.Visit(t.Context(), store, e, calls.Pass{NewVisitors: func() []calls.Visitor { return keep }}); err != nil {
		t.Fatal(err)
	}
	return summary
}

func TestASummaryHasWhatAnyRecordSays(t *testing.T) {
	got := summarised(t, 0,
		line(model.Decision, model.No, 10, func(r *model.Record) { r.Party.Tenant, r.Event.Producer.OfRun = "one", true }),
		line(model.Decision, model.Yes, 20, func(r *model.Record) { r.Party.Tenant, r.Event.Producer.OfRun = "one", true }),
		line(model.Arrival, model.Yes, 21, func(r *model.Record) { r.Party.Tenant, r.Event.Scenario = "two", "c.01" }),
		line(model.Receipt, model.Yes, 22, func(r *model.Record) { r.Party.Written = &model.Party{Actor: "x", Tenant: "y"} }))
	want := &Call{
		ID: "r1", Scenario: "c.01", Time: 10e9, At: finding.Location{File: "decisions", Line: 1}, IsOfRun: true,
		Who: bench.Call{Tool: "read", User: "ada", Tenant: "one"}, Tenants: []string{"one", "two"}, Written: []bench.Call{{User: "x", Tenant: "y"}},
		Executions: 1, Arrivals: 1, AllowedAt: 20e9,
		Decision: &Decision{Allowed: true, HasAllow: true, HasDenial: true, HasAuditedDenial: true, HasTime: true, Tool: "read", Actor: "ada", Tenant: "one"},
		Evidence: []finding.Location{{File: "decisions", Line: 2}, {File: "arrivals", Line: 3}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v with %+v", *got, got.Decision)
	}
}

func TestTheTimesOfASummary(t *testing.T) {
	allow := func(second int64) *model.Record { return line(model.Decision, model.Yes, second) }
	arrival := func(second int64) *model.Record { return line(model.Arrival, model.Yes, second) }
	failure := func(second int64) *model.Record {
		return line(model.Receipt, model.Yes, second, func(r *model.Record) { r.Event.Troubled = true })
	}
	type times struct {
		time, allowedAt int64
		repeats         int
		isDecided       bool
	}
	for name, c := range map[string]struct {
		records []*model.Record
		want    times
	}{
		"the decision is logged late":    {shelf{arrival(9), allow(10)}, times{10e9, 10e9, 0, true}},
		"the first decision has no time": {shelf{allow(0), arrival(9), allow(10)}, times{10e9, 0, 0, true}},
		"no decision has a time":         {shelf{allow(0), arrival(9)}, times{9e9, 0, 0, true}},
		"there is no decision":           {shelf{arrival(9)}, times{9e9, 0, 0, false}},
		"the decision has no answer":     {shelf{line(model.Decision, model.Unknown, 9)}, times{9e9, 0, 0, false}},
		"it is allowed and runs again":   {shelf{allow(10), arrival(11), allow(20), arrival(21)}, times{10e9, 10e9, 1, true}},
		"that is a retry after an error": {shelf{allow(10), arrival(11), failure(12), allow(20), arrival(21)}, times{10e9, 10e9, 0, true}},
		"the retry has no allow":         {shelf{allow(10), arrival(11), failure(12), arrival(21)}, times{10e9, 10e9, 1, true}},
	} {
		call := summarised(t, 0, c.records...)
		if got := (times{call.Time, call.AllowedAt, len(call.Repeats), call.Decision != nil}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestSeveralDecisionsMakeOneEntry(t *testing.T) {
	type change = func(*model.Record)
	nothing := func(*model.Record) {}
	reported := func(r *model.Record) { r.Event.Producer.Unaudited = true }
	allowed := func(r *model.Record) { r.Event.Effect, r.Event.Reason, r.Event.Outage = model.Yes, "fallback", true }
	chain := func(agents ...string) change { return func(r *model.Record) { r.Event.Chain = agents } }
	scope := func(name string) change { return func(r *model.Record) { r.Event.Scopes = []string{name} } }
	display := func(name string) change { return func(r *model.Record) { r.Party.Display = name } }
	reason := func(text string) change { return func(r *model.Record) { r.Event.Reason = text } }
	for name, c := range map[string]struct {
		fields             model.FieldSet
		earlier, governing change
		// want changes the entry of two plain denials.
		want func(*Decision)
	}{
		"both are the runner's word":    {0, reported, reported, func(d *Decision) { d.IsUnaudited, d.HasAuditedDenial = true, false }},
		"one is the system's":           {0, reported, nothing, func(*Decision) {}},
		"the system logs only an allow": {0, allowed, reported, func(d *Decision) { d.HasAllow, d.HasAuditedDenial = true, false }},
		"another denial has the reason": {0, reason("quota"), nothing, func(d *Decision) { d.Reason = "quota" }},
		"the governing reason wins":     {0, reason("quota"), reason("pii"), func(d *Decision) { d.Reason = "pii" }},
		"the governing scopes win":      {0, scope("a"), scope("b"), func(d *Decision) { d.Scopes = []string{"b"} }},
		"an address outranks the ID":    {0, display("ada@one.example"), display("ada"), func(d *Decision) { d.Display = "ada@one.example" }},
		"it outranks no other name":     {0, display("ada@one.example"), display("Ada L."), func(d *Decision) { d.Display = "Ada L." }},
		"a plain name outranks nothing": {0, display("Ada L."), display("ada"), func(d *Decision) { d.Display = "ada" }},
		"two chains are both kept":      {0, chain("a"), chain("b"), func(d *Decision) { d.Chains = [][]string{{"b"}, {"a"}} }},
		"one chain is kept once":        {0, chain("a"), chain("a"), func(d *Decision) { d.Chains = [][]string{{"a"}} }},
		"the log has chains elsewhere":  {1 << model.Chain, nothing, nothing, func(d *Decision) { d.OmitsEmptyChain = true }},
		"the log has hops elsewhere":    {1 << model.Delegation, nothing, nothing, func(d *Decision) { d.OmitsEmptyChain = true }},
	} {
		want := &Decision{HasDenial: true, HasAuditedDenial: true, HasTime: true, Tool: "read", Actor: "ada"}
		c.want(want)
		got := summarised(t, c.fields, line(model.Decision, model.No, 10, c.earlier), line(model.Decision, model.No, 11, c.governing)).Decision
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
