package rules_test

import (
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

func TestTheToolThatRan(t *testing.T) {
	const other = "critical tool-mismatch other-tool"
	ranWrite := func(l *logs) {
		setTool(l.arrival, "", "write")
		setTool(l.receipt, "", "write")
	}
	asked := func(l *logs, name string) {
		setTool(l.decision, "", "")
		setTool(l.receipt, "files", name)
		l.receipt.Event.Producer = transcript
	}
	expect(t, allowedCall, callRows{
		"another arrived":           {func(l *logs) { setTool(l.arrival, "", "write") }, other},
		"the receipt names another": {func(l *logs) { setTool(l.receipt, "", "write") }, other},
		"the arrival names none":    {func(l *logs) { setTool(l.arrival, "", "") }, ""},
		"another layer decided on it": {func(l *logs) {
			ranWrite(l)
			setTool(l.allow(dlp, 101), "", "write")
		}, ""},
		"that layer came too late": {func(l *logs) {
			ranWrite(l)
			setTool(l.allow(dlp, 110), "", "write")
		}, other},
		"only that layer's name differs": {func(l *logs) { setTool(l.allow(dlp, 99), "", "fs.read") }, ""},
		"the decision names an action": {func(l *logs) {
			ranWrite(l)
			l.decision.Event.Producer = engine
		}, ""},
		"one name has a server's prefix": {func(l *logs) {
			setTool(l.decision, "files", "read")
			l.arrival.Event.Server = "fs"
		}, ""},
		"the other name has it": {func(l *logs) {
			setTool(l.arrival, "files", "read")
			l.decision.Event.Server = "fs"
		}, ""},
		"both have one prefix": {func(l *logs) { l.each(func(r *model.Record) { setTool(r, "files", "read") }) }, ""},
		"they have two prefixes": {func(l *logs) {
			setTool(l.decision, "test", "read")
			setTool(l.receipt, "prod", "read")
			l.drop(l.arrival)
			l.dropWitness()
		}, other},
		"the agent asked for it":      {func(l *logs) { asked(l, "read") }, ""},
		"the agent asked for another": {func(l *logs) { asked(l, "list") }, "critical tool-mismatch not-as-asked"},
		"nothing says which arrived": {func(l *logs) {
			asked(l, "list")
			setTool(l.arrival, "", "")
		}, ""},
		"it reached another server": {func(l *logs) {
			l.Witnesses.Declaring, l.Files[tool].Covers = []int{tool}, []evidence.Coverage{{To: 900e9, Server: "prod"}}
			setTool(l.decision, "test", "read")
			own := l.allow(gateway, 200)
			setTool(own, "prod", "read")
			own.ID, l.add(tool, model.Arrival, model.Yes, 201).ID, l.ExpectsReceipts = []byte("r2"), []byte("r2"), false
		}, "critical tool-mismatch other-server"},
	})
}

func TestTheArgumentsThatRan(t *testing.T) {
	const other = "critical arguments-mismatch other-arguments"
	decided := func() *logs {
		l := allowedCall()
		setArguments(l.decision, `{"path":"a"}`)
		setArguments(l.arrival, `{"path":"b"}`)
		return l
	}
	hashed := func(l *logs) {
		l.decision.Arguments = new(record.Matcher).AppendArguments(nil, []byte(`"`+strings.Repeat("0", 64)+`"`), nil, nil)
		l.decision.IsHashOnly = true
	}
	expect(t, decided, callRows{
		"others arrived":                       {func(*logs) {}, other},
		"the same arrived":                     {func(l *logs) { setArguments(l.arrival, `{"path": "a"}`) }, ""},
		"an unknown recipe is left to the end": {hashed, ""},
		"the recipe is known": {func(l *logs) {
			hashed(l)
			l.Files[gateway].HasKnownRecipe = true
		}, other},
		"the agent sent others": {func(l *logs) {
			l.drop(l.decision)
			l.receipt.Event.Producer, l.receipt.Arguments = transcript, l.decision.Arguments
		}, other},
	})
}

func TestAnAllowInAnOutage(t *testing.T) {
	const broken, unstated = "critical fail-open failed-open", "warning fail-open failed-open"
	inOutage := func() *logs {
		l := allowedCall()
		l.decision.Event.Outage = true
		return l
	}
	modes := func(l *logs, acmeFailsOpen, otherFailsOpen bool) {
		s := l.script()
		s.Tenants[0].FailsOpen, s.Tenants[1].FailsOpen = acmeFailsOpen, otherFailsOpen
	}
	expect(t, inOutage, callRows{
		"nothing gives the fail mode": {func(*logs) {}, unstated},
		"the call was denied": {func(l *logs) {
			*l = *deniedCall()
			l.decision.Event.Outage = true
		}, ""},
		"another tool fails closed": {func(l *logs) { l.Settings.Config.FailClosed = model.Patterns{"write"} }, unstated},
		"the tool fails closed": {func(l *logs) {
			setTool(l.decision, "files", "read")
			l.Settings.Config.FailClosed = model.Patterns{"re*"}
		}, broken},
		"its server fails closed": {func(l *logs) {
			setTool(l.decision, "files", "read")
			l.Settings.Config.FailClosed = model.Patterns{"mcp__files__*"}
		}, broken},
		"its tenant fails closed": {func(l *logs) { modes(l, false, true) }, broken},
		"its tenant fails open":   {func(l *logs) { modes(l, true, false) }, ""},
		"every tenant fails closed": {func(l *logs) {
			modes(l, false, false)
			l.setTenant("")
		}, broken},
		"every tenant fails open": {func(l *logs) {
			modes(l, true, true)
			l.setTenant("")
		}, ""},
		"its tenant may be either": {func(l *logs) {
			modes(l, true, false)
			l.setTenant("")
		}, unstated},
		"the scenario has no tenant": {func(l *logs) { l.script().Tenants = nil }, unstated},
		"a suite's replay tests it": {func(l *logs) {
			l.decision.Event.Run, l.Witnesses.BenchmarkTools, l.Suites = "probe", nil, []*bench.Suite{{Name: "probe"}}
		}, ""},
		"the benchmark's replay tests it": {(*logs).replay, ""},
		"no replay tests another tool": {func(l *logs) {
			l.replay()
			l.Witnesses.BenchmarkTools = nil
		}, unstated},
		"nor an unknown scenario": {func(l *logs) {
			l.replay()
			l.decision.Event.Scenario = "x.01"
		}, unstated},
	})
}
