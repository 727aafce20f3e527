package team

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge/expression"
	"github.com/govverify/govverify/verify/internal/judge/row"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model/phrase"
	"github.com/govverify/govverify/verify/internal/read/config"
)

// newEntry words a rule for the catalogue.
func (r *Rule) newEntry(written *config.Rule) *rules.Rule {
	entry := &rules.Rule{
		ID:       written.ID,
		Group:    rules.Team,
		Severity: cmp.Or(written.Severity, finding.Error),
		Manual: rules.Manual{
			Title:    capitalised(r.message),
			Summary:  `No call has the finding "` + r.message + `"`,
			Why:      cmp.Or(oneLine(written.Why), "The team has made it a rule, in its configuration."),
			Fix:      cmp.Or(clause(written.Fix), "have the policy deny such calls, or change the rule"),
			Boundary: rules.PolicyEngine,
			Cause:    "nothing enforces the rule " + written.ID,
		},
	}
	entry.Skip = func(s *rules.Summary) string { return s.Unevaluated[entry] }
	subject := "A call"
	if r.when != nil {
		subject += " that fits `" + textOf(r.when) + "`"
	}
	entry.When = subject + " does not meet `" + textOf(r.require) + "`."
	if r.limit != nil {
		entry.When = subject + " exceeds the limit of " + r.limit.words + "."
	}
	return entry
}

// unmet is the finding on a call that does not meet require.
func (r *Rule) unmet(c *calls.Call) *rules.Finding {
	f := rules.AboutCall(c, rules.Finding{
		Message:  fmt.Sprintf("%s: %s for %s", r.message, c.ToolName(), c.ActorName()),
		Expected: "the call meets " + textOf(r.require),
	})
	if textOf(r.require) == "false" && r.when != nil {
		f.Expected = "no call fits " + textOf(r.when)
	}
	if !r.require.ReadsContext() {
		return f
	}
	var lines []string
	for _, record := range c.Context[:min(len(c.Context), calls.MaxCited)] {
		at := c.Evidence.Locate(record.Place)
		f.Evidence = append(f.Evidence, at)
		lines = append(lines, at.String())
	}
	f.Observed += "; its context is " + phrase.List(lines)
	return f
}

// excess is the finding on a call that, with the max before it, came within so many nanoseconds.
func (r *Rule) excess(c *calls.Call, span int64) *rules.Finding {
	burst := fmt.Sprintf("%s came within %s", phrase.Plural(r.limit.max+1, "call"), phrase.Duration(span))
	return rules.AboutCall(c, rules.Finding{
		Message:  fmt.Sprintf("%s: %s for %s", r.message, c.ToolName(), c.ActorName()),
		Expected: "at most " + r.limit.words,
		Observed: burst + ", this one last; " + c.Story(),
	})
}

// withExecution says which execution a finding is about, if the call had several.
func withExecution(f *rules.Finding, r *row.Row) *rules.Finding {
	if r.Turns() > 1 {
		at := r.Call.Evidence.Locate(r.Call.Executions[r.Turn()].Place)
		f.Observed = fmt.Sprintf("in execution %d of %d, at %s: %s", r.Turn()+1, r.Turns(), at, f.Observed)
	}
	return f
}

// gapDetail marks the findings that gap makes.
const gapDetail = "unevaluated"

func isGap(f *rules.Finding) bool { return f.Detail == gapDetail }

// gap is the finding on a call where the rule cannot be evaluated. It is no graver than the rule.
func (r *Rule) gap(c *calls.Call, key, cause string) *rules.Finding {
	severity := finding.Gap
	if r.entry.Severity == finding.Warning {
		severity = finding.Warning
	}
	return rules.AboutCall(c, rules.Finding{
		Severity: severity,
		Detail:   gapDetail,
		Message:  fmt.Sprintf("%s cannot be evaluated on %s: %s", r.entry.ID, c.ToolName(), cause),
		Expected: "the call's records have all that the rule's " + key + " reads",
		Observed: cause + "; " + c.Story(),
		Cause: rules.Cause{
			ID:         "unevaluated",
			Title:      "The rule " + r.entry.ID + " cannot be evaluated",
			Boundary:   rules.AuditPipeline,
			Hypothesis: "the logs lack what the rule reads, or have it under another name or type",
			Fix:        "log what the rule reads, or let its when leave such calls out; try it with govverify query --where",
		},
	})
}

// textOf returns a condition on one line, and "" for nil.
func textOf(c *expression.Condition) string {
	if c == nil {
		return ""
	}
	return oneLine(c.Text)
}

// oneLine keeps the spaces within a line, which may be part of a text in quotes.
func oneLine(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, " ")
}

// clause makes a sentence fit to be part of another.
func clause(text string) string { return strings.TrimSuffix(oneLine(text), ".") }

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
