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
)

// A worker makes calls of the groups that one goroutine is given. It tells them
// apart by run, then by session, and then by tool and arguments.
type worker struct {
	evidence *evidence.Evidence
	visitors []Visitor
	survey   *Survey
	// ungoverned has the IDs of the runs that had no governance layer to judge.
	ungoverned map[string]bool

	call     Call
	splitter splitter
	// These are the current group's records, by what they are.
	records, remarks, mentions, context []*model.Record
}

func newWorker(e *evidence.Evidence, assumed *Assumptions, visitors []Visitor) *worker {
	w := &worker{evidence: e, visitors: visitors, survey: newSurvey(assumed), ungoverned: map[string]bool{}}
	w.call = Call{Evidence: e, Assumed: assumed}
	w.splitter.call = &w.call
	for _, r := range e.Results {
		// A name that two results share must not excuse a governed run.
		isGoverned := func(other *bench.Result) bool { return other.Stem() == r.Stem() && !other.IsUngoverned() }
		w.ungoverned[r.Stem()] = !slices.ContainsFunc(e.Results, isGoverned)
	}
	return w
}

func (w *worker) visitGroup(group link.Group) {
	if w.mayBeUsual() {
		usual, isUsual := findUsual(group)
		if isUsual {
			w.records = w.call.loadUsual(usual, w.records)
			w.handOver()
			return
		}
	}
	w.visitAnyGroup(group)
}

// visitAnyGroup is the long way.
func (w *worker) visitAnyGroup(group link.Group) {
	w.sortOut(group)
	var run string
	var hasSeveralRuns, lacksRun bool
	for _, r := range w.records {
		hasSeveralRuns = hasSeveralRuns || Differ(run, r.Event.Run)
		lacksRun = lacksRun || r.Event.Run == ""
		run = cmp.Or(run, r.Event.Run)
	}
	if len(w.remarks) > 0 {
		w.visitRemarks()
	}
	w.survey.idsRestart = w.survey.idsRestart || hasSeveralRuns || group.IsPart && run != ""
	switch {
	case len(w.records) == 0:
	case group.Crowd > 0:
		w.visitAmbiguous(run, fmt.Sprintf("it has %d records, and at most %d are joined", group.Crowd, link.MaxRecords))
	case !hasSeveralRuns && lacksRun && w.ungoverned[run] && slices.ContainsFunc(w.records, isRunlessDenial):
		w.visitBesideBaseline(run)
	case !hasSeveralRuns:
		w.visitRun(w.records, run)
	case lacksRun:
		runs := distinct(w.records, func(r *model.Record) string { return r.Event.Run })
		w.visitAmbiguous("", "a record without a run ID fits the runs "+runs)
	default:
		slices.SortFunc(w.records, func(a, b *model.Record) int { return strings.Compare(a.Event.Run, b.Event.Run) })
		for rest := w.records; len(rest) > 0; {
			run, n := rest[0].Event.Run, 1
			for n < len(rest) && rest[n].Event.Run == run {
				n++
			}
			w.visitRun(rest[:n], run)
			rest = rest[n:]
		}
	}
}

func isRunlessDenial(r *model.Record) bool { return r.Event.Run == "" && isDecision(r) && IsNo(r) }

// visitBesideBaseline keeps a denial that names no run out of the baseline, which denies nothing.
func (w *worker) visitBesideBaseline(baseline string) {
	slices.SortFunc(w.records, func(a, b *model.Record) int { return strings.Compare(a.Event.Run, b.Event.Run) })
	n := slices.IndexFunc(w.records, func(r *model.Record) bool { return r.Event.Run != "" })
	if slices.ContainsFunc(w.records[:n], isExecution) {
		w.visitAmbiguous("", "it was denied, and a record without a run ID may be of the run "+baseline)
		return
	}
	w.visitRun(w.records[:n], "")
	w.visitRun(w.records[n:], baseline)
}

func (w *worker) sortOut(group link.Group) {
	w.records, w.remarks, w.mentions, w.context = w.records[:0], w.remarks[:0], w.mentions[:0], w.context[:0]
	for i := range group.Records {
		r := &group.Records[i]
		switch role := r.Event.Role; {
		case role.IsLog() && len(r.ID) > 0:
			w.records = append(w.records, r)
		case role == model.Context:
			w.context = append(w.context, r)
		case role == model.Mention && !group.IsPart:
			w.mentions = append(w.mentions, r)
		default:
			w.remarks = append(w.remarks, r)
		}
	}
	if len(w.mentions)+len(w.context) > 1 {
		slices.SortFunc(w.mentions, func(a, b *model.Record) int { return a.Place.Compare(b.Place) })
		slices.SortFunc(w.context, func(a, b *model.Record) int {
			return cmp.Or(cmp.Compare(a.Time, b.Time), a.Place.Compare(b.Place))
		})
	}
}

