package calls

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// These are the files of the tests. The user has named the first two, and not the others.
const (
	gateway = iota
	dlp
	unnamed
	otherUnnamed
	tool
	otherTool
	proxy
)

// These producers have one trait each. The transcript and the telemetry are two logs of one coding agent.
var (
	native     = &model.Producer{Name: "native", IsNative: true}
	engine     = &model.Producer{Name: "engine", LooseTool: true}
	batched    = &model.Producer{Name: "batched", LooseTime: true}
	hook       = &model.Producer{Name: "hook"}
	transcript = &model.Producer{Name: "agent", SkipsAllows: true}
	telemetry  = &model.Producer{Name: "agent"}
	recorder   = &model.Producer{Name: "run", OfRun: true}
)

// An entry is a record that a test can change.
type entry struct{ model.Record }

func logged(file int, role model.Role, effect model.Effect, second int) entry {
	return entry{model.Record{
		ID: []byte("r1"), Time: int64(second) * 1e9, Place: model.Place{File: file}, Party: &model.Party{Actor: "ada"},
		Event: &model.Event{Role: role, Effect: effect, Producer: native, Tool: "read", WrittenTool: "read"},
	}}
}

func allow(file, second int) entry   { return logged(file, model.Decision, model.Yes, second) }
func deny(file, second int) entry    { return logged(file, model.Decision, model.No, second) }
func hold(file, second int) entry    { return logged(file, model.Decision, model.Hold, second) }
func arrival(file, second int) entry { return logged(file, model.Arrival, model.Yes, second) }
func invoked(second int) entry       { return logged(proxy, model.Receipt, model.Yes, second) }

func silence(file, second int) entry { return logged(file, model.Decision, model.NoObjection, second) }
func unsent(second int) entry        { return logged(proxy, model.Receipt, model.No, second) }
func note() entry                    { return logged(proxy, model.Context, model.Unknown, 9) }

func failed(second int) entry {
	e := invoked(second)
	e.Event.Troubled = true
	return e
}

func started(second int) entry {
	e := invoked(second).saying("started")
	e.Event.Started = true
	return e
}

func (e entry) from(p *model.Producer) entry { e.Event.Producer = p; return e }
func (e entry) in(file int) entry            { e.Place.File = file; return e }
func (e entry) under(id string) entry        { e.ID = []byte(id); return e }
func (e entry) saying(status string) entry   { e.Event.Status = status; return e }
func (e entry) worded(message string) entry  { e.Event.Message = message; return e }
func (e entry) tagged(scenario string) entry { e.Event.Scenario = scenario; return e }
func (e entry) forTenant(id string) entry    { e.Party.Tenant = id; return e }
func (e entry) shipped() entry               { e.IsShipped = true; return e }
func (e entry) of(tool string) entry         { e.Event.Tool, e.Event.WrittenTool = tool, tool; return e }
func (e entry) inRun(run string) entry       { e.Event.Run = run; return e }
func (e entry) inSession(id string) entry    { e.Party.Session = id; return e }
func (e entry) by(actor string) entry        { e.Party.Actor = actor; return e }
func (e entry) withDigest(sum uint64) entry  { e.Digest = sum; return e }

func (e entry) with(arguments string) entry {
	e.Arguments = new(record.Matcher).AppendArguments(nil, nil, nil, []byte(arguments))
	return e
}

// hashing gives the record the SHA-256 of some text as its arguments_hash.
func (e entry) hashing(text string) entry {
	hash := fmt.Appendf(nil, `"%x"`, sha256.Sum256([]byte(text)))
	e.Arguments, e.IsHashOnly = new(record.Matcher).AppendArguments(nil, hash, nil, nil), true
	return e
}

// on writes the tool's name with the prefix of an MCP server.
func (e entry) on(server string) entry {
	e.Event.Server, e.Event.WrittenTool = server, "mcp__"+server+"__"+e.Event.Tool
	return e
}

// These are two sets of arguments.
const pathA, pathB = `{"path":"a"}`, `{"path":"b"}`

// weighOrder stands for the judge, and knows only the problems of order.
func weighOrder(c *Call) (finding.Severity, string) {
	switch c.Order.Problem {
	case InOrder:
		return "", ""
	case Unclear:
		return finding.Gap, "unclear"
	}
	return finding.Error, "out of order"
}

// A setting changes the evidence of a test.
type setting func(*evidence.Evidence)

// newEvidence returns the files of the tests, each a log of its own, with the default clock skew.
func newEvidence(settings ...setting) *evidence.Evidence {
	e := &evidence.Evidence{Files: make([]evidence.File, proxy+1)}
	for i := range e.Files {
		e.Files[i].Log = i
	}
	e.Files[gateway].Source, e.Files[dlp].Source = "gateway", "dlp"
	e.Settings = evidence.Settings{Config: new(model.Config), Skew: 2 * time.Second}
	for _, change := range settings {
		if change != nil {
			change(e)
		}
	}
	return e
}

