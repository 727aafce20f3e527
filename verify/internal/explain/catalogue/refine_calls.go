package catalogue

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// A setting can resolve these causes, and the report adds that setting to the finding.
const (
	ReadingUnclear CauseID = "reading-unclear"
	Pooled         CauseID = "pooled"
)

// dryRun finds the keys by which a decision says that it is not enforced.
var dryRun = regexp.MustCompile(`(?i)"(?:enforced?":\s*"?false|dry.?run":\s*"?true|(?:log.?only|dry.?run)"[,}])`)

// bypass picks the cause that fits the timeline.
func (t *teller) bypass() {
	c := t.call
	denial, execution := c.Order.Decision, c.Order.Execution
	if calls.IsHold(denial) {
		t.name = "held"
	}
	isOwnEarlierAllow := func(d *model.Record) bool {
		return calls.IsYes(d) && d.Time <= denial.Time && c.SameSource(d, denial)
	}
	isOthersAllow := func(d *model.Record) bool { return calls.IsYes(d) && !c.SameSource(d, denial) }
	switch {
	case dryRun.Match(denial.Fields):
		t.Cause.ID = "dry-run"
	case calls.IsHold(denial):
		t.Cause.ID = "hold-ignored"
	case slices.ContainsFunc(c.Decisions, isOwnEarlierAllow):
		t.Cause.ID = "stale-allow"
	case slices.ContainsFunc(c.Decisions, isOthersAllow):
		t.Cause.ID = "overruled"
	case denial.IsTimed() && execution.IsTimed() && execution.Time < c.Decisions[0].Time:
		t.Cause.ID = "sent-before-decision"
	}
}

// vanishedCall says why an allowed call of govverify run never reached the witness.
func (t *teller) vanishedCall() {
	switch {
	case !calls.IsOfRun(t.call.LastAllow()):
	case t.call.Evidence.Has(model.Arrival):
		t.Cause.ID = "call-lost"
	default:
		t.Cause.ID = "tools-elsewhere"
	}
}

func (t *teller) falseReceipt() {
	if t.name == "never-arrived" && len(t.call.Arrivals) > 0 {
		t.name = "arrived-less"
	}
}

func (t *teller) otherArguments() {
	if t.call.Arguments.Hashed != nil {
		t.name = "other-hash"
	}
}

func (t *teller) unknownRecipe() {
	t.values = []string{phrase.Plural(t.summary.Survey.Unverifiable.Count, "request")}
}

func (t *teller) failOpen() {
	if t.Severity == finding.Warning {
		t.name = "mode-unknown"
	}
}

func (t *teller) lostIdentity() {
	switch first := t.Cited[0]; t.name {
	case "changed-hands":
		if first.Event.Role == model.Decision && t.Cited[1].Event.Role != model.Decision && !first.Party.IsService {
			t.Cause.ID = "after-decision"
		}
	case "bystander":
		var callers []string
		for _, c := range t.call.Script.Calls {
			if user := cmp.Or(c.User, "nobody"); !slices.Contains(callers, user) {
				callers = append(callers, user)
			}
		}
		t.values = []string{phrase.List(callers)}
	}
}

// widenedScope adds who held the scopes, and whose limit they exceed.
func (t *teller) widenedScope() {
	holder, limit := cmp.Or(calls.AgentOf(t.Cited[0]), ActorName(t.call)), t.values[1]
	if limit == holder+" was given" {
		limit = "it was given"
	}
	t.values = append(t.values, holder, limit)
}

// incompleteRecord undermines the gate for what ran without an ID, since that may be any denied call.
func (t *teller) incompleteRecord() {
	e, id := t.summary.Evidence, model.RequestID.String()
	switch t.name {
	case "no-id":
		r := t.Cited[0]
		t.Undermines = r.Event.Role != model.Decision && !calls.IsNo(r)
		if len(e.FileOf(r).Covers) > 0 {
			t.Cause.ID = "id-not-sent"
		}
	case "field-not-written":
		t.Undermines = t.Detail == id
		isWitness := func(f evidence.File) bool { return f.Name == t.Subject && len(f.Covers) > 0 }
		if slices.Equal(t.values, []string{id}) && slices.ContainsFunc(e.Files, isWitness) {
			t.Cause.ID = "id-not-sent"
		}
	}
}

// leaveToolOut puts a finding on the card of its file, and not on that of its tool.
func (t *teller) leaveToolOut() { t.Tool, t.Agent = "", "" }

func (t *teller) ambiguity() {
	switch c := t.call; {
	case t.found.Stray != nil:
		t.Gate = NoBypass
	case t.name == "order-unclear":
		t.Cause.ID = map[string]CauseID{calls.OneCheck: "resource-unclear", calls.Unanswered: "answer-missing"}[c.Order.Ambiguity]
	case t.name == "unjudged":
		t.leaveToolOut()
		if slices.ContainsFunc(c.Receipts, calls.StatesDoubt) {
			t.Cause.ID = "arrival-doubted"
		} else if c.Evidence.HasRun && calls.IsUnjoined(c.Records) {
			t.Cause.ID = "logs-unjoined"
		}
	}
}

var linkCases = map[model.Link]string{
	model.Inferred: "inferred", model.Late: "late", model.Vague: "vague", model.Pooled: "pooled",
	model.Contested: "contested", model.Refused: "refused",
}

func (t *teller) doubtedLink() {
	if t.call != nil {
		t.name = linkCases[t.call.Link]
	}
}

func (t *teller) unreadLine() {
	if t.call == nil {
		return
	}
	t.leaveToolOut()
	t.values = []string{"unknown: the line may be an arrival", t.Cited[0].Event.Message}
	if t.call.Ran() {
		t.name, t.values[0] = "may-be-denial", "unknown: the call ran, and the line may be its denial"
	}
	if t.values[1] != "" {
		t.name = "keys-disagree"
	}
}

// missingLog cites the logs that are empty, which may be the missing one.
func (t *teller) missingLog() {
	e, n := t.summary.Evidence, t.summary.Survey.ByStatus
	if t.name == "nothing-to-judge" {
		t.values = []string{strconv.Itoa(n[calls.Outside] + t.summary.Survey.LeftOut), strconv.Itoa(n[calls.Baseline])}
		return
	}
	for _, f := range e.Files {
		if f.IsEmptyLog && len(t.Evidence) < MaxCited {
			t.Evidence = append(t.Evidence, finding.Location{File: f.Name})
		}
	}
	if e.IsBundle && !e.HasLog(model.Decision) && !e.HasOutcomes() {
		t.Cause.ID = "not-recorded"
	}
}
