package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/model/phrase"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// recordRules ask whether a record is fit for an investigation.
var recordRules = []*Rule{
	{
		ID: "secret-exposed", Severity: finding.Error, Item: NoSecrets,
		CheckRecord: func(e *evidence.Evidence, r *model.Record) *Finding {
			if r.Event.Role != model.Secret {
				return nil
			}
			f := aboutRecord(e, r, fmt.Sprintf("%s holds %s", e.Files[r.Place.File].Name, r.Event.Reason))
			f.Detail += r.Event.Reason
			f.Expected = "no credential is written to the evidence"
			f.SideEffect = "whoever can read the file can use the credential"
			return f
		},
	},
	{
		ID: "record-incomplete", Severity: finding.Gap, Gate: FullRecords,
		Skip: needs(model.Decision),
		CheckRecord: func(e *evidence.Evidence, r *model.Record) *Finding {
			file := e.FileOf(r)
			if r.Event.Role.IsRemark() || file.Tally.Unnamed == file.Tally.Total() {
				return nil
			}
			f := aboutRecord(e, r, fmt.Sprintf("a %s record of %s has no request ID", r.Event.Role, calls.ToolOf(r)))
			if r.Event.Producer == source.Witness {
				f.Cause = idNotSent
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
			return unless(
				slices.ContainsFunc(s.Evidence.Files, func(f evidence.File) bool { return f.IsLog() }),
				"there is no log",
			)
		},
		CheckRecord: func(e *evidence.Evidence, r *model.Record) *Finding {
			if r.Event.Role != model.Unreadable || !calls.IsYes(r) && !e.Files[r.Place.File].IsLog() {
				return nil
			}
			f := aboutRecord(e, r, fmt.Sprintf("%s cannot be read: %s", e.Locate(r.Place), r.Event.Reason))
			f.Tool, f.Observed = "", r.Event.Reason
			return f
		},
	},
}

var idNotSent = Cause{
	ID: "id-not-sent", Title: "Calls reach the witness without a request ID",
	Hypothesis: "the caller does not pass the request ID on to the tool, so the witness made one up",
	Fix:        "send the request ID in the header X-Request-ID, or in MCP's _meta; or record with govverify run",
}

func auditFields(e *evidence.Evidence, report func(Finding)) {
	for _, f := range e.Files {
		lacks := f.Tally.Required &^ f.Tally.Values
		if f.Tally.Required.Has(model.Tenant) && !f.Tally.Keys.Has(model.Actor) {
			lacks |= 1 << model.Actor
		}
		if f.Tally.Unnamed > 0 && f.Tally.Unnamed == f.Tally.Total() {
			lacks |= 1 << model.RequestID
		}
		cause := Cause{ID: "field-not-written", Hypothesis: "the field is not written, or has a name that is not recognised"}
		if len(f.Covers) > 0 && lacks == 1<<model.RequestID {
			cause = idNotSent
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
	lacks := d.Event.Producer.Required & c.Evidence.FileOf(d).Tally.Values &^ d.Event.Given()
	if calls.IsNo(d) && d.Party.Actor == "" {
		lacks &^= 1 << model.Tenant // A caller who was never identified belongs to no tenant.
	}
	if lacks == 0 || d.Event.Doubted {
		return Held
	}
	return aboutCall(c, Finding{
		Message:  fmt.Sprintf("the decision on %s lacks %s", c.ToolName(), phrase.List(lacks.Names())),
		Expected: "the decision has " + phrase.List(d.Event.Producer.Required.Names()),
	}, d)
}

var silentReceipt = Cause{
	ID: "silent-receipt", Title: "Receipts do not say whether their calls ran",
	Hypothesis: "the receipt has no invoked, and its status is absent or not a known word",
	Fix:        "write invoked in every receipt, or give the meaning of its status under sources in the configuration",
}

// checkReceiptSays finds a call whose receipts leave open whether it ran, where nothing else settles that.
func checkReceiptSays(c *calls.Call) *Finding {
	if len(c.Receipts) == 0 || c.IsReported() || c.IsWitnessed() {
		return nil
	}
	// A failure accounts for an allowed call. It may also be how a product reports a refusal.
	last := c.Receipts[len(c.Receipts)-1].Event
	if last.Troubled && (!c.Blocked() || last.Producer != source.Native) {
		return nil
	}
	return aboutCall(c, Finding{
		Message:  fmt.Sprintf("the receipt of %s does not say whether it ran", c.ToolName()),
		Expected: "the receipt has invoked, or a status that tells",
		Cause:    silentReceipt,
		Doubt:    true,
		Gate:     NoBypass,
	}, c.Receipts[0])
}

// auditReceiptsSay finds a receipt log that says nothing of any call, although a witness does.
func auditReceiptsSay(s *Summary, report func(Finding)) {
	if s.Survey.Receipted == 0 || s.Survey.Reported > 0 || !s.Evidence.HasWitness() {
		return
	}
	// An agent's own log may have only failures, of which it does not say more.
	at := slices.IndexFunc(s.Evidence.Files, func(f evidence.File) bool {
		return f.Tally.Records[model.Receipt] > 0 && !f.Tally.LogsDenials()
	})
	if at < 0 {
		return
	}
	file := s.Evidence.Files[at].Name
	report(Finding{
		Subject: file, Detail: "invoked", Evidence: []finding.Location{{File: file}}, Cause: silentReceipt,
		Message: "no receipt in " + file + " says whether its call ran",
	})
}
