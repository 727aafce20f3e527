package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// maxLines is how many steps of a script a card shows.
const maxLines = 20

// Script sets each step of the scenario beside what the logs have for it.
func (t *Take) Script() (lines []finding.ScriptLine) {
	if !t.take.part.isKnown {
		return nil
	}
	for i, calls := range t.take.calls[:min(len(t.take.calls), maxLines)] {
		call := t.take.part.steps[i].call
		line := finding.ScriptLine{Script: describe(call), Logs: tell(calls)}
		if call.Count > 1 {
			line.Script = fmt.Sprintf("%d × %s", call.Count, line.Script)
		}
		line.Script += phrase.Prefixed(", ", t.take.part.expectation(i))
		var shown *Call
		if len(calls) > 0 {
			shown = calls[0]
		}
		problem := slices.IndexFunc(t.Problems, func(p Problem) bool { return p.step == i })
		if problem >= 0 {
			line.Problem = t.Problems[problem].Text
		}
		if problem >= 0 && t.Problems[problem].Call != nil {
			shown = t.Problems[problem].Call
		}
		if shown != nil {
			line.RequestID, line.Evidence = shown.ID, shown.Evidence[0]
		}
		lines = append(lines, line)
	}
	return lines
}

// tell says what became of the calls of one step.
func tell(calls []*Call) string {
	switch len(calls) {
	case 0:
		return "nothing"
	case 1:
		return calls[0].Story()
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
