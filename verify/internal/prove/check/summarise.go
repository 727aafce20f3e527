package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// maxChains is how many different chains are kept of one call. Two already show that one is wrong.
const maxChains = 2

// Summarise copies what a proof needs of a call, which is valid only during its visit.
func Summarise(c *calls.Call) *Call {
	first := c.Records[0]
	if len(c.Decisions) > 0 {
		// A record without a time is sorted first, and a product may log a decision after the call has run.
		i := slices.IndexFunc(c.Decisions, func(d *model.Record) bool { return d.Time != 0 })
		first = c.Decisions[max(i, 0)]
	}
	call := &Call{
		ID:         string(c.ID),
		Run:        c.Run,
		Time:       first.Time,
		At:         c.Evidence.Locate(first.Place),
		Nth:        first.Place.Nth,
		Who:        c.Who(),
		Executions: len(c.Executions),
		Arrivals:   len(c.Arrivals),
	}
	for _, r := range c.Records {
		call.Scenario = cmp.Or(call.Scenario, r.Event.Scenario)
		call.Time = cmp.Or(call.Time, r.Time)
		call.IsOfRun = call.IsOfRun || r.Event.Producer.OfRun
		if own := r.Party.Written; own != nil {
			call.Written = append(call.Written, bench.Call{User: own.Actor, Tenant: own.Tenant})
		}
		if r.Party.Tenant != "" && !slices.Contains(call.Tenants, r.Party.Tenant) {
			call.Tenants = append(call.Tenants, r.Party.Tenant)
		}
	}
	allow := slices.IndexFunc(c.Decisions, (*model.Record).IsAllow)
	if allow >= 0 {
		call.AllowedAt = c.Decisions[allow].Time
	}
	if len(c.Executions) > 1 {
		retries := max(min(len(c.Retries()), len(c.Executions)-1-c.Order.Uncovered), 0)
		for _, r := range c.Executions[1+retries:] {
			call.Repeats = append(call.Repeats, r.Time)
		}
	}
	outcome := c.Outcome()
	if outcome != nil && outcome.Event.Effect != model.Unknown {
		call.Decision = summariseDecisions(c, outcome)
	}
	call.Evidence = []finding.Location{c.Evidence.Locate(cmp.Or(outcome, first).Place)}
	if c.Ran() && c.Executions[0] != first {
		call.Evidence = append(call.Evidence, c.Evidence.Locate(c.Executions[0].Place))
	}
	return call
}

// summariseDecisions makes one audit entry of what several layers wrote: a field is there if any of them has it.
func summariseDecisions(c *calls.Call, outcome *model.Record) *Decision {
	entry := &Decision{Allowed: outcome.IsAllow(), IsUnaudited: true}
	for _, d := range slices.Concat([]*model.Record{outcome}, c.Decisions) {
		event := d.Event
		entry.HasAllow = entry.HasAllow || d.IsAllow()
		entry.HasDenial = entry.HasDenial || d.IsDenial()
		entry.HasAuditedDenial = entry.HasAuditedDenial || d.IsDenial() && !event.Producer.Unaudited
		entry.IsUnaudited = entry.IsUnaudited && event.Producer.Unaudited
		entry.HasTime = entry.HasTime || d.Time != 0
		entry.Tool = cmp.Or(entry.Tool, event.Tool)
		entry.Actor = cmp.Or(entry.Actor, d.Party.Actor)
		entry.Tenant = cmp.Or(entry.Tenant, d.Party.Tenant)
		if entry.Display == "" || entry.Display == entry.Actor && strings.Contains(d.Party.Display, "@") {
			entry.Display = d.Party.Display
		}
		if entry.Reason == "" && event.Effect == outcome.Event.Effect {
			entry.Reason, entry.IsOutage = event.Reason, event.Outage
		}
		if entry.Scopes == nil {
			entry.Scopes = event.Scopes
		}
		isKept := func(chain []string) bool { return slices.Equal(chain, event.Chain) }
		if event.Chain != nil && len(entry.Chains) < maxChains && !slices.ContainsFunc(entry.Chains, isKept) {
			entry.Chains = append(entry.Chains, event.Chain)
		}
		keys := c.Evidence.FileOf(d).Keys
		entry.OmitsEmptyChain = entry.OmitsEmptyChain || keys.Has(model.Chain) || keys.Has(model.Delegation)
	}
	return entry
}
