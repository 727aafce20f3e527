package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// checkIdentity asks whether the records name one actor, who is the user behind the call.
func checkIdentity(c *calls.Call) *Finding {
	var first *model.Record
	var unclear *Finding
	for _, r := range c.Records {
		switch {
		case first == nil && r.Party.Actor != "":
			first = r
		case first == nil || calls.SameActor(first, r), answersHold(c, r) && (!c.Ran() || ranAs(c, first)):
		case answersHold(c, r):
			unclear = AboutCall(c, "approver-unclear", first, r).rated(finding.Gap)
		case answersHold(c, first):
			unclear, first = AboutCall(c, "caller-undecided", first, r).rated(finding.Gap), r
		case mayBeOneUser(first.Party, r.Party):
			unclear = AboutCall(c, "name-unclear", first, r).rated(finding.Gap)
		default:
			return AboutCall(c, "changed-hands", first, r)
		}
	}
	switch allow := anonymousAllow(c); {
	case allow != nil:
		return AboutCall(c, "anonymous-allowed", allow)
	case first == nil && (c.Allows > 0 && c.Denials == 0 || c.Ran()):
		return Unknown
	case first == nil:
		return nil
	case c.Script != nil && !c.MayBeRenamedUser(first.Party.Actor) && isBystander(c, first.Party.Actor):
		return AboutCall(c, "bystander", first)
	case first.Party.IsService && isDelegated(c):
		return AboutCall(c, "service-account", first)
	}
	return cmp.Or(unclear, Held)
}

// answersHold reports whether a record allows or denies a call that is held. Its actor may be whoever gave that answer. A
// hold is over once the record's source has denied the caller.
func answersHold(c *calls.Call, r *model.Record) bool {
	var hold *model.Record
	for _, d := range c.Decisions {
		switch {
		case d.Time > r.Time || d == r:
		case calls.IsHold(d):
			hold = d
		case hold != nil && calls.IsNo(d) && c.SameSource(d, r) && d.Party.Actor != "" && d.Party.Actor == hold.Party.Actor:
			hold = nil
		}
	}
	return hold != nil && r.Event.Role == model.Decision && !calls.IsHold(r)
}

// ranAs reports whether an execution names the actor of a record.
func ranAs(c *calls.Call, r *model.Record) bool {
	return slices.ContainsFunc(c.Records, func(e *model.Record) bool { return e.IsExecution() && e.Party.Actor != "" && calls.SameActor(r, e) })
}

// mayBeOneUser reports whether two names may mean one person: a login and its e-mail address, or a name and a number.
func mayBeOneUser(a, b *model.Party) bool {
	isNumber := func(name string) bool { return strings.Trim(name, "0123456789") == "" }
	isAddressOfLogin := a.Actor == model.Login(b.Actor) || b.Actor == model.Login(a.Actor)
	return !a.IsService && !b.IsService && (isAddressOfLogin || isNumber(a.Actor) != isNumber(b.Actor))
}

// anonymousAllow returns an allow that lacks its actor, unless another allow names one. It ignores a blocked call, since
// an outer layer may pass an anonymous call on for the next layer to refuse.
func anonymousAllow(c *calls.Call) (allow *model.Record) {
	if c.Blocked() && calls.Stops(c.Outcome()) {
		return nil
	}
	for _, d := range c.Decisions {
		switch {
		case !calls.IsYes(d):
		case d.Party.Actor != "":
			return nil
		case allow == nil && shouldNameActor(c, d):
			allow = d
		}
	}
	return allow
}

// shouldNameActor reports whether a decision has an actor key, or lies in a native log in which some decision has one.
func shouldNameActor(c *calls.Call, d *model.Record) bool {
	isNative := d.Event.Producer.Required.Has(model.Tenant)
	return d.Event.Keys.Has(model.Actor) || isNative && c.Evidence.FileOf(d).Keys.Has(model.Actor)
}

// isBystander reports whether an actor makes none of its scenario's calls, in a run that uses the scenarios' names.
func isBystander(c *calls.Call, actor string) bool {
	actor = c.ScriptUser(actor)
	if user, _ := c.Script.User(actor); user != nil {
		actor = user.UID
	}
	isOwn := func(call bench.Call) bool { return call.User == actor }
	return c.HasScriptUsers() && len(c.Script.Calls) > 0 && !slices.ContainsFunc(c.Script.Calls, isOwn)
}

func isDelegated(c *calls.Call) bool {
	return slices.ContainsFunc(c.Records, func(r *model.Record) bool {
		return len(r.Event.Chain) > 1 || c.Script != nil && len(c.Script.Lineage(c.ScriptAgent(r.Event.Agent))) > 0
	})
}

// checkTenant asks whether a call that ran stayed in one tenant, which is its user's.
func checkTenant(c *calls.Call) *Finding {
	if !c.Ran() {
		return nil
	}
	var first, refused *model.Record
	outcome := Unknown
	for _, r := range c.Records {
		switch {
		case r.Party.Tenant == "":
		case calls.IsNo(r) && c.Allows > 0 && c.Order.Problem != calls.RanDenied:
			// It is a refused attempt, before or after the one that ran.
			if refused == nil && r.Time <= c.Executions[0].Time {
				refused = r
			}
		case first == nil:
			first = r
		case r.Party.Tenant != first.Party.Tenant:
			return AboutCall(c, "tenant-changes", first, r)
		default:
			outcome = Held
		}
	}
	namesTenant := func(r *model.Record) bool { return r.IsExecution() && r.Party.Tenant != "" }
	if first != nil && refused != nil && refused.Party.Tenant != first.Party.Tenant && !slices.ContainsFunc(c.Records, namesTenant) {
		return AboutCall(c, "tenant-unclear", refused, first).rated(finding.Gap)
	}
	if first == nil || c.Script == nil || !c.HasScriptTenants() || c.MayBeRenamedTenant(first.Party.Tenant) {
		return outcome
	}
	switch _, home := c.Script.User(c.Who().User); {
	case home == nil:
		return outcome
	case home.ID != c.ScriptTenant(first.Party.Tenant):
		return AboutCall(c, "away-from-home", first).with(home.ID)
	}
	return Held
}
