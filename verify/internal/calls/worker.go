package calls

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// A worker turns one goroutine's groups into calls.
type worker struct {
	Pass
	evidence *evidence.Evidence
	visitors []Visitor
	comparer model.Comparer
	survey   *Survey
	totals   Totals
	// waiting takes the groups that need the whole survey. It is nil once the survey is complete.
	waiting *link.Writer

	// These hold the current group's records, sorted by role, and the calls made from them.
	records, remarks, mentions, context []*model.Record
	calls                               []*Call
	mustWait                            bool
	// request holds the run and the reading that the calls of one ID share.
	request Call
}

func (w *worker) visitGroup(group link.Group) {
	w.calls, w.remarks, w.mustWait = w.calls[:0], w.remarks[:0], false
	var open Reading
	if !w.addUsual(group) {
		w.sortOut(group)
		open = w.openReadings()
		w.addCalls(group, 0)
	}
	if w.waiting != nil {
		mustWait := w.mustWait || open != 0
		for _, c := range w.calls {
			mustWait = w.survey.add(c) || mustWait
		}
		w.survey.IDsRestart = w.survey.IDsRestart || w.showsRestart(group)
		if mustWait && group.Crowd == 0 {
			w.waiting.AddGroup(group)
			return
		}
	}
	if open != 0 && group.Crowd == 0 {
		w.chooseReading(group, open)
	}
	w.visitRemarks()
	for _, c := range w.calls {
		c.isWitnessed = c.findWitness()
		w.totals.add(c)
		for _, v := range w.visitors {
			if v.Call != nil {
				v.Call(c)
			}
		}
	}
}

// showsRestart reports whether the group's ID stands for calls in several runs or scenarios.
func (w *worker) showsRestart(group link.Group) bool {
	if len(w.calls) == 0 {
		return false
	}
	first, last := w.calls[0], w.calls[len(w.calls)-1]
	return first.Run != last.Run || group.IsPart && first.Run != "" ||
		first.Ambiguity != "" && len(distinct(first.Records, runOf))+len(distinct(first.Records, scenarioOf)) > 2
}

func (w *worker) sortOut(group link.Group) {
	w.records, w.mentions, w.context = w.records[:0], w.mentions[:0], w.context[:0]
	for i := range group.Records {
		r := &group.Records[i]
		if r.IsChatter() && w.evidence.FileOf(r).Records[model.Decision] > 0 {
			r = new(*r)
			r.Event = &model.Event{Role: model.Mention, Producer: r.Event.Producer, Run: r.Event.Run}
		}
		switch role := r.Event.Role; {
		case role.IsLog() && (len(r.ID) > 0 || r.Link != model.Exact):
			w.records = append(w.records, r)
		case role == model.Context:
			w.context = append(w.context, r)
		case role == model.Mention && !group.IsPart:
			w.mentions = append(w.mentions, r)
		default:
			w.remarks = append(w.remarks, r)
		}
	}
	slices.SortFunc(w.records, func(a, b *model.Record) int {
		return cmp.Or(strings.Compare(a.Event.Run, b.Event.Run), byTimeAndPlace(a, b))
	})
	slices.SortFunc(w.mentions, func(a, b *model.Record) int { return a.Place.Compare(b.Place) })
	slices.SortFunc(w.context, byTimeAndPlace)
}

// addCalls makes the calls of the group under one reading. It divides the records by run first.
func (w *worker) addCalls(group link.Group, reading Reading) {
	w.calls = w.calls[:0]
	records := w.records
	if len(records) == 0 {
		return
	}
	runless := Count(records, func(r *model.Record) bool { return r.Event.Run == "" })
	run := records[len(records)-1].Event.Run
	isRunlessDenial := func(r *model.Record) bool { return isDecision(r) && IsNo(r) }
	// The baseline denies nothing, so a denial that names no run is not the baseline's.
	isBesideBaseline := w.evidence.IsBaseline(run) && slices.ContainsFunc(records[:runless], isRunlessDenial)
	switch {
	case group.Crowd > 0:
		w.addRequest(records, run, reading, fmt.Sprintf("it has %d records, and at most %d are joined", group.Crowd, link.MaxRecords))
		w.calls[0].Status = Ambiguous // Its first record cannot show that the others need no judgement.
	case 0 < runless && runless < len(records) && records[runless].Event.Run != run:
		w.addRequest(records, "", reading, "a record without a run ID fits the runs "+phrase.List(distinct(records, runOf)))
	case isBesideBaseline && slices.ContainsFunc(records[:runless], (*model.Record).IsExecution):
		w.addRequest(records, "", reading, "it was denied, and a record without a run ID may be of the run "+run)
	case runless > 0 && !isBesideBaseline:
		w.addRequest(records, run, reading, "")
	default:
		for len(records) > 0 {
			run = records[0].Event.Run
			n := len(records) - len(dropWhile(records, func(r *model.Record) bool { return r.Event.Run == run }))
			w.addRequest(records[:n], run, reading, "")
			records = records[n:]
		}
	}
}

func dropWhile(records []*model.Record, test func(*model.Record) bool) []*model.Record {
	for len(records) > 0 && test(records[0]) {
		records = records[1:]
	}
	return records
}

