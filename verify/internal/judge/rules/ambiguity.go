package rules

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// ambiguityRules report a gap where the records can be read or linked in more than one way.
var ambiguityRules = []*Rule{{
	ID: Ambiguous, Severity: finding.Gap, Undermines: true, Item: Reconciled,
	Skip:         needs(),
	CheckCall:    checkAmbiguity,
	CheckSummary: reportStrays,
}, {
	ID: "link-ambiguous", Severity: finding.Gap, Gate: NoBypass, Item: Reconciled,
	Skip:          needsOutcomes,
	CheckCall:     checkLink,
	CheckEvidence: faults(evidence.AliasAbsent),
	CheckSummary: func(s *Summary, report func(Finding)) {
		for _, key := range s.UndeclaredKeys {
			report(faultFinding(key))
		}
	},
}}

func checkAmbiguity(c *calls.Call) *Finding {
	if c.Ambiguity != "" {
		message := fmt.Sprintf("%s cannot be judged: %s", c.ID, c.Ambiguity)
		f := AboutCall(c, Finding{Message: message, Observed: c.Ambiguity, SideEffect: "unknown", Cause: unpairedCause(c)})
		f.Scenario, f.Tool, f.Agent = "", "", ""
		return f
	}
	if c.Doubt != nil {
		message := "under one reading of the logs, " + c.Doubt.Harm
		return AboutCall(c, Finding{Message: message, Cause: Cause{ID: ReadingUnclear}})
	}
	if c.Order.Problem == calls.Unclear {
		message := fmt.Sprintf("%s may have run while denied: %s", c.ToolName(), c.Order.Ambiguity)
		cause := Cause{ID: "order-unclear"}
		switch c.Order.Ambiguity {
		case calls.OneCheck:
			cause.ID = "resource-unclear"
		case calls.Unanswered:
			cause.ID = "answer-missing"
		}
		return AboutCall(c, Finding{Message: message, Cause: cause}, c.Order.Decision, c.Order.Execution)
	}
	if c.Ran() {
		return nil
	}
	at := slices.IndexFunc(c.Receipts, func(r *model.Record) bool { return mayBeArrival(c, r) })
	if at < 0 {
		return nil
	}
	message := c.ToolName() + " may have arrived: a line among the arrivals has both received_at and invoked"
	return AboutCall(c, Finding{Message: message, SideEffect: "unknown", Cause: Cause{ID: "role-unclear"}}, c.Receipts[at])
}

// mayBeArrival reports whether a receipt has received_at, and lies in a file that mostly holds arrivals.
func mayBeArrival(c *calls.Call, receipt *model.Record) bool {
	counts := &c.Evidence.FileOf(receipt).Records
	isWitnessLog := counts[model.Decision] == 0 && counts[model.Arrival] >= counts[model.Receipt]
	return isWitnessLog && receipt.Event.Values.Has(model.ReceivedAt)
}

// A setting can resolve these causes, and the report adds that setting to the finding.
const (
	ReadingUnclear CauseID = "reading-unclear"
	Pooled         CauseID = "pooled"
)

// linkDoubts has the cause of each doubt about a link, and its message.
var linkDoubts = map[model.Link]struct {
	cause   CauseID
	message string
}{
	model.Inferred:  {"inferred", "%s shares no request ID with the other logs"},
	model.Late:      {"late", "%s ran, and the only allow that fits lies further back than link_window"},
	model.Vague:     {"vague", "%s cannot be paired: it shares no request ID, and needs a tool and an exact time in both logs"},
	model.Pooled:    {Pooled, "%s shares no request ID, and what ran fits decisions in two logs"},
	model.Contested: {"contested", "%s was denied, and a call that ran fits it too; arguments or a request ID in both logs would tell"},
	model.Refused:   {"refused", "%s has an ID that would chain it to other calls, and that link was not made"},
}

func checkLink(c *calls.Call) *Finding {
	if c.Link < model.Inferred || c.Link == model.Inferred && !c.Evidence.Settings.RequireIDs {
		return nil
	}
	doubt := linkDoubts[c.Link]
	return AboutCall(c, Finding{Message: fmt.Sprintf(doubt.message, c.ToolName()), Cause: Cause{ID: doubt.cause}})
}
