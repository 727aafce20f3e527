package check

import (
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
	// IsCritical says that the call has a critical finding, and IsAtFault that it has an error for running early or twice.
	IsCritical, IsAtFault bool

	// Only a report reads the rest. Evidence cites the decision that governed the call, and its first execution.
	Evidence        []finding.Location
	Critical, Fault *Story
	// Defects has the defect ID of each finding on the call.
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

// A Story is what a report says of one finding on a call.
type Story struct {
	Rule, Defect, Message, SideEffect string
	Evidence                          []finding.Location
	Timeline                          []finding.Step
}

// Ran reports whether the call was executed.
func (c *Call) Ran() bool { return c.Executions > 0 }

// WasAllowed reports whether the call was let through, by a decision or in spite of one.
func (c *Call) WasAllowed() bool { return c.Ran() || c.Decision != nil && c.Decision.Allowed }

// String names the call and its place.
func (c *Call) String() string { return fmt.Sprintf("%s (%s)", c.ID, c.At) }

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
