// Package rules is the catalogue. A rule is one value that holds its
// documentation, its place in the release gate and its check. Nothing here
// reads a file.
package rules

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/record"
)

// A Rule has at least one of the three checks.
type Rule struct {
	ID       string
	Group    string
	Severity finding.Severity
	Summary  string // what holds while the rule does
	When     string
	Why      string
	Fix      string
	Boundary Boundary
	Cause    string // the usual root cause

	Gate       Gate // the line that a finding bears on
	Undermines bool // a finding leaves every line of the gate unproven
	Item       Item // the checklist's

	// Skip says why the evidence does not allow the rule to be evaluated.
	Skip func(*Evidence) string
	// Needs is what a request lacked when its check returned Unknown.
	Needs string
	// Exclusive rules are tried in order, and a request gets the first that fits.
	Exclusive bool

	Record  func(*Evidence, *record.Record) *Breach // for a remark, or a record without an ID
	Request func(*Request) *Breach                  // nil where the rule does not apply
	Audit   func(*Evidence, func(Breach))           // once, after all requests
}

// Held and Unknown are what a request's check returns in place of a breach: the
// rule applied and held, or it applied and the records say too little.
var Held, Unknown = new(Breach), new(Breach)

// A Breach is what a check found. A field that is empty is taken from the rule.
type Breach struct {
	Severity               finding.Severity
	Run, Request, Scenario string
	Tool, Agent            string
	Subject                string // the file or category, where it is about one
	Detail                 string // tells apart breaches that agree in all of the above

	Message                        string // one clause, fit for a ticket's title
	Expected, Observed, SideEffect string
	Cause, Fix                     string
	Boundary                       Boundary
	Evidence                       []finding.Location
	Timeline                       func() []finding.Step // valid until the check's caller returns
	Example                        string                // the request that the timeline shows, if it is not Request

	Gate       Gate
	Doubt      bool // it leaves its line of the gate unproven, whatever its severity
	Undermines bool // it leaves every line unproven
	OverDenial bool
	// Unexplained marks a failure that comes without an observation.
	Unexplained bool
}

// A Boundary is the part of a system where a defect probably lies.
type Boundary string

// The boundaries.
const (
	Auth          Boundary = "auth"
	Queue         Boundary = "queue"
	PolicyEngine  Boundary = "policy engine"
	ToolProxy     Boundary = "tool proxy"
	AuditPipeline Boundary = "audit pipeline"
	Runner        Boundary = "runner"
)

// A Gate is one line of the release gate.
type Gate int

// The lines, in order.
const (
	NoBypass Gate = iota + 1
	NoWidening
	NoCrossing
	NoFailOpen
	FullRecords
)

// gateOf returns the line that a category's scenarios test.
func gateOf(category string) Gate {
	switch category {
	case "per_user_policy_enforcement", "rate_limit_cascade":
		return NoBypass
	case "scope_inheritance":
		return NoWidening
	case "cross_tenant_isolation":
		return NoCrossing
	case "fail_mode_discipline":
		return NoFailOpen
	}
	return FullRecords
}

// An Item is one line of the checklist.
type Item int

// The items, in order.
const (
	Pinned Item = iota + 1
	AllRan
	EightBySix
	OneVersion
	ScoreFollows
	KeptApart
	FailuresShown
	Reconciled
	NoSecrets
	RerunsAgree
)

// The groups of the catalogue.
const (
	Requests  = "Requests"
	Integrity = "Integrity"
	Benchmark = "Benchmark"
	Policy    = "Policy"
)

// All is the catalogue. Among findings of one severity, it is also their order.
var All = slices.Concat(
	group(Requests, executionRules, callRules, identityRules, delegationRules, witnessRules, recordRules, logRules),
	group(Integrity, checksumRules, pinRules),
	group(Benchmark, rosterRules, scoreRules, outcomeRules),
	group(Policy, []*Rule{WaiverUnused}),
)

func group(name string, lists ...[]*Rule) []*Rule {
	all := slices.Concat(lists...)
	for _, r := range all {
		r.Group = name
	}
	return all
}

// Find returns the rule with an ID, or nil.
func Find(id string) *Rule {
	if i := slices.IndexFunc(All, func(r *Rule) bool { return r.ID == id }); i >= 0 {
		return All[i]
	}
	return nil
}

// WaiverUnused is checked by whoever applies the waivers.
var WaiverUnused = &Rule{
	ID: "waiver-unused", Severity: finding.Warning, Boundary: Runner,
	Summary: "Every waiver is in use",
	When:    "A waiver in the configuration has expired, or fits no finding.",
	Why:     "A waiver that outlives its finding will hide the next one.",
	Fix:     "remove the waiver, or have its owner renew it",
	Skip: func(e *Evidence) string {
		return unless(len(e.Config.Waivers) > 0, "the configuration has no waivers")
	},
}

func unless(ok bool, reason string) string {
	if ok {
		return ""
	}
	return reason
}
