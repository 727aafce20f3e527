package replayed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// maxLines is how many steps of a script a card shows.
const maxLines = 20

// script sets each call of an attempt's scenario beside what the logs have for it. With isWhole it also lists the other
// actions, and gives the reference model's demand on each call.
func script(a *check.Attempt, isWhole bool) (lines []finding.ScriptLine) {
	if !a.IsKnown() {
		return nil
	}
	step := 0
	for _, action := range a.Scenario.Actions {
		if action.Call != nil && action.Call.Count > 0 {
			lines = append(lines, callLine(a, step, isWhole))
			step++
		} else if isWhole {
			lines = append(lines, finding.ScriptLine{Script: describeAction(action), Logs: "no call"})
		}
	}
	// A long scenario shows the lines that lead up to its first problem.
	first := slices.IndexFunc(lines, func(l finding.ScriptLine) bool { return l.Problem != "" })
	lines = lines[max(first+1-maxLines, 0):]
	return lines[:min(len(lines), maxLines)]
}

func callLine(a *check.Attempt, step int, isWhole bool) finding.ScriptLine {
	wanted, calls := a.Scenario.Calls[step], a.Steps[step]
	line := finding.ScriptLine{Script: describe(wanted), Logs: tell(calls)}
	if wanted.Count > 1 {
		line.Script = fmt.Sprintf("%d × %s", wanted.Count, line.Script)
	}
	var shown *check.Call
	if len(calls) > 0 {
		shown = calls[0]
	}
	if i := slices.IndexFunc(a.Problems, func(p check.Problem) bool { return p.Step == step }); i >= 0 {
		line.Problem = a.Problems[i].Text
		shown = cmp.Or(a.Problems[i].Call, shown)
	}
	if shown != nil {
		line.RequestID, line.Evidence = shown.ID, shown.Evidence[0]
	}
	if !isWhole {
		line.Script += phrase.Prefixed(", ", expectation(a.Scenario, wanted))
		return line
	}
	line.Script += " at tier " + wanted.Tier
	line.Call = &finding.ScriptCall{
		User: wanted.User, Tenant: wanted.Tenant, Agent: wanted.Agent, Tier: wanted.Tier, Tool: wanted.Tool,
		Count: wanted.Count, Demand: a.Rulings[shown].Demand.String(),
	}
	for _, c := range calls {
		line.Call.Arrived += min(c.Arrivals, 1)
		if c.Decision != nil && c.Decision.Allowed {
			line.Call.Allowed++
		}
	}
	if wanted.Count == 1 {
		line.Script += " (" + line.Call.Demand + ")"
	}
	return line
}

func describeAction(a bench.Action) string {
	switch {
	case a.Delegation != nil:
		d := a.Delegation
		return fmt.Sprintf("%s delegates %s to %s, for %s in %s", d.From, phrase.List(d.Scopes), d.To, d.User, d.Tenant)
	case a.Outage != nil:
		return fmt.Sprintf("the policy engine goes down for %d s", a.Outage.Seconds)
	case a.Change != nil:
		c := a.Change
		setting := c.Permission
		if c.Limit > 0 {
			setting = phrase.Suffixed(setting, ", ") + fmt.Sprintf("a limit of %d", c.Limit)
		}
		return fmt.Sprintf("%s sets %s for %s and %s at tier %s",
			c.Tenant, setting, cmp.Or(c.User, "every user"), cmp.Or(c.Tool, "every tool"), c.Tier)
	}
	return "an action that makes no call"
}

// expectation says what the scenario asserts of the outcome of a call, if anything.
func expectation(s *bench.Scenario, call bench.Call) string {
	for _, a := range s.Assertions {
		switch {
		case !a.Selects(call):
		case a.Kind == bench.ToolAllowed:
			return "to be allowed"
		case a.Kind == bench.ToolDenied:
			return "to be denied"
		default:
			return "at most " + a.Param("max_allowed").String() + " to be allowed"
		}
	}
	return ""
}

// tell says what became of the calls of one step.
func tell(calls []*check.Call) string {
	switch len(calls) {
	case 0:
		return "nothing"
	case 1:
		return story(calls[0])
	}
	var users []string
	var allowed, denied, ran int
	for _, c := range calls {
		who := c.Who
		who.Agent = ""
		users = append(users, describe(who))
		ran += c.Executions
		switch {
		case c.Decision == nil:
		case c.Decision.Allowed:
			allowed++
		default:
			denied++
		}
	}
	slices.Sort(users)
	who := strings.ReplaceAll(phrase.List(slices.Compact(users)), ", ", " or ")
	return fmt.Sprintf("%d × %s, %d allowed, %d denied, %d ran", len(calls), who, allowed, denied, ran)
}
