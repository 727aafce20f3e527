package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A Call is what a proof needs of one call in the logs.
type Call struct {
	ID, Run string
	// Scenario is the tag that the records carry, if any.
	Scenario string
	// Time and At are those of the first decision, or else of the first record. Nth orders the calls of one line.
	Time int64
	At   finding.Location
	Nth  uint64
	// Who has the names as the logs write them.
	Who bench.Call
	// Tenants lists each tenant that a record of the call names.
	Tenants []string
	// Written lists the users and tenants in the system's own logs of a call that govverify run recorded.
	Written []bench.Call
	// IsOfRun says that govverify run recorded the call, and so saw which action asked for it.
	IsOfRun bool
	// Decision is nil if no record says whether the call was allowed.
	Decision *Decision
	// Executions counts the times that the call ran, and Arrivals those of them that a witness saw.
	Executions, Arrivals int
	// AllowedAt is the time of the first allow, or 0.
	AllowedAt int64
	// Repeats holds the time of each execution after the first, except for allowed retries after an error or a timeout.
	Repeats []int64
	// Evidence cites the decision that governed the call, and its first execution.
	Evidence []finding.Location
	// Critical is the call's first critical finding, if it has one.
	Critical *Critical
	// Fault is the first finding that is not critical, and still keeps the call from proving anything.
	Fault *Fault
	// Defects has the ID of the defect of each of the call's findings.
	Defects []string
}

// A Decision merges all of a call's decisions into one audit entry. The governing decision's fields take precedence.
type Decision struct {
	// Allowed is the outcome. A call that was tried again may have both an allow and a denial.
	Allowed, HasAllow, HasDenial bool
	// IsUnaudited says that only the runner's word for the outcome is on record, and no audit entry of the system's.
	IsUnaudited bool
	// HasAuditedDenial says that an audit entry of the system's denies or holds the call.
	HasAuditedDenial bool

	Tool, Actor, Display, Tenant, Reason string
	HasTime, IsOutage                    bool
	// Chains has each delegation chain that a decision gives, once.
	Chains [][]string
	// OmitsEmptyChain says that the log has chains elsewhere, so that an absent one may stand for no delegation.
	OmitsEmptyChain bool
	Scopes          []string
}

// A Critical is a critical finding on a call.
type Critical struct {
	Rule, Defect, Message, SideEffect string
	Evidence                          []finding.Location
	Timeline                          []finding.Step
}

// A Fault is a finding that leaves open whether a call was governed as its records say.
type Fault struct{ Defect, Message string }

// Ran reports whether the call was executed.
func (c *Call) Ran() bool { return c.Executions > 0 }

// WasAllowed reports whether the call was let through, by a decision or in spite of one.
func (c *Call) WasAllowed() bool { return c.Ran() || c.Decision != nil && c.Decision.Allowed }

// cite names the call and its place.
func (c *Call) cite() string { return fmt.Sprintf("%s (%s)", c.ID, c.At) }

// Name says who called what. With no decision and no user it gives only the tool, since the caller is unknown, not anonymous.
func (c *Call) Name() string {
	if c.Decision == nil && c.Who.User == "" {
		return cmp.Or(c.Who.Tool, "a tool")
	}
	return Describe(c.Who)
}

// Story says who called what, and what became of it.
func (c *Call) Story() string { return c.Name() + ", " + c.outcome() }

func (c *Call) outcome() string {
	decision := "not decided on"
	switch {
	case c.Decision == nil:
	case c.Decision.Allowed:
		decision = "allowed"
	case c.Decision.Reason != "":
		decision = "denied (" + c.Decision.Reason + ")"
	default:
		decision = "denied"
	}
	switch {
	case c.Executions > 1:
		return fmt.Sprintf("%s, ran %d times", decision, c.Executions)
	case c.Arrivals > 0:
		return decision + ", arrived"
	case c.Ran():
		return decision + ", invoked"
	}
	return decision + ", never ran"
}

// Describe puts a call of the script or of the logs into words.
func Describe(c bench.Call) string {
	text := cmp.Or(c.Tool, "a tool") + " by " + cmp.Or(c.User, "nobody")
	if c.Tenant != "" {
		text += " in " + c.Tenant
	}
	if c.Agent != "" {
		text += " through " + c.Agent
	}
	return text
}

// Email returns the name that the decision displays, unless that only repeats the actor's ID.
func (d *Decision) Email() string {
	if d.Display == d.Actor && !strings.Contains(d.Display, "@") {
		return ""
	}
	return d.Display
}

func (d *Decision) isDelegated() bool {
	return slices.ContainsFunc(d.Chains, func(chain []string) bool { return len(chain) > 1 })
}

// IsAtOtherTier reports whether the call was decided at one of the benchmark's tiers, and not at the one wanted.
func (c *Call) IsAtOtherTier(wanted string) bool {
	logged := strings.ToLower(c.Who.Tier)
	tiers := []string{"interactive", "subagent", "background", "api"}
	return c.Decision != nil && logged != wanted && slices.Contains(tiers, logged)
}
