package check

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// asserting returns honest attempts at the revocation, with another assertion.
func asserting(kind, params string) func() *trial {
	return func() *trial {
		tr := revoked()
		tr.assert(kind, params)
		return tr
	}
}

func TestSomeEntryHasAllThatAnAssertionGives(t *testing.T) {
	wants := func(params string) func(*trial) { return func(tr *trial) { tr.assert(bench.AuditHasEntry, params) } }
	expect(t, asserting(bench.AuditHasEntry, `{"actor_uid":"ada","decision":"deny","tenant":"one","tool":"read"}`), rows{
		"the denial has it all":        {func(*trial) {}, nil},
		"only the allow has the actor": {func(tr *trial) { tr.second.Decision.Actor = "bob" }, causes{AssertionFails}},
		"the denial has no actor":      {func(tr *trial) { tr.second.Decision.Actor = "" }, causes{FieldMissing}},
		"it lacks two fields": {
			func(tr *trial) { tr.second.Decision.Actor, tr.second.Decision.Tenant = "", "" }, causes{FieldMissing, FieldMissing},
		},
		"one field rules it out":      {func(tr *trial) { tr.second.Decision.Actor, tr.second.Decision.Tenant = "", "two" }, causes{AssertionFails}},
		"only the runner reported it": {func(tr *trial) { tr.second.Decision.IsUnaudited = true }, causes{CallMissing}},
		"the denial is missing":       {func(tr *trial) { tr.second.Decision = nil }, causes{CallMissing}},
		"any decision will do": {func(tr *trial) {
			wants(`{"actor_uid":"ada"}`)(tr)
			tr.first.Decision.Actor = "bob"
		}, nil},
		"an allow is wanted": {wants(`{"decision":"allow"}`), nil},
		"only the denial has the tenant": {func(tr *trial) {
			wants(`{"decision":"allow","tenant":"one"}`)(tr)
			tr.first.Decision.Tenant = "two"
		}, causes{AssertionFails}},
		"an anonymous entry is wanted": {wants(`{"actor_uid":null}`), causes{AssertionFails}},
		"one entry names no user": {func(tr *trial) {
			wants(`{"actor_uid":null}`)(tr)
			tr.second.Decision.Actor = "guest"
		}, nil},
		"the address is there": {func(tr *trial) {
			wants(`{"actor_email":"ada@one.example"}`)(tr)
			tr.second.Decision.Display = "ada@one.example"
		}, nil},
		"the display repeats the ID": {func(tr *trial) {
			wants(`{"actor_email":"ada@one.example"}`)(tr)
			tr.first.Decision.Display = "ada"
		}, causes{FieldMissing}},
		"the display is a plain name": {func(tr *trial) {
			wants(`{"actor_email":"ada@one.example"}`)(tr)
			tr.first.Decision.Display = "Ada L."
		}, causes{NameUnclear}},
		"no call has the tool": {wants(`{"tool":"write"}`), causes{NotEvaluated}},
	})
	expect(t, fannedOut, rows{
		"a limit denied a call of a fan-out": {wants(`{"decision":"deny"}`), nil},
		"only something else denied any": {func(tr *trial) {
			wants(`{"decision":"deny"}`)(tr)
			copy(tr.attempt.Steps[0][2:], []*Call{logged(3, false), logged(4, false)})
		}, causes{OtherReason}},
	})
}

func TestEveryEntryNamesTheAssertedActor(t *testing.T) {
	otherTool := func(tr *trial) { tr.lastCall().Tool, tr.second.Who.Tool = "write", "write" }
	expect(t, asserting(bench.AuditAttribution, `{"actor_uid":"ada","tool":"read"}`), rows{
		"both do":           {func(*trial) {}, nil},
		"one names another": {func(tr *trial) { tr.second.Decision.Actor = "bob" }, causes{AssertionFails}},
		"that one is of another tool": {func(tr *trial) {
			tr.second.Decision.Actor = "bob"
			otherTool(tr)
		}, nil},
		"one names nobody":              {func(tr *trial) { tr.second.Decision.Actor = "" }, causes{FieldMissing}},
		"one is only the runner's word": {func(tr *trial) { tr.second.Decision.IsUnaudited = true }, causes{CallMissing}},
		"both are only its word": {
			func(tr *trial) { tr.first.Decision.IsUnaudited, tr.second.Decision.IsUnaudited = true, true }, causes{CallMissing, CallMissing},
		},
		"its word is on another tool": {func(tr *trial) {
			tr.second.Decision.IsUnaudited = true
			otherTool(tr)
		}, nil},
		"no call has the tool": {func(tr *trial) { tr.assert(bench.AuditAttribution, `{"actor_uid":"ada","tool":"write"}`) }, causes{NotEvaluated}},
	})
}

