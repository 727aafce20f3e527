package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/suggest"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read"
)

// unreadRules ask whether a line that gave no record may be the bypass.
var unreadRules = []*Rule{{
	ID: "log-unread", Severity: finding.Gap, Gate: NoBypass, Item: Reconciled,
	Skip:      needs(model.Decision),
	CheckCall: checkUnread,
	// A mention comes alone where its ID has too many records to be joined with them.
	CheckRecord: func(e *evidence.Evidence, r *model.Record) *Finding {
		if r.Event.Role != model.Mention {
			return nil
		}
		return aboutRecord(e, r, unreadMessage(e, r))
	},
}}

func checkUnread(c *calls.Call) *Finding {
	if len(c.Mentions) == 0 || !c.Blocked() || c.RequestRan {
		return nil
	}
	e := c.Evidence
	inWitnessLog := slices.IndexFunc(c.Mentions, func(r *model.Record) bool { return e.IsWitnessLog(e.FileOf(r)) })
	mention := c.Mentions[max(inWitnessLog, 0)]
	file := e.FileOf(mention).Name
	f := aboutCall(c, Finding{
		Severity:   warningIf(inWitnessLog < 0 && c.IsWitnessed()),
		Subject:    file,
		Message:    unreadMessage(e, mention),
		Expected:   "every line that names the call is read, or is known to be no record",
		Observed:   fmt.Sprintf("%s gave no record; the call was %s", e.Locate(mention.Place), c.Story()),
		SideEffect: "unknown: the line may be an arrival",
		Cause:      Cause{Fix: readingAdvice(e, mention)},
	})
	// The card is the file's, whatever the tool.
	f.Scenario, f.Tool, f.Agent = "", "", ""
	f.Evidence = slices.Insert(f.Evidence, 0, e.Locate(mention.Place))
	return f
}

func unreadMessage(e *evidence.Evidence, mention *model.Record) string {
	under := ""
	key := mention.Event.Reason
	if key != "" {
		under = " under " + key
	}
	const format = "%s names the denied request %s%s, and gave no record; %s"
	return fmt.Sprintf(format, e.Locate(mention.Place), mention.ID, under, readingAdvice(e, mention))
}

// readingAdvice gives the flag or the mapping that would read a mention's file.
func readingAdvice(e *evidence.Evidence, mention *model.Record) string {
	file, key := e.FileOf(mention), mention.Event.Reason
	dismiss := "if it is no log of calls, give it role: ignore under sources; "
	if file.IsLog() {
		dismiss = "if such lines are no records, give it role: ignore and only_unread: true under sources; "
	}
	switch {
	case file.Item.Kind != read.Data:
		return "if it is a tool's log, pass it with --fixture; if not, take the line out"
	case file.Suggestion != nil && file.Suggestion.IsConfirmed && (key == "" || key == file.Suggestion.IDKey):
		return dismiss + suggestionAdvice(file.Suggestion)
	case key != "":
		return dismiss + "if such a line is an arrival, configure " + suggest.ForArrivals(file.Name, key)
	}
	return "if such a line is an arrival, write it as a record; if not, configure " +
		suggest.Dismissal(file.Name, file.IsLog())
}

// suggestionAdvice ends with the configuration, so that it can be copied.
func suggestionAdvice(s *suggest.Suggestion) string {
	flags := [model.LogRoles]string{
		model.Decision: "--decisions", model.Receipt: "--receipts", model.Arrival: "--fixture",
	}
	how := "configure"
	if s.NeedsOnlyRole {
		how = "pass it with " + flags[s.Role] + ", or configure"
	}
	return fmt.Sprintf("if it is a %s log, as it seems (%s), %s %s", s.Role, s.Reason, how, s.Config)
}
