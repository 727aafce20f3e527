package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// unreadRules ask whether a line that gave no record may be the bypass.
var unreadRules = []*Rule{{
	ID: Unread, Severity: finding.Gap, Gate: NoBypass, Item: Reconciled,
	Skip:      needs(model.Decision),
	CheckCall: checkUnread,
	// A mention reaches CheckRecord only if its ID has too many records to be grouped.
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
	inWitnessLog := slices.IndexFunc(c.Mentions, func(r *model.Record) bool { return e.FileOf(r).IsWitnessLog })
	mention := c.Mentions[max(inWitnessLog, 0)]
	file := e.FileOf(mention).Name
	f := AboutCall(c, Finding{
		Severity:   warningIf(inWitnessLog < 0 && c.IsWitnessed()),
		Subject:    file,
		Message:    unreadMessage(e, mention),
		Expected:   "every line that names the call is read, or is known to be no record",
		Lead:       fmt.Sprintf("%s gave no record", e.Locate(mention.Place)),
		SideEffect: "unknown: the line may be an arrival",
	}, mention)
	// Clearing these fields puts all of a file's findings on one card.
	f.Scenario, f.Tool, f.Agent = "", "", ""
	return f
}

func unreadMessage(e *evidence.Evidence, mention *model.Record) string {
	const format = "%s names the denied request %s%s, and gave no record"
	return fmt.Sprintf(format, e.Locate(mention.Place), mention.ID, phrase.Prefixed(" under ", mention.Event.Reason))
}