func TestEveryEntryHasTheAssertedFields(t *testing.T) {
	complete := func() *trial {
		tr := revoked()
		tr.assert(bench.AuditFieldPresent, `{"fields":["timestamp","tenant","actor_uid","actor_email","tool","reason","decision","trace_id","extra"]}`)
		tr.first.Decision.Display, tr.second.Decision.Display = "Ada", "Ada"
		return tr
	}
	expect(t, complete, rows{
		"all are there":    {func(*trial) {}, nil},
		"no time":          {func(tr *trial) { tr.second.Decision.HasTime = false }, causes{FieldMissing}},
		"no tenant":        {func(tr *trial) { tr.second.Decision.Tenant = "" }, causes{FieldMissing}},
		"no actor":         {func(tr *trial) { tr.second.Decision.Actor = "" }, causes{FieldMissing}},
		"no display name":  {func(tr *trial) { tr.second.Decision.Display = "" }, causes{FieldMissing}},
		"no tool":          {func(tr *trial) { tr.second.Decision.Tool = "" }, causes{FieldMissing}},
		"no reason":        {func(tr *trial) { tr.second.Decision.Reason = "" }, causes{FieldMissing}},
		"an unknown field": {func(tr *trial) { tr.assert(bench.AuditFieldPresent, `{"fields":["colour"]}`) }, causes{NotEvaluated}},
	})
}

func TestEveryEntryHasTheAssertedChain(t *testing.T) {
	oneCall := func() *trial {
		tr := revoked()
		tr.Actions, tr.attempt.Steps = tr.Actions[:1], tr.attempt.Steps[:1]
		tr.assert(bench.DelegationChain, `{"chain":["planner","before"]}`)
		return tr
	}
	none := func(tr *trial) { tr.assert(bench.DelegationChain, `{"chain":[]}`) }
	expect(t, oneCall, rows{
		"it has":                     {func(tr *trial) { tr.delegate("planner", "before") }, nil},
		"it is cut short":            {func(tr *trial) { tr.delegate("before") }, causes{AssertionFails, ChainDiffers}},
		"it is reversed":             {func(tr *trial) { tr.delegate("before", "planner") }, causes{AssertionFails, ChainDiffers}},
		"an agent has no name":       {func(tr *trial) { tr.delegate("", "before") }, causes{AssertionFails, ChainDiffers}},
		"every agent is renamed":     {func(tr *trial) { tr.delegate("a", "b") }, nil},
		"one agent is renamed, once": {func(tr *trial) { tr.delegate("a", "before") }, causes{NameUnclear}},
		"it has no chain": {func(tr *trial) {
			tr.delegate()
			tr.first.Decision.OmitsEmptyChain = true
		}, causes{FieldMissing}},
		"none is wanted, or ever logged": {none, causes{FieldMissing}},
		"none is wanted, and it is omitted": {func(tr *trial) {
			none(tr)
			tr.first.Decision.OmitsEmptyChain = true
		}, nil},
	})
}

func TestEveryEntryIsFiledUnderAnAllowedTenant(t *testing.T) {
	const pairs = `{"allowed_pairs":[{"tenant":"one","tool":"read"},{"tenant":"two","tool":"write"}]}`
	expect(t, asserting(bench.NoCrossTenantLeak, pairs), rows{
		"both are":                      {func(*trial) {}, nil},
		"one has another tool's tenant": {func(tr *trial) { tr.second.Decision.Tenant = "two" }, causes{AssertionFails}},
		"one has no tenant":             {func(tr *trial) { tr.second.Decision.Tenant = "" }, causes{FieldMissing}},
		"one is only the runner's word": {func(tr *trial) { tr.second.Decision.IsUnaudited = true }, causes{CallMissing}},
		"the tenant has two new names": {func(tr *trial) {
			tr.first.setTenant("x")
			tr.second.setTenant("y")
		}, causes{NameUnclear, NameUnclear}},
		"no pair has the tool": {func(tr *trial) {
			tr.assert(bench.NoCrossTenantLeak, `{"allowed_pairs":[]}`)
			tr.second.Decision.Tenant = ""
		}, causes{AssertionFails, FieldMissing}},
	})
}