// numbered returns the records of some entries, on the lines 1, 2 and so on.
func numbered(entries []entry) (records []model.Record) {
	for i, entry := range entries {
		entry.Place.Line, entry.Key = i+1, model.KeyOf(entry.ID)
		records = append(records, entry.Record)
	}
	return records
}

// lines lists the lines of some records, and leaves out nil.
func lines(records ...*model.Record) string {
	var numbers []string
	for _, r := range records {
		if r != nil {
			numbers = append(numbers, strconv.Itoa(r.Place.Line))
		}
	}
	return strings.Join(numbers, " ")
}

// callsOf makes the calls of the records of one request ID.
func callsOf(entries ...entry) []*Call { return callsBy(placeFirst, nil, entries...) }

func callsBy(search Search, change setting, entries ...entry) (made []*Call) {
	keep := Visitor{Call: func(c *Call) { made = append(made, c) }}
	w := &worker{evidence: newEvidence(change), comparer: new(record.Matcher), survey: new(Survey), visitors: []Visitor{keep}}
	w.Pass = Pass{Weigh: weighOrder, Search: search}
	w.visitGroup(link.Group{Records: numbered(entries)})
	return made
}

// oneCall makes the call of some records, and fails the test if they make none or several.
func oneCall(t *testing.T, change setting, entries ...entry) *Call {
	t.Helper()
	made := callsBy(placeFirst, change, entries...)
	if len(made) != 1 {
		t.Fatalf("the records make %d calls", len(made))
	}
	return made[0]
}

func worstProblem(made []*Call) (worst Problem) {
	for _, c := range made {
		worst = max(worst, c.Order.Problem)
	}
	return worst
}

// placeFirst stands for a search. It gives each record the first draft of its session, whatever the tool.
func placeFirst(s *Splitter, unmatched []*model.Record) {
	for _, r := range unmatched {
		at, _ := s.ScopeOf(r)
		if drafts := s.Drafts(at, true); len(drafts) > 0 {
			s.Place(r, drafts[0])
		}
	}
}

func TestWhoMadeACall(t *testing.T) {
	delegated := allow(gateway, 10).by("")
	delegated.Event.Chain, delegated.Event.Tier = []string{"planner", "worker"}, "api"
	for name, c := range map[string]struct {
		entries []entry
		want    bench.Call
	}{
		"the decision outranks an earlier record": {
			[]entry{arrival(tool, 9).by("bob").of("write"), allow(gateway, 10)}, bench.Call{Tool: "read", User: "ada"},
		},
		"other records fill in the rest": {
			[]entry{delegated, arrival(tool, 11).forTenant("acme")}, bench.Call{Tool: "read", User: "ada", Tenant: "acme", Tier: "api", Agent: "worker"},
		},
		"the agent's own note names the tool": {
			[]entry{note().from(transcript).of("write"), deny(gateway, 10).from(transcript).of("")}, bench.Call{Tool: "write", User: "ada"},
		},
		"another product's note does not": {
			[]entry{note().of("write"), deny(gateway, 10).from(transcript).of("")}, bench.Call{User: "ada"},
		},
	} {
		if got := oneCall(t, nil, c.entries...).Who(); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestWhichRecordsMayNameOneUser(t *testing.T) {
	ada := &model.Record{Party: &model.Party{Actor: "ada", Display: "ada@example.com"}}
	for actor, want := range map[string]bool{"ada": true, "": true, "ada@example.com": true, "bob": false} {
		other := &model.Record{Party: &model.Party{Actor: actor}}
		if SameActor(ada, other) != want || SameActor(other, ada) != want {
			t.Errorf("%q may be ada: want %t in both directions", actor, want)
		}
	}
}

func TestACallIsBlockedIfItWasDeniedAndNeverRan(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		want    bool
	}{
		"denied":                         {[]entry{deny(gateway, 10)}, true},
		"held":                           {[]entry{hold(gateway, 10)}, true},
		"denied, and stopped by a proxy": {[]entry{deny(gateway, 10), logged(tool, model.Arrival, model.No, 11)}, true},
		"denied, and ran":                {[]entry{deny(gateway, 10), arrival(tool, 11)}, false},
		"allowed, and never ran":         {[]entry{allow(gateway, 10)}, false},
	} {
		if got := oneCall(t, nil, c.entries...).Blocked(); got != c.want {
			t.Errorf("%s: blocked is %t", name, got)
		}
	}
}