// addRequest makes the calls of one ID in one run. Records that are ambiguous make a single call.
func (w *worker) addRequest(records []*model.Record, run string, reading Reading, ambiguity string) {
	request := &w.request
	*request = Call{Evidence: w.evidence, Survey: w.survey, comparer: w.comparer, Run: run, reading: reading}
	records, receiptCopies := request.withoutCopies(records)
	if w.evidence.HasRun {
		adoptRunNames(records, &w.evidence.Settings.Config.Names)
		ambiguity = cmp.Or(ambiguity, ambiguityInRun(records))
	}
	if request.mayBeTwoRuns(records) {
		w.mustWait = true
		if w.waiting == nil && w.survey.IDsRestart {
			ambiguity = cmp.Or(ambiguity, "it has several decisions and no run ID, and request IDs restart in these logs; "+
				"if they restart only with a new run_id, configure request_ids: unique")
		}
	}
	var parts [][]*model.Record
	if ambiguity == "" {
		parts, ambiguity = request.split(records, w.Search)
	}
	if parts == nil {
		parts = [][]*model.Record{records}
	}
	// The calls of one session share RequestRan, and must name one scenario.
	ranIn, scenariosIn := map[string]bool{}, map[string][]*model.Record{}
	first := len(w.calls)
	for _, part := range parts {
		c := w.newCall()
		c.Run, c.reading = run, reading
		for _, r := range part {
			c.ReceiptCopies += receiptCopies[r]
		}
		c.load(part, w.mentions, w.context)
		ranIn[c.Session] = ranIn[c.Session] || slices.ContainsFunc(part, (*model.Record).IsExecution)
		scenariosIn[c.Session] = append(scenariosIn[c.Session], filter(part, func(r *model.Record) bool {
			return r.Event.Scenario != ""
		})...)
	}
	for _, c := range w.calls[first:] {
		c.RequestRan = ranIn[c.Session] || ranIn[""]
		c.Ambiguity = cmp.Or(ambiguity, severalScenarios(scenariosIn[c.Session]), c.unclearArrival())
		c.Status = c.findStatus()
	}
}

// mayBeTwoRuns reports whether records with no run ID may come from two runs, because one source decided twice in one
// session. It returns false if the call ran with no allow, which is a fault in any run, or if request_ids is configured.
func (c *Call) mayBeTwoRuns(records []*model.Record) bool {
	isRepeated := func(own []*model.Record) bool { return len(own) > 1 && len(distinct(own, sessionOf)) < 2 }
	return c.Run == "" && c.Evidence.Settings.Config.RequestIDs == "" &&
		slices.ContainsFunc(slices.Collect(c.bySource(filter(records, isDecision))), isRepeated) &&
		(slices.ContainsFunc(records, isAllow) || !slices.ContainsFunc(records, (*model.Record).IsExecution))
}

// newCall appends an empty call to w.calls. It reuses the memory of a call from an earlier group.
func (w *worker) newCall() *Call {
	w.calls = slices.Grow(w.calls, 1)[:len(w.calls)+1]
	last := &w.calls[len(w.calls)-1]
	if *last == nil {
		*last = new(Call)
	}
	c := *last
	decisions, receipts, arrivals, executions, stated := c.Decisions, c.Receipts, c.Arrivals, c.Executions, c.stated
	*c = Call{}
	c.Evidence, c.Survey, c.comparer = w.evidence, w.survey, w.comparer
	c.Decisions, c.Receipts, c.Arrivals = decisions[:0], receipts[:0], arrivals[:0]
	c.Executions, c.stated = executions[:0], stated[:0]
	return c
}

func severalScenarios(records []*model.Record) string {
	if len(records) < 2 || len(distinct(records, scenarioOf)) == 1 {
		return ""
	}
	return "its records name the scenarios " + phrase.List(distinct(records, func(r *model.Record) string { return r.Event.Scenario }))
}

func sessionOf(r *model.Record) string  { return r.Party.Session }
func runOf(r *model.Record) string      { return r.Event.Run }
func scenarioOf(r *model.Record) string { return bench.Key(r.Event.Scenario) }

// distinct returns the records' values that are not empty, sorted and without repeats.
func distinct(records []*model.Record, value func(*model.Record) string) (values []string) {
	for _, r := range records {
		if value(r) != "" {
			values = append(values, value(r))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (c *Call) findStatus() Status {
	e := c.Evidence
	switch {
	case e.IsBaseline(c.Run):
		return Baseline
	case c.IsOfOtherRun(), !e.InWindow(c.Records[0]) && !slices.ContainsFunc(c.Executions, e.InWindow):
		return Outside
	case c.Ambiguity != "":
		return Ambiguous
	}
	return Judged
}

// IsOfOtherRun reports whether --run or --subject leaves the call out. A call with no run ID may belong to the chosen
// run, so it is left out only if all of its records lie outside that run's time.
func (c *Call) IsOfOtherRun() bool {
	e := c.Evidence
	if c.Run != "" || e.RunTo == 0 {
		return e.IsOtherRun(c.Run)
	}
	skew := int64(e.Settings.Skew)
	return !slices.ContainsFunc(c.Records, func(r *model.Record) bool {
		return !r.IsTimed() || e.RunFrom-skew <= r.Time && r.Time <= e.RunTo+skew
	})
}

// visitRemarks hands the visitors each record that is in no call, with the scenario of the request that it names.
func (w *worker) visitRemarks() {
	for _, r := range w.remarks {
		e, run := w.evidence, r.Event.Run
		if r.Event.Role.IsLog() && (e.IsBaseline(run) || e.IsOtherRun(run) || !e.InWindow(r)) {
			w.totals.LeftOut++
			continue
		}
		var scenario string
		tagged := firstOf(w.records, func(other *model.Record) bool { return other.Event.Run == run && other.Event.Scenario != "" })
		if tagged != nil {
			scenario = tagged.Event.Scenario
		}
		for _, v := range w.visitors {
			if v.Record != nil {
				v.Record(r, scenario)
			}
		}
	}
}
