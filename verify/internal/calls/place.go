package calls

import (
	"slices"
	"sort"

	"github.com/govverify/govverify/verify/internal/model"
)

// A Search calls Place for the records that fit several drafts, or none. It may pass only drafts that Drafts returned.
type Search func(s *Splitter, unmatched []*model.Record)

// place runs the search, and makes a new draft of each record that the search leaves out. It returns false if a record fits
// drafts of several sessions, and those hold both an allow and a denial.
func (s *Splitter) place(records []*model.Record) bool {
	s.unplaced = map[*model.Record]Scope{}
	isChecked := map[Scope]bool{}
	for _, r := range records {
		at, _ := s.ScopeOf(r)
		if !isChecked[at] && areSessionsThatDiffer(s.index[at]) {
			return false
		}
		s.unplaced[r], isChecked[at] = at, true
	}
	s.search(s, records)
	for _, r := range records {
		s.Place(r, nil)
	}
	return true
}

func areSessionsThatDiffer(drafts []*Draft) bool {
	some := func(test func(*model.Record) bool) bool {
		return slices.ContainsFunc(drafts, func(d *Draft) bool { return slices.ContainsFunc(d.Records, test) })
	}
	spansSessions := slices.ContainsFunc(drafts, func(d *Draft) bool { return d.session != drafts[0].session })
	return spansSessions && some(isAllow) && some((*model.Record).IsDenial)
}

// Drafts returns the drafts of a scope. With isOfAnyTool it returns all drafts of the scope's session.
func (s *Splitter) Drafts(at Scope, isOfAnyTool bool) []*Draft {
	if isOfAnyTool {
		at = Scope{session: at.session, tool: anyTool}
	}
	return s.index[at]
}

// Place adds an unplaced record to d. It makes a new draft instead if d is nil, is another splitter's or has another
// session. The rules compare the tools and the arguments.
func (s *Splitter) Place(r *model.Record, d *Draft) {
	at, isUnplaced := s.unplaced[r]
	if !isUnplaced {
		return
	}
	delete(s.unplaced, r)
	if d == nil || d.splitter != s || Differ(at.session, d.session) {
		s.newDraft(r)
	} else {
		s.join(d, r)
	}
	s.guessed[r] = at
}

// contestExecutions marks a denial Contested if an execution fits it, and the search gave that execution to another call.
// The denial must precede the execution, and either follow its allow or lie within the link window.
func (s *Splitter) contestExecutions() {
	denialsIn := map[Scope][]*model.Record{}
	check := func(ran, allow *model.Record) {
		at := s.guessed[ran]
		if _, isListed := denialsIn[at]; !isListed {
			denialsIn[at] = denialsWithoutAllow(s.index[at])
		}
		denials := denialsIn[at]
		from := min(allow.Time, ran.Time-int64(s.Request.Evidence.Settings.LinkWindow))
		next := sort.Search(len(denials), func(i int) bool { return denials[i].Time > from })
		if next < len(denials) && denials[next].Time <= ran.Time {
			denials[next].Link = max(denials[next].Link, model.Contested)
		}
	}
	isGuessed := func(r *model.Record) bool { _, isIn := s.guessed[r]; return isIn }
	for _, d := range s.drafts {
		executions, allows := filter(d.Records, IsArrived), filter(d.Records, isAllow)
		if executions == nil {
			executions = filter(d.Records, (*model.Record).IsExecution)
		}
		allows = filter(allows, func(r *model.Record) bool { return s.Request.SameSource(r, allows[0]) })
		for own := range s.Request.bySource(executions) {
			// The executions that needed no guess have taken the first allows.
			guessed := filter(own, isGuessed)
			free := allows[min(len(own)-len(guessed), len(allows)):]
			PairByTime(inOrder(guessed), inOrder(free), check)
		}
	}
}

// contestDenials marks a denial Contested if the search placed it, and it also fits another call that ran afterwards. It
// ignores a call that the denial's own source allowed.
func (s *Splitter) contestDenials() {
	type rivals struct {
		scope  Scope
		source Source
	}
	lastRun := map[rivals]*model.Record{}
	for _, d := range s.drafts {
		for _, denial := range filter(d.Records, (*model.Record).IsDenial) {
			at, isGuessed := s.guessed[denial]
			if !isGuessed || s.lastRunWithoutAllow([]*Draft{d}, denial) != nil {
				continue // The rules see that the denial's own call ran.
			}
			key := rivals{at, s.Request.SourceOf(denial)}
			if _, isKnown := lastRun[key]; !isKnown {
				lastRun[key] = s.lastRunWithoutAllow(s.index[at], denial)
			}
			if ran := lastRun[key]; ran != nil && (!ran.IsTimed() || !s.Request.IsTooLate(denial, ran)) {
				denial.Link = max(denial.Link, model.Contested)
			}
		}
	}
}

// lastRunWithoutAllow returns the last execution among the drafts that have no allow from a decision's source, or nil.
func (s *Splitter) lastRunWithoutAllow(drafts []*Draft, decision *model.Record) *model.Record {
	var executions []*model.Record
	isOwnAllow := func(r *model.Record) bool { return r.IsAllow() && s.Request.SameSource(r, decision) }
	for _, d := range drafts {
		if !slices.ContainsFunc(d.Records, isOwnAllow) {
			executions = append(executions, filter(d.Records, (*model.Record).IsExecution)...)
		}
	}
	return lastOf(inOrder(executions), (*model.Record).IsExecution)
}

// denialsWithoutAllow returns the denials of the drafts that have no allow, in order of time.
func denialsWithoutAllow(drafts []*Draft) (denials []*model.Record) {
	for _, d := range drafts {
		if !slices.ContainsFunc(d.Records, isAllow) {
			denials = append(denials, filter(d.Records, (*model.Record).IsDenial)...)
		}
	}
	return inOrder(denials)
}

func inOrder(records []*model.Record) []*model.Record {
	return slices.SortedFunc(slices.Values(records), byTimeAndPlace)
}
