package rules

import (
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// remarks returns a check that reports the remarks of one role.
func remarks(role model.Role) func(*evidence.Evidence, *model.Record) *Finding {
	return func(e *evidence.Evidence, r *model.Record) *Finding {
		if r.Event.Role != role {
			return nil
		}
		f := aboutRecord(e, r, "exposed")
		f.Detail += r.Event.Reason
		return f
	}
}

// checkReadable reports a broken record in any file, and any line of a log that cannot be read.
func checkReadable(e *evidence.Evidence, r *model.Record) *Finding {
	if r.Event.Role != model.Unreadable || !calls.IsYes(r) && !e.FileOf(r).IsLog {
		return nil
	}
	return aboutRecord(e, r, "unreadable")
}

// checkNamed reports a record that joined no call because it has no ID. If a whole log has none, auditFields reports it.
func checkNamed(e *evidence.Evidence, r *model.Record) *Finding {
	if r.Event.Role.IsRemark() || lacksIDs(e, e.FileOf(r)) {
		return nil
	}
	return aboutRecord(e, r, "no-id")
}

// lacksIDs reports whether no record in a log has a request ID, and the records cannot be paired by counting either.
func lacksIDs(e *evidence.Evidence, f *evidence.File) bool {
	var none [model.LogRoles]int
	return f.Named == none && f.Records != none && !e.MayInfer()
}

// auditFields reports each required field that no record of a log has.
func auditFields(e *evidence.Evidence, report Report) {
	for _, f := range e.Files {
		lacks := f.Required &^ f.Values
		if f.Required.Has(model.Tenant) && !f.Keys.Has(model.Actor) {
			lacks |= 1 << model.Actor
		}
		if lacksIDs(e, &f) {
			lacks |= 1 << model.RequestID
		}
		for _, name := range lacks.Names() {
			report(aboutFile(finding.Location{File: f.Name}, "field-not-written", name).with(lacks.Names()...))
		}
	}
}

// checkComplete requires an unwitnessed call's receipts to say whether it ran, and each decision to have its fields.
func checkComplete(c *calls.Call) *Finding {
	if len(c.Receipts) > 0 && !c.IsReported() && !c.IsWitnessed() {
		// An error or a timeout is answer enough, unless the receipt covers a guard or is a native one for a blocked call.
		last := c.Receipts[len(c.Receipts)-1].Event
		if !last.Troubled || last.Producer.HoldsGuard || c.Blocked() && last.Producer.IsNative {
			return AboutCall(c, "silent-receipt", c.Receipts[0])
		}
	}
	for _, d := range c.Decisions {
		lacks := d.Event.Producer.Required & c.Evidence.FileOf(d).Values &^ d.Event.Given()
		if calls.IsNo(d) && d.Party.Actor == "" {
			lacks &^= 1 << model.Tenant // A caller who was never identified belongs to no tenant.
		}
		if lacks != 0 && !d.Event.Doubted {
			return AboutCall(c, "lacks-fields", d).with(phrase.List(lacks.Names()), phrase.List(d.Event.Producer.Required.Names()))
		}
	}
	return heldIf(len(c.Decisions) > 0)
}

// auditReceiptsSay reports a receipt log in which no receipt says whether its call ran. It applies only if there is a
// witness, since checkComplete skips the witnessed calls. An agent's own log is exempt, since it may hold only failures.
func auditReceiptsSay(s *Summary, report Report) {
	files := s.Evidence.Files
	at := slices.IndexFunc(files, func(f evidence.File) bool { return f.Records[model.Receipt] > 0 && !f.LogsDenials })
	if at >= 0 && s.Survey.HasReceipted && !s.Survey.HasReported && s.Evidence.HasWitness() {
		report(aboutFile(finding.Location{File: files[at].Name}, "silent-log", "invoked"))
	}
}

// checkAmbiguity reports a call whose records can be read in more than one way.
func checkAmbiguity(c *calls.Call) *Finding {
	switch {
	case c.Ambiguity != "":
		f := AboutCall(c, "unjudged").with(c.Ambiguity)
		f.Scenario = ""
		return f
	case c.Doubt != nil:
		return AboutCall(c, "reading-unclear").with(c.Doubt.Harm)
	case c.Order.Problem == calls.Unclear:
		return AboutCall(c, "order-unclear", c.Order.Decision, c.Order.Execution).with(c.Order.Ambiguity)
	case c.Ran():
		return nil
	}
	// A receipt may be an arrival if it has received_at, and lies in a file that mostly holds arrivals.
	for _, r := range c.Receipts {
		counts := &c.Evidence.FileOf(r).Records
		if r.Event.Values.Has(model.ReceivedAt) && counts[model.Decision] == 0 && counts[model.Arrival] >= counts[model.Receipt] {
			return AboutCall(c, "role-unclear", r)
		}
	}
	return nil
}

func checkLink(c *calls.Call) *Finding {
	if c.Link < model.Inferred || c.Link == model.Inferred && !c.Evidence.Settings.RequireIDs {
		return nil
	}
	return AboutCall(c, "inferred")
}

func auditKeys(s *Summary, report Report) {
	for _, key := range s.UndeclaredKeys {
		report(aboutFault(key))
	}
}

// checkUnread reports a line that gave no record, and may be the arrival of a blocked call or the denial of one that ran. A
// possible arrival is only a warning if a witness covers the call, and the line is not in a witness's log.
func checkUnread(c *calls.Call) *Finding {
	isRelevant := func(r *model.Record) bool {
		if calls.IsNo(r) {
			return c.Ran() && (c.Allows > 0 || c.Denials == 0)
		}
		return c.Blocked() && !c.RequestRan
	}
	at := slices.IndexFunc(c.Mentions, isRelevant)
	if at < 0 {
		return nil
	}
	inWitnessLog := slices.IndexFunc(c.Mentions, func(r *model.Record) bool { return isRelevant(r) && c.Evidence.FileOf(r).IsWitnessLog })
	mention := c.Mentions[max(inWitnessLog, at)]
	f := AboutCall(c, "may-be-arrival", mention).warningIf(!c.Ran() && inWitnessLog < 0 && c.IsWitnessed())
	f.Subject, f.Scenario = c.Evidence.FileOf(mention).Name, ""
	return f
}

// checkMention reports a line that may be an arrival, if its ID has too many records for checkUnread to see it.
func checkMention(e *evidence.Evidence, r *model.Record) *Finding {
	if r.Event.Role != model.Mention || calls.IsNo(r) || r.Event.Message != "" {
		return nil
	}
	return aboutRecord(e, r, "mention")
}

// Basis says what the absence of a bypass rests on.
func (s *Summary) Basis() finding.Basis {
	switch {
	case s.Evidence.HasWitness() && !s.Survey.HasUnwitnessed:
		return finding.Witnessed
	case s.Evidence.HasWitness() || s.Survey.HasReported:
		return finding.SelfReported
	}
	return finding.NoBasis
}

// auditRoles asks for all three logs, and for a call to judge. Outside a bundle, one log of what ran is enough.
func auditRoles(s *Summary, report Report) {
	e := s.Evidence
	missing := slices.DeleteFunc([]model.Role{model.Decision, model.Receipt, model.Arrival}, e.HasLog)
	isBlankLog := func(f evidence.File) bool { return f.IsEmptyLog || f.IsReadInVain }
	isMild := !e.IsBundle && len(missing) == 1 && e.Has(model.Decision) && s.Basis() != finding.NoBasis &&
		!slices.ContainsFunc(e.Files, isBlankLog)
	for _, role := range missing {
		f := &Finding{Subject: role.String(), Case: role.String()}
		report(f.warningIf(isMild && (role != model.Arrival || !e.Settings.RequireWitness)))
	}
	n := s.Survey.ByStatus
	if len(missing) < model.LogRoles && n[calls.Judged]+n[calls.Ambiguous] == 0 && n[calls.Outside]+n[calls.Baseline]+s.Survey.LeftOut > 0 {
		report(&Finding{Subject: "requests", Case: "nothing-to-judge"})
	}
}