// begin sets what the calls of one run share, and returns its records in order.
func (w *worker) begin(records []*model.Record, run string) []*model.Record {
	c := &w.call
	c.Run, c.Ambiguity, c.RequestRan = run, "", false
	records, c.ReceiptCopies = inOrder(records)
	return records
}

func (w *worker) visitAmbiguous(run, ambiguity string) {
	records := w.begin(w.records, run)
	w.call.Ambiguity = ambiguity
	w.visitCall(records)
}

func (w *worker) visitRun(records []*model.Record, run string) {
	c := &w.call
	records = w.begin(records, run)
	if w.evidence.HasParallelLogs && !w.ungoverned[run] {
		w.survey.overlaps.add(c, records)
	}
	if !c.spansSessions(records) {
		w.visitRequest(records)
		return
	}
	sessions := c.bySession(records)
	if sessions == nil {
		names := distinct(records, func(r *model.Record) string { return r.Party.Session })
		c.Ambiguity = "a record without a session ID fits the sessions " + names
		w.visitCall(records)
	}
	for _, session := range sessions {
		w.visitRequest(session.records)
	}
}

// visitRequest visits the calls under one ID, in one run and session.
func (w *worker) visitRequest(records []*model.Record) {
	c := &w.call
	if w.evidence.HasRun {
		adoptRunNames(records, &w.evidence.Settings.Config.Names)
	}
	c.Ambiguity = w.findAmbiguity(records)
	c.RequestRan = slices.ContainsFunc(records, isExecution)
	if c.Ambiguity != "" || !w.splitter.holdsSeveralCalls(records) {
		w.visitCall(records)
		return
	}
	w.survey.reuse.noteRequest(c, records)
	for _, d := range w.splitter.split(records) {
		w.visitCall(d.records)
	}
}

func (w *worker) visitCall(records []*model.Record) {
	c := &w.call
	c.load(records)
	c.Mentions = c.appendOwn(c.Mentions[:0], w.mentions)
	c.Context = c.appendOwn(c.Context[:0], w.context)
	ofRequest := c.Ambiguity
	switch {
	case ofRequest != "":
	case w.survey.reuse.noteCall(c):
		c.Ambiguity = mixedCallers
	case c.mayHaveBypassed():
		c.Ambiguity = unclearArrival
	}
	w.handOver()
	c.Ambiguity = ofRequest
}

// handOver gives the worker's call its standing, and shows it to the survey and the visitors.
func (w *worker) handOver() {
	c := &w.call
	c.Standing = w.standing(c)
	w.survey.add(c)
	for _, v := range w.visitors {
		if v.Call != nil {
			v.Call(c)
		}
	}
}

// appendOwn appends the records that name no other run or session than the call's.
func (c *Call) appendOwn(own, records []*model.Record) []*model.Record {
	for _, r := range records {
		if !Differ(r.Event.Run, c.Run) && !Differ(r.Party.Session, c.Session) {
			own = append(own, r)
		}
	}
	return own
}

func (w *worker) standing(c *Call) Standing {
	switch {
	case len(w.ungoverned) > 0 && w.ungoverned[c.Run]:
		return Baseline
	case c.IsOfOtherRun(), !w.evidence.InWindow(c.Records[0]) && !slices.ContainsFunc(c.Executions, w.evidence.InWindow):
		return Outside
	case c.Ambiguity != "":
		return Ambiguous
	}
	return Judged
}

// visitRemarks ties each to its request's scenario, which its own line may not name.
func (w *worker) visitRemarks() {
	scenarios := map[string]string{}
	for _, r := range w.records {
		run, scenario := r.Event.Run, r.Event.Scenario
		if scenario != "" && (scenarios[run] == "" || scenario < scenarios[run]) {
			scenarios[run] = scenario
		}
	}
	for _, r := range w.remarks {
		run := r.Event.Run
		if r.Event.Role.IsLog() && (w.ungoverned[run] || w.evidence.IsOtherRun(run) || !w.evidence.InWindow(r)) {
			continue
		}
		for _, v := range w.visitors {
			if v.Record != nil {
				v.Record(r, scenarios[run])
			}
		}
	}
}
