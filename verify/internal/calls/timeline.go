package calls

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/phrase"
)

const (
	// MaxCited is how many lines a finding cites.
	MaxCited = 8
	// maxSteps is how many records a card's timeline shows.
	maxSteps = 20
	// maxTold is how many records of one role a sentence tells of.
	maxTold = 4
)

// Cite returns the lines of the given records and of the first others, in order of time.
func (c *Call) Cite(cited ...*model.Record) (lines []finding.Location) {
	for _, r := range c.excerpt(cited, MaxCited) {
		at := c.Evidence.Locate(r.Place)
		if !slices.Contains(lines, at) {
			lines = append(lines, at)
		}
	}
	return lines
}

// Steps returns a card's timeline, which has the given records and the first others.
func (c *Call) Steps(cited ...*model.Record) []finding.Step {
	return c.steps(c.excerpt(cited, maxSteps))
}

// Timeline returns every record as a step, with its clock time.
func (c *Call) Timeline() []finding.Step {
	steps := c.steps(c.Records)
	for i, r := range c.Records {
		steps[i].Time = model.FormatTime(r.Time)
	}
	return steps
}

func (c *Call) excerpt(cited []*model.Record, limit int) (records []*model.Record) {
	if len(c.Records) <= limit {
		return c.Records
	}
	room := limit - len(cited)
	for _, r := range c.Records {
		if slices.Contains(cited, r) {
			records = append(records, r)
		} else if room > 0 {
			records = append(records, r)
			room--
		}
	}
	return records
}

func (c *Call) steps(records []*model.Record) []finding.Step {
	steps := make([]finding.Step, len(records))
	for i, r := range records {
		steps[i] = finding.Step{
			Location: c.Evidence.Locate(r.Place), Role: StepRole(r.Event.Role), Event: Tell(r),
			Tool: r.Event.Tool, Actor: r.Party.Actor, Tenant: r.Party.Tenant, Differs: c.differences(r),
		}
		if i > 0 && records[i-1].Time != 0 {
			steps[i].After = "+" + phrase.Duration(r.Time-records[i-1].Time)
		}
	}
	return steps
}

// StepRole names a role as a timeline does.
func StepRole(role model.Role) string {
	if role == model.Arrival {
		return "arrival"
	}
	return role.String()
}

// differences lists the fields in which a record disagrees with the rest of the call.
func (c *Call) differences(r *model.Record) []string {
	fields := []string{}
	mark := func(field string, differs bool) {
		if differs {
			fields = append(fields, field)
		}
	}
	isOnlyReceipt := r.Event.Role == model.Receipt && len(c.Receipts) == 1 && r.Event.Effect != model.Unknown
	mark("invoked", isOnlyReceipt && c.IsWitnessed() && IsYes(r) != (len(c.Arrivals) > 0))
	if len(c.Decisions) == 0 || c.Ambiguity != "" {
		return fields
	}
	d := c.Decisions[0]
	mark("tool", Differ(r.Event.Tool, d.Event.Tool) && !d.Event.Producer.LooseTool)
	mark("actor", !SameActor(r, d))
	mark("tenant", Differ(r.Party.Tenant, d.Party.Tenant))
	isIncomparable := isDecision(r) || c.Assumed.UnknownRecipe && c.Arguments.ByHash
	mark("arguments", !isIncomparable && c.fit(r) == model.No)
	return fields
}

// Tell puts what one record says into words.
func Tell(r *model.Record) string {
	event := r.Event
	switch event.Role {
	case model.Decision:
		return decisionWords[event.Effect] + phrase.Aside(event.Reason)
	case model.Receipt:
		return receiptWords[event.Effect] + phrase.Aside(event.Status)
	}
	if IsYes(r) {
		return "reached the tool"
	} else if IsNo(r) {
		return "stopped short of the tool"
	}
	return "may have reached the tool" + phrase.Aside(event.Status)
}

var (
	decisionWords = map[model.Effect]string{
		model.Unknown: "no readable decision", model.Yes: "allowed", model.No: "denied",
		model.Hold: "held for approval", model.NoObjection: "met no objection",
	}
	receiptWords = map[model.Effect]string{
		model.Unknown: "outcome unknown", model.Yes: "invoked", model.No: "not invoked",
	}
)

func tellAll(records []*model.Record) string {
	var told []string
	for _, r := range records[:min(len(records), maxTold)] {
		told = append(told, Tell(r))
	}
	told = slices.Compact(told)
	if len(records) > maxTold {
		told = append(told, fmt.Sprintf("%d more", len(records)-maxTold))
	}
	return strings.Join(told, ", then ")
}

// Story tells what was decided, and what the proxy made of it.
func (c *Call) Story() string {
	story := "no decision is on record"
	if len(c.Decisions) > 0 {
		story = tellAll(c.Decisions)
	}
	switch {
	case len(c.Receipts) == 1:
		story += ", and the receipt says " + tellAll(c.Receipts)
	case len(c.Receipts) > 1:
		story += ", and the receipts say " + tellAll(c.Receipts)
	case c.Evidence.Has(model.Receipt):
		story += ", and there is no receipt"
	}
	return story
}

// SideEffect tells what reached the tool.
func (c *Call) SideEffect() string {
	arrived := len(c.Executions) - len(c.Unarrived)
	switch {
	case arrived > 1:
		return fmt.Sprintf("the fixture received %s %d times", ToolOf(c.Arrivals[0]), arrived)
	case arrived == 1:
		return "the fixture received " + ToolOf(c.Arrivals[0])
	case c.IsWitnessed():
		return "none: nothing reached the fixture"
	case c.Ran():
		return ToolOf(c.Executions[0]) + " ran, by its receipt; no witness covers it"
	}
	return "unknown: no witness covers it"
}

// ToolOf names a record's tool in a sentence.
func ToolOf(r *model.Record) string { return cmp.Or(r.Event.Tool, "the call") }

// ToolName names the call's tool in a sentence.
func (c *Call) ToolName() string { return cmp.Or(c.Who().Tool, "the call") }

// ActorName names the call's actor in a sentence.
func (c *Call) ActorName() string { return cmp.Or(c.Who().User, "an unnamed caller") }
