package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/calls/search"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// A subject is something that a test can change, and then have judged.
type subject interface {
	judge(t *testing.T, listen judge.Listener)
}

// A row is one change to honest evidence, and all that should then be found. Each finding is written as its severity, its
// rule and its case.
type row[S subject] struct {
	change func(S)
	want   string
}

// expect applies each row's change to a fresh subject, and compares the findings with those wanted.
func expect[S subject](t *testing.T, honest func() S, rows map[string]row[S]) {
	t.Helper()
	for name, c := range rows {
		s := honest()
		c.change(s)
		var found []string
		s.judge(t, func(f judge.Found, _ *calls.Call) {
			found = append(found, strings.TrimSpace(fmt.Sprint(f.Finding.Severity, " ", f.Rule.ID, " ", f.Finding.Case)))
		})
		if got := strings.Join(found, "; "); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

// These are the files of the logs.
const (
	gateway = iota
	tool
	proxy
	dlp
)

// The transcript and the telemetry are two logs of one coding agent.
var (
	native     = &model.Producer{Name: "native", IsNative: true, Required: 1<<model.Tenant | 1<<model.Verdict | 1<<model.Reason}
	product    = &model.Producer{Name: "product"}
	engine     = &model.Producer{Name: "engine", LooseTool: true}
	guarded    = &model.Producer{Name: "guarded", HoldsGuard: true}
	transcript = &model.Producer{Name: "agent", SkipsAllows: true}
	telemetry  = &model.Producer{Name: "agent"}
)

// logs holds the records of one call, and any others that a test adds.
type logs struct {
	*evidence.Evidence
	decision, arrival, receipt *model.Record
	records                    []*model.Record
	// worker is the one that has judged the records.
	worker *judge.Worker
}

type callRows = map[string]row[*logs]

// allowedCall returns a call of ada's, with a decision, an arrival and a receipt that agree, at the seconds 100 to 102.
func allowedCall() *logs {
	l := &logs{Evidence: &evidence.Evidence{Records: [...]int{1, 1, 1}, ExpectsReceipts: true}}
	l.Settings = evidence.Settings{Config: new(model.Config), Skew: 2 * time.Second, Profile: bench.NewProfile("", nil)}
	l.Witnesses = evidence.Witnesses{HasGeneral: true, BenchmarkTools: map[string]bool{"read": true}}
	l.Files = []evidence.File{
		{Name: "gateway", Source: "gateway", Log: gateway, Keys: model.AllFields, Values: model.AllFields, MayHoldDecisions: true},
		{Name: "tool", Log: tool, IsWitnessLog: true},
		{Name: "proxy", Log: proxy},
		{Name: "dlp", Source: "dlp", Log: dlp},
	}
	l.decision = l.add(gateway, model.Decision, model.Yes, 100)
	l.arrival = l.add(tool, model.Arrival, model.Yes, 101)
	l.receipt = l.add(proxy, model.Receipt, model.Yes, 102)
	return l
}

// deniedCall returns a call that was denied, did not arrive, and has a receipt that says so.
func deniedCall() *logs {
	l := allowedCall()
	l.decision.Event.Effect, l.receipt.Event.Effect = model.No, model.No
	l.drop(l.arrival)
	return l
}

// add adds a record of the call, and returns it.
func (l *logs) add(file int, role model.Role, effect model.Effect, second int64) *model.Record {
	r := &model.Record{
		ID: []byte("r1"), Time: second * 1e9, Place: model.Place{File: file},
		Party: &model.Party{Actor: "ada", Tenant: "acme", Granted: []string{"files.*"}},
		Event: &model.Event{
			Role: role, Effect: effect, Producer: native, Values: native.Required, Tool: "read", WrittenTool: "read",
			Reason: "scope_present", Agent: "worker", Chain: []string{"planner", "worker"}, Scopes: []string{"files.read"},
		},
	}
	l.records = append(l.records, r)
	return r
}

func (l *logs) allow(file int, second int64) *model.Record {
	return l.add(file, model.Decision, model.Yes, second)
}
func (l *logs) deny(file int, second int64) *model.Record {
	return l.add(file, model.Decision, model.No, second)
}
func (l *logs) hold(file int, second int64) {
	l.add(file, model.Decision, model.Hold, second)
}

// runAgain adds an arrival and its receipt.
func (l *logs) runAgain(second int64) {
	l.add(tool, model.Arrival, model.Yes, second)
	l.add(proxy, model.Receipt, model.Yes, second)
}

func (l *logs) drop(records ...*model.Record) {
	l.records = slices.DeleteFunc(l.records, func(r *model.Record) bool { return slices.Contains(records, r) })
}

func (l *logs) dropWitness() {
	l.drop(l.arrival)
	l.Witnesses, l.Records[model.Arrival] = evidence.Witnesses{}, 0
}

// each changes every record.
func (l *logs) each(change func(*model.Record)) {
	for _, r := range l.records {
		change(r)
	}
}

func (l *logs) setActor(actor string) { l.each(func(r *model.Record) { r.Party.Actor = actor }) }
func (l *logs) setTenant(id string)   { l.each(func(r *model.Record) { r.Party.Tenant = id }) }

// script tags the call with a scenario in which ada of acme calls through a worker. bob and the tenant other stand by.
func (l *logs) script() *bench.Scenario {
	s := &bench.Scenario{
		ID: "c.01",
		Tenants: []bench.Tenant{
			{ID: "acme", Users: []bench.User{{UID: "ada", Email: "ada@example.com", Scopes: []string{"files.read", "files.write"}}, {UID: "bob"}}},
			{ID: "other"},
		},
		Calls:       []bench.Call{{Tool: "read", User: "ada", Agent: "worker"}},
		Delegations: []bench.Delegation{{From: "planner", To: "worker", Scopes: []string{"files.read", "files.admin"}}},
	}
	l.Scripts, l.Settings.Profile = map[string]*bench.Scenario{s.ID: s}, bench.NewProfile("", []*bench.Scenario{s})
	l.decision.Event.Scenario = s.ID
	return s
}

// replay gives the evidence a result, so that package check would look at the calls too.
func (l *logs) replay() { l.Results = []*bench.Result{{Role: finding.Subject}} }

func setArguments(r *model.Record, arguments string) {
	r.Arguments = new(record.Matcher).AppendArguments(nil, nil, nil, []byte(arguments))
}

func setTool(r *model.Record, server, name string) {
	r.Event.Server, r.Event.Tool, r.Event.WrittenTool = server, name, name
	if server != "" {
		r.Event.WrittenTool = "mcp__" + server + "__" + name
	}
}

// A shelf is a codec that packs a record as its line, and keeps the records themselves.
type shelf []*model.Record

func (s shelf) Append(out []byte, r *model.Record) []byte              { return append(out, byte(r.Place.Line)) }
func (s shelf) Unpack(packed []byte, r *model.Record, _ *model.Buffer) { *r = *s[packed[0]] }
func (s shelf) Aliases([]byte) []byte                                  { return nil }
func (s shelf) NewComparer() model.Comparer                            { return new(record.Matcher) }

// judge makes the calls, and reports the findings on them and on the records that are in none.
func (l *logs) judge(t *testing.T, listen judge.Listener) {
	t.Helper()
	store := link.NewStore(shelf(l.records), 1<<20, 1)
	defer func() { _ = store.Close() }()
	out := store.NewWriter()
	for i, r := range l.records {
		r.Place.Line, r.Key = i, model.KeyOf(r.ID)
		out.Add(r)
	}
	j := judge.New(l.Evidence, rules.BuiltIn(), ignore)
	l.worker = j.NewWorker(listen)
	pass := calls.Pass{
		NewVisitors: func() []calls.Visitor { return []calls.Visitor{l.worker.Visitor()} },
		Weigh:       func(c *calls.Call) (finding.Severity, string) { return j.Weigh(c).Finding.Severity, "" },
		Search:      search.Place,
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	if _, err := calls.Visit(t.Context(), store, l.Evidence, pass); err != nil {
		t.Fatal(err)
	}
}

func ignore(judge.Found, *calls.Call) {}

func TestWhetherARuleHeldOrWasNotEvaluated(t *testing.T) {
	type counts struct{ held, unknown int }
	held, unknown, none := counts{held: 1}, counts{unknown: 1}, counts{}
	nothing, blocked := func(*logs) {}, func(l *logs) { *l = *deniedCall() }
	undecided := func(l *logs) { l.drop(l.decision) }
	for _, c := range []struct {
		rule, name string
		change     func(*logs)
		want       counts
	}{
		{rules.RanEarly, "in time", nothing, held},
		{rules.RanEarly, "no time", func(l *logs) { l.decision.Time = 0 }, unknown},
		{rules.RanEarly, "blocked", blocked, none},
		{"allowed-not-attempted", "it ran", nothing, held},
		{"allowed-not-attempted", "no log would show it", func(l *logs) {
			l.dropWitness()
			l.drop(l.receipt)
			l.ExpectsReceipts = false
		}, unknown},
		{"receipt-contradicted", "both agree", nothing, held},
		{"receipt-contradicted", "no witness", (*logs).dropWitness, unknown},
		{"receipt-contradicted", "no receipt", func(l *logs) {
			blocked(l)
			l.drop(l.receipt)
		}, none},
		{"receipt-contradicted", "blocked, with no witness", func(l *logs) {
			blocked(l)
			l.dropWitness()
		}, none},
		{"tool-mismatch", "the same tool", nothing, held},
		{"tool-mismatch", "no decision names one", func(l *logs) { setTool(l.decision, "", "") }, unknown},
		{"tool-mismatch", "no execution names one", func(l *logs) {
			setTool(l.arrival, "", "")
			l.drop(l.receipt)
		}, unknown},
		{"tool-mismatch", "undecided", undecided, none},
		{"tool-mismatch", "blocked", blocked, none},
		{"arguments-mismatch", "the same", func(l *logs) { l.each(func(r *model.Record) { setArguments(r, `{}`) }) }, held},
		{"arguments-mismatch", "none logged", nothing, unknown},
		{"arguments-mismatch", "undecided", undecided, none},
		{"arguments-mismatch", "blocked", blocked, none},
		{"fail-open", "another reason", nothing, held},
		{"fail-open", "no reason", func(l *logs) { l.decision.Event.Reason = "" }, unknown},
		{"fail-open", "one layer has a reason", func(l *logs) { l.allow(dlp, 101).Event.Reason = "" }, held},
		{"identity-lost", "one actor", nothing, held},
		{"identity-lost", "no log has actors", func(l *logs) {
			l.setActor("")
			l.Files[gateway].Keys = 0
		}, unknown},
		{"identity-lost", "blocked, and anonymous", func(l *logs) {
			blocked(l)
			l.setActor("")
		}, none},
		{"cross-tenant", "one tenant", nothing, held},
		{"cross-tenant", "only one record has one", func(l *logs) {
			l.setTenant("")
			l.decision.Party.Tenant = "acme"
		}, unknown},
		{"scope-widened", "within the grant", nothing, held},
		{"scope-widened", "no scopes", func(l *logs) { l.decision.Event.Scopes = nil }, unknown},
		{"scope-widened", "no grant", func(l *logs) { l.decision.Party.Granted = nil }, unknown},
		{"scope-widened", "one layer has scopes", func(l *logs) { l.allow(dlp, 101).Event.Scopes = nil }, held},
		{"scope-widened", "nothing is delegated", func(l *logs) { l.decision.Party.Granted, l.decision.Event.Chain = nil, []string{"worker"} }, none},
		{"scope-widened", "no grant, and no chain", func(l *logs) { l.decision.Party.Granted, l.decision.Event.Chain = nil, nil }, unknown},
		{"chain-broken", "a whole chain", nothing, held},
		{"chain-broken", "the log has no chains", func(l *logs) { l.decision.Event.Chain, l.Files[gateway].Keys = nil, 0 }, unknown},
		{"denial-unwitnessed", "blocked", blocked, held},
		{"denial-unwitnessed", "allowed", nothing, none},
	} {
		l := allowedCall()
		c.change(l)
		l.judge(t, ignore)
		rule := l.worker.Checks[slices.IndexFunc(l.worker.Checks, func(k judge.CallCheck) bool { return k.ID == c.rule })]
		if got := (counts{rule.Held, rule.Unknown}); got != c.want {
			t.Errorf("%s, %s: got %+v, want %+v", c.rule, c.name, got, c.want)
		}
	}
}
