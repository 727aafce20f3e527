package ledger

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

const (
	// maxSteps is how many records a card's timeline shows.
	maxSteps = 20
	// maxTold is how many records of one role a sentence tells of.
	maxTold = 4
)

// tell completes a finding with what its call's records say.
func tell(c *calls.Call, f *catalogue.Finding) {
	f.Observed = cmp.Or(f.Observed, phrase.Suffixed(f.Lead, "; ")+story(c))
	f.SideEffect = cmp.Or(f.SideEffect, sideEffect(c))
	var unread []finding.Location
	for _, r := range f.Cited {
		if !r.Event.Role.IsLog() {
			unread = append(unread, c.Evidence.Locate(r.Place))
		}
	}
	f.Evidence = slices.Concat(unread, cite(c, f.Cited...), f.Evidence)
	f.Timeline = func() []finding.Step { return steps(c, excerpt(c, f.Cited, maxSteps)) }
}

// cite returns the lines of the given records and of the first others, in order of time.
func cite(c *calls.Call, cited ...*model.Record) (lines []finding.Location) {
	for _, r := range excerpt(c, cited, catalogue.MaxCited) {
		at := c.Evidence.Locate(r.Place)
		if !slices.Contains(lines, at) {
			lines = append(lines, at)
		}
	}
	return lines
}

// Timeline returns every record as a step, with its clock time and its own fields.
func Timeline(c *calls.Call) []finding.Step {
	steps := steps(c, c.Records)
	for i, r := range c.Records {
		steps[i].Time = phrase.Time(r.Time)
		steps[i].Fields = ownFields(r)
	}
	return steps
}

// ownFields masks each value beside its key, by which alone a password is known.
func ownFields(r *model.Record) (fields []string) {
	add := func(key string, value []byte) {
		member := secret.Mask(fmt.Sprintf("{%q:%s}", key, value))
		text := strings.TrimSuffix(strings.TrimPrefix(member, fmt.Sprintf("{%q:", key)), "}")
		fields = append(fields, key+"="+string(jsonscan.Text([]byte(text))))
	}
	if len(r.ClearArguments) > 0 {
		add("arguments", jsonscan.AppendCompact(nil, r.ClearArguments))
	}
	for _, m := range jsonscan.Members(r.Fields) {
		key := string(jsonscan.Unescape(m.Key(r.Fields)))
		if !row.IsBookkeeping(r, key) {
			add(key, jsonscan.AppendCompact(nil, m.Value(r.Fields)))
		}
	}
	return fields
}

func excerpt(c *calls.Call, cited []*model.Record, limit int) (records []*model.Record) {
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

func steps(c *calls.Call, records []*model.Record) []finding.Step {
	steps := make([]finding.Step, len(records))
	for i, r := range records {
		steps[i] = finding.Step{
			Location: c.Evidence.Locate(r.Place), Role: catalogue.Noun(r.Event.Role), Event: catalogue.Says(r),
			Tool: r.Event.Tool, Actor: r.Party.Actor, Tenant: r.Party.Tenant, Differs: differences(c, r),
		}
		if r.Link != model.Exact {
			steps[i].Link = r.Link.Strength()
		}
		if r.Link != model.Exact && !bytes.Equal(r.ID, c.ID) {
			steps[i].RequestID = string(r.ID)
		}
		if i > 0 && records[i-1].Time != 0 {
			steps[i].After = "+" + phrase.Duration(r.Time-records[i-1].Time)
		}
	}
	return steps
}

// differences lists the fields in which a record disagrees with the rest of the call.
func differences(c *calls.Call, r *model.Record) []string {
	fields := []string{}
	mark := func(field string, differs bool) {
		if differs {
			fields = append(fields, field)
		}
	}
	isOnlyReceipt := r.Event.Role == model.Receipt && len(c.Receipts) == 1 && r.Event.Effect != model.Unknown
	mark("invoked", isOnlyReceipt && c.IsWitnessed() && calls.IsYes(r) != (len(c.Arrivals) > 0))
	if len(c.Decisions) == 0 || c.Ambiguity != "" {
		return fields
	}
	d := c.Decisions[0]
	mark("tool", calls.Differ(r.Event.Tool, d.Event.Tool) && !d.Event.Producer.LooseTool)
	mark("actor", !calls.SameActor(r, d))
	mark("tenant", calls.Differ(r.Party.Tenant, d.Party.Tenant))
	isIncomparable := r.Event.Role == model.Decision || c.MayBeRecipe()
	mark("arguments", !isIncomparable && c.HasOtherArguments(r))
	return fields
}

func tellAll(records []*model.Record) string {
	var told []string
	for _, r := range records[:min(len(records), maxTold)] {
		told = append(told, catalogue.Says(r))
	}
	told = slices.Compact(told)
	if len(records) > maxTold {
		told = append(told, fmt.Sprintf("%d more", len(records)-maxTold))
	}
	return strings.Join(told, ", then ")
}

// story tells what was decided, and what the proxy made of it.
func story(c *calls.Call) string {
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

// sideEffect tells what reached the tool.
func sideEffect(c *calls.Call) string {
	arrived := len(c.Executions) - len(c.Unarrived)
	switch {
	case arrived > 1:
		return fmt.Sprintf("the fixture received %s %d times", catalogue.ToolName(c.Arrivals[0]), arrived)
	case arrived == 1:
		return "the fixture received " + catalogue.ToolName(c.Arrivals[0])
	case c.IsWitnessed():
		return "none: nothing reached the fixture"
	case c.Ran():
		return catalogue.ToolName(c.Executions[0]) + " ran, by its receipt; no witness covers it"
	}
	return "unknown: no witness covers it"
}
