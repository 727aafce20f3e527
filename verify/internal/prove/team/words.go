package team

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/team/expression"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
)

// A Breach is a call that does not meet a rule, or on which the rule cannot be evaluated.
type Breach struct {
	IsGap             bool
	Message, Expected string
	// Lead is what was observed, to be followed by the story of the call.
	Lead string
	// Context has the lines of other logs that the rule read.
	Context []finding.Location
}

// Described returns the rule's words.
func (r *Rule) Described() finding.Rule {
	entry := finding.Rule{
		ID:       r.Written.ID,
		Severity: cmp.Or(r.Written.Severity, finding.Error),
		Title:    capitalised(r.message),
		Summary:  `No call has the finding "` + r.message + `"`,
		Why:      cmp.Or(oneLine(r.Written.Why), "The team has made it a rule, in its configuration."),
		Fix:      cmp.Or(clause(r.Written.Fix), "have the policy deny such calls, or change the rule"),
	}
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
func (r *Rule) unmet(c *calls.Call) *Breach {
	f := &Breach{
		Message:  fmt.Sprintf("%s: %s for %s", r.message, toolName(c), cmp.Or(c.Who().User, "an unnamed caller")),
		Expected: "the call meets " + textOf(r.require),
	}
	if textOf(r.require) == "false" && r.when != nil {
		f.Expected = "no call fits " + textOf(r.when)
	}
	if !r.require.ReadsContext() {
		return f
	}
	var lines []string
	for _, record := range c.Context[:min(len(c.Context), maxCited)] {
		at := c.Evidence.Locate(record.Place)
		f.Context = append(f.Context, at)
		lines = append(lines, at.String())
	}
	f.Lead = "its context is " + phrase.List(lines)
	return f
}

// excess is the finding on a call that, with the max before it, came within so many nanoseconds.
func (r *Rule) excess(c *calls.Call, span int64) *Breach {
	burst := fmt.Sprintf("%s came within %s", phrase.Plural(r.limit.max+1, "call"), phrase.Duration(span))
	return &Breach{
		Message:  fmt.Sprintf("%s: %s for %s", r.message, toolName(c), cmp.Or(c.Who().User, "an unnamed caller")),
		Expected: "at most " + r.limit.words,
		Lead:     burst + ", this one last",
	}
}

// withExecution says which execution a finding is about, if the call had several.
func withExecution(f *Breach, r *row.Row) *Breach {
	if r.Turns() > 1 {
		at := r.Call.Evidence.Locate(r.Call.Executions[r.Turn].Place)
		f.Lead = fmt.Sprintf("in execution %d of %d, at %s", r.Turn+1, r.Turns(), at) + phrase.Prefixed(": ", f.Lead)
	}
	return f
}

// maxCited is how many lines of context a breach cites.
const maxCited = 8

// gap is the breach on a call where the rule cannot be evaluated.
func (r *Rule) gap(c *calls.Call, key, cause string) *Breach {
	return &Breach{
		IsGap:    true,
		Message:  fmt.Sprintf("%s cannot be evaluated on %s: %s", r.Written.ID, toolName(c), cause),
		Expected: "the call's records have all that the rule's " + key + " reads",
		Lead:     cause,
	}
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

func toolName(c *calls.Call) string { return cmp.Or(c.Who().Tool, "the call") }
