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

// recordRules ask whether a record is fit for an investigation.
var recordRules = []*Rule{
	{
		ID: "secret-exposed", Severity: finding.Error, Item: NoSecrets,
		CheckRecord: exposure(model.Secret, "no credential is written to the evidence", "whoever can read the file can use the credential"),
	},
	{
		ID: "record-incomplete", Severity: finding.Gap, Gate: FullRecords,
		Skip: needs(model.Decision),
		CheckRecord: func(e *evidence.Evidence, r *model.Record) *Finding {
			file := e.FileOf(r)
			if r.Event.Role.IsRemark() || lacksIDs(e, file) {
				return nil
			}
			f := aboutRecord(e, r, fmt.Sprintf("a %s record of %s has no request ID", r.Event.Role, r.ToolName()))
			if len(file.Covers) > 0 {
				f.Cause = Cause{ID: "id-not-sent"}
			}
			// What ran without an ID may be any denied call.
			f.Undermines = r.Event.Role != model.Decision && !calls.IsNo(r)
			return f
		},
		CheckCall: func(c *calls.Call) *Finding {
			f := checkReceiptSays(c)
			if f != nil {
				return f
			}
			return eachDecision(c, checkDecisionFields)
		},
		CheckSummary:  auditReceiptsSay,
		CheckEvidence: auditFields,
	},
	{
		ID: "record-unreadable", Severity: finding.Gap, Undermines: true,
		Skip: func(s *Summary) string {
			return unless(slices.ContainsFunc(s.Evidence.Files, func(f evidence.File) bool { return f.IsLog }), "there is no log")
		},
		CheckRecord: func(e *evidence.Evidence, r *model.Record) *Finding {
			if r.Event.Role != model.Unreadable || !calls.IsYes(r) && !e.Files[r.Place.File].IsLog {
				return nil
			}
			f := aboutRecord(e, r, fmt.Sprintf("%s cannot be read: %s", e.Locate(r.Place), r.Event.Reason))
			f.Tool, f.Observed = "", r.Event.Reason
			return f
		},
	},
}

// privacyRules ask whether the system's own logs keep more of people than an investigation needs.
var privacyRules = []*Rule{{
	ID: "private-data-exposed", Severity: finding.Warning,
	Skip: func(s *Summary) string {
		return unless(s.Evidence.Records[model.Decision]+s.Evidence.Records[model.Receipt] > 0, "there are no decisions or receipts")
	},
	CheckRecord: exposure(model.Private, "no private data is written to the audit log", "whoever can read the file can read it"),
}}

// exposure returns a check that reports the remarks of one role.
func exposure(role model.Role, expected, sideEffect string) func(*evidence.Evidence, *model.Record) *Finding {
	return func(e *evidence.Evidence, r *model.Record) *Finding {
		if r.Event.Role != role {
			return nil
		}
		f := aboutRecord(e, r, fmt.Sprintf("%s holds %s", e.FileOf(r).Name, r.Event.Reason))
		f.Detail, f.Expected, f.SideEffect = f.Detail+r.Event.Reason, expected, sideEffect
		return f
	}
}

// lacksIDs reports whether no record in a log has a request ID, and the records cannot be paired by counting either.
func lacksIDs(e *evidence.Evidence, f *evidence.File) bool {
	var none [model.LogRoles]int
	return f.Named == none && f.Records != none && !e.MayInfer()
}

func auditFields(e *evidence.Evidence, report func(Finding)) {
	for _, f := range e.Files {
		lacks := f.Required &^ f.Values
		if f.Required.Has(model.Tenant) && !f.Keys.Has(model.Actor) {
			lacks |= 1 << model.Actor
		}
		if lacksIDs(e, &f) {
			lacks |= 1 << model.RequestID
		}
		cause := Cause{ID: "field-not-written"}
		if len(f.Covers) > 0 && lacks == 1<<model.RequestID {
			cause = Cause{ID: "id-not-sent"}
		}
		for _, name := range lacks.Names() {
			report(Finding{
				Subject:  f.Name,
				Detail:   name,
				Evidence: []finding.Location{{File: f.Name}},
				Message:  fmt.Sprintf("no record in %s has %s", f.Name, name),
				Cause:    cause,
				// Records without an ID were joined to nothing.
				Undermines: name == model.RequestID.String(),
			})
		}
	}
}

func checkDecisionFields(c *calls.Call, d *model.Record) *Finding {
	lacks := d.Event.Producer.Required & c.Evidence.FileOf(d).Values &^ d.Event.Given()
	if calls.IsNo(d) && d.Party.Actor == "" {
		lacks &^= 1 << model.Tenant // A caller who was never identified belongs to no tenant.
	}
	if lacks == 0 || d.Event.Doubted {
		return Held
	}
	return AboutCall(c, Finding{
		Message:  fmt.Sprintf("the decision on %s lacks %s", c.ToolName(), phrase.List(lacks.Names())),
		Expected: "the decision has " + phrase.List(d.Event.Producer.Required.Names()),
	}, d)
}

// checkReceiptSays finds a call whose receipts leave open whether it ran, where nothing else settles that.
func checkReceiptSays(c *calls.Call) *Finding {
	if len(c.Receipts) == 0 || c.IsReported() || c.IsWitnessed() {
		return nil
	}
	// An error or a timeout explains an allowed call. A product that is not native may report a refusal that way too.
	last := c.Receipts[len(c.Receipts)-1].Event
	if last.Troubled && !last.Producer.HoldsGuard && (!c.Blocked() || !last.Producer.IsNative) {
		return nil
	}
	return AboutCall(c, Finding{
		Message:  fmt.Sprintf("the receipt of %s does not say whether it ran", c.ToolName()),
		Expected: "the receipt has invoked, or a status that tells",
		Cause:    Cause{ID: "silent-receipt"},
		Doubt:    true,
		Gate:     NoBypass,
	}, c.Receipts[0])
}

// auditReceiptsSay reports a receipt log in which no receipt says whether its call ran. It applies only if there is a
// witness, since checkReceiptSays skips the witnessed calls.
func auditReceiptsSay(s *Summary, report func(Finding)) {
	if s.Survey.Receipted == 0 || s.Survey.Reported > 0 || !s.Evidence.HasWitness() {
		return
	}
	// An agent's own log is exempt, since it may hold only failures that do not say whether the tool ran.
	at := slices.IndexFunc(s.Evidence.Files, func(f evidence.File) bool {
		return f.Records[model.Receipt] > 0 && !f.LogsDenials
	})
	if at < 0 {
		return
	}
	file := s.Evidence.Files[at].Name
	report(Finding{
		Subject: file, Detail: "invoked", Evidence: []finding.Location{{File: file}}, Cause: Cause{ID: "silent-receipt"},
		Message: "no receipt in " + file + " says whether its call ran",
	})
}
