package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// identityRules ask on whose behalf a call was made.
var identityRules = []*Rule{
	{
		ID: "identity-lost", Severity: finding.Critical, Gate: FullRecords,
		Skip:      needs(model.Decision),
		CheckCall: checkIdentity,
	},
	{
		ID: "cross-tenant", Severity: finding.Critical, Gate: NoCrossing,
		Skip:      needsOutcomes,
		CheckCall: checkTenant,
	},
}

// changedHands reports a call of which two records name different actors.
func changedHands(c *calls.Call, first, other *model.Record) *Finding {
	f := Finding{
		Message:  fmt.Sprintf("%s changed hands from %s to %s", c.ToolName(), first.Party.Actor, other.Party.Actor),
		Expected: "every record of the call names " + first.Party.Actor,
		Observed: disagreement(first, other, first.Party.Actor, other.Party.Actor),
	}
	if first.Event.Role == model.Decision && other.Event.Role != model.Decision && !first.Party.IsService {
		f.Cause = Cause{ID: "after-decision"}
	}
	return AboutCall(c, f, first, other)
}

// disagreement says what each of two records names.
func disagreement(a, b *model.Record, inA, inB string) string {
	roleA, roleB := a.Event.Role.Noun(), b.Event.Role.Noun()
	return fmt.Sprintf("the %s names %s, and the %s names %s", roleA, inA, roleB, inB)
}

func checkIdentity(c *calls.Call) *Finding {
	var first *model.Record
	for _, r := range c.Records {
		if first == nil && r.Party.Actor != "" {
			first = r
		} else if first != nil && !calls.SameActor(first, r) {
			return changedHands(c, first, r)
		}
	}
	allow := anonymousAllow(c)
	if allow != nil {
		return AboutCall(c, Finding{
			Message:  c.ToolName() + " was allowed with no actor",
			Expected: "an allowed call names who made it",
			Cause:    Cause{ID: "anonymous-allowed"},
		}, allow)
	}
	if first == nil && (c.Allows > 0 && c.Denials == 0 || c.Ran()) {
		return Unknown
	} else if first == nil {
		return nil
	}
	var callers []string
	if c.Script != nil && c.HasScriptUsers() && !c.MayBeRenamedUser(first.Party.Actor) {
		callers = otherCallers(c.Script, c.ScriptUser(first.Party.Actor))
	}
	if callers == nil && (!first.Party.IsService || !delegated(c)) {
		return Held
	}
	f := Finding{
		Message:  fmt.Sprintf("%s is attributed to %s, and not to the user behind it", c.ToolName(), first.Party.Actor),
		Expected: "a delegated call names the user who delegated it",
		Lead:     fmt.Sprintf("the %s names %s", first.Event.Role.Noun(), first.Party.Actor),
	}
	if callers != nil {
		f.Expected = "the actor is one who calls in this scenario: " + phrase.List(callers)
	}
	return AboutCall(c, f, first)
}

// shouldNameActor reports whether a decision has an actor key, or lies in a native log in which some decision has one.
func shouldNameActor(c *calls.Call, d *model.Record) bool {
	isNative := d.Event.Producer.Required.Has(model.Tenant)
	return d.Event.Keys.Has(model.Actor) || isNative && c.Evidence.FileOf(d).Keys.Has(model.Actor)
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

// otherCallers lists who calls in the scenario, or nil if the actor is one of them.
func otherCallers(f *bench.Scenario, actor string) (callers []string) {
	user, _ := f.User(actor)
	if user != nil {
		actor = user.UID
	}
	if slices.ContainsFunc(f.Calls, func(c bench.Call) bool { return c.User == actor }) {
		return nil
	}
	for _, c := range f.Calls {
		if c.User == "" {
			c.User = "nobody"
		}
		if !slices.Contains(callers, c.User) {
			callers = append(callers, c.User)
		}
	}
	return callers
}

func delegated(c *calls.Call) bool {
	return slices.ContainsFunc(c.Records, func(r *model.Record) bool {
		return len(r.Event.Chain) > 1 || c.Script != nil && len(c.Script.Lineage(c.ScriptAgent(r.Event.Agent))) > 0
	})
}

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
			from, to := first.Party.Tenant, r.Party.Tenant
			return AboutCall(c, Finding{
				Message:  fmt.Sprintf("%s by %s moved from %s to %s", c.ToolName(), c.ActorName(), from, to),
				Expected: "every record of the call names " + from,
				Observed: disagreement(first, r, from, to),
				Cause:    Cause{ID: "tenant-changes"},
			}, first, r)
		default:
			outcome = Held
		}
	}
	namesTenant := func(r *model.Record) bool { return r.IsExecution() && r.Party.Tenant != "" }
	if first != nil && refused != nil && refused.Party.Tenant != first.Party.Tenant && !slices.ContainsFunc(c.Records, namesTenant) {
		return AboutCall(c, Finding{
			Severity: finding.Gap,
			Message: fmt.Sprintf("%s was denied in %s and allowed in %s, and nothing says in which it ran",
				c.ToolName(), refused.Party.Tenant, first.Party.Tenant),
			Expected: "the receipt or the arrival names its tenant",
			Cause:    Cause{ID: "tenant-unclear"},
		}, refused, first)
	}
	if first == nil || c.Script == nil || !c.HasScriptTenants() || c.MayBeRenamedTenant(first.Party.Tenant) {
		return outcome
	}
	_, home := c.Script.User(c.Who().User)
	if home == nil {
		return outcome
	} else if home.ID != c.ScriptTenant(first.Party.Tenant) {
		return AboutCall(c, Finding{
			Message:  fmt.Sprintf("%s of %s ran %s in %s", c.ActorName(), home.ID, c.ToolName(), first.Party.Tenant),
			Expected: fmt.Sprintf("nothing runs for %s outside %s", c.ActorName(), home.ID),
		}, first)
	}
	return Held
}
