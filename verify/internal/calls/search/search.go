// Package search proposes which call each record belongs to, where several calls share a request ID and the record does not
// say. It goes by time and by count. It is not trusted: package calls verifies what it proposes.
package search

import (
	"cmp"
	"slices"
	"sort"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

// A kind groups the records that have one source, role and answer. Two records of one kind are two events.
type kind struct {
	source                calls.Source
	role                  model.Role
	isNegative, isStarted bool
}

func kindOf(s *calls.Splitter, r *model.Record) kind {
	return kind{source: s.Request.SourceOf(r), role: r.Event.Role, isNegative: calls.Stops(r), isStarted: r.Event.Started}
}

// A class is the unmatched records of one kind that fit the same drafts.
type class struct {
	kind       kind
	scope      calls.Scope
	isTroubled bool
}

// A batch is the records of a class that are still unmatched, in order of time.
type batch struct {
	class
	records []*model.Record
}

// A preference selects the records of a draft that a batch may be paired with.
type preference struct {
	offers func(*model.Record) bool
	// isIdle selects only drafts with no execution. isTimely skips the records that follow the batch by more than the skew.
	isIdle, isTimely bool
	// isOtherTool offers every draft of the session to a batch whose tool no decision names.
	isOtherTool bool
	// isByAllow marks the preference that gives an execution to an allow of its own tool.
	isByAllow bool
}

var (
	isAllow  = (*model.Record).IsAllow
	isDenial = (*model.Record).IsDenial

	refusalPreferences = []preference{
		{offers: isDenial, isTimely: true}, {offers: isAllow, isIdle: true, isTimely: true},
		{offers: isDenial}, {offers: isAllow, isIdle: true},
	}
	// An execution for which no allow is left is a denied call that ran, or else one whose tool was changed.
	executionPreferences = []preference{
		{offers: calls.IsArrived}, {offers: isAllow, isByAllow: true},
		{offers: isDenial, isIdle: true}, {offers: isAllow, isIdle: true, isOtherTool: true},
	}
)

// Place is a calls.Search. All batches get their first preference before any gets its second.
func Place(s *calls.Splitter, unmatched []*model.Record) {
	batches := batchesOf(s, unmatched)
	for rank := range executionPreferences {
		for _, b := range batches {
			p := executionPreferences[rank]
			if b.kind.isNegative {
				p = refusalPreferences[rank]
			}
			// An allow can be paired only with another source's allow.
			isAllows := b.kind.role == model.Decision && !b.kind.isNegative
			if len(b.records) > 0 && (!isAllows || p.isByAllow) {
				offered, draftOf := offers(s, b, p)
				b.records, _ = calls.PairByTime(b.records, offered, func(r, partner *model.Record) { s.Place(r, draftOf[partner]) })
			}
		}
	}
	for _, b := range batches {
		for _, r := range b.records {
			s.Place(r, nearest(s, r))
		}
	}
}

// batchesOf groups records by class. Those that report an error or a timeout go last, since they may have no arrival.
func batchesOf(s *calls.Splitter, records []*model.Record) []*batch {
	var sound, troubled []*batch
	byClass := map[class]*batch{}
	for _, r := range records {
		c := class{kind: kindOf(s, r), isTroubled: r.Event.Troubled && !calls.IsNo(r)}
		c.scope, _ = s.ScopeOf(r)
		if byClass[c] == nil {
			byClass[c] = &batch{class: c}
			if c.isTroubled {
				troubled = append(troubled, byClass[c])
			} else {
				sound = append(sound, byClass[c])
			}
		}
		byClass[c].records = append(byClass[c].records, r)
	}
	return append(sound, troubled...)
}

// offers returns the unmatched records that a preference offers a batch, in order of time, and the draft of each.
func offers(s *calls.Splitter, b *batch, p preference) (offered []*model.Record, draftOf map[*model.Record]*calls.Draft) {
	if p.isOtherTool && len(s.Drafts(b.scope, false)) > 0 {
		return nil, nil
	}
	c, latest := s.Request, b.records[len(b.records)-1]
	draftOf = map[*model.Record]*calls.Draft{}
	for _, d := range s.Drafts(b.scope, p.isOtherTool) {
		if p.isIdle && slices.ContainsFunc(d.Records, (*model.Record).IsExecution) {
			continue
		}
		var events []*model.Record
		for _, r := range d.Records {
			isLate := p.isTimely && latest.IsTimed() && c.IsTooLate(r, latest)
			// Only one source counts, since another would report the same events again.
			if p.offers(r) && !isLate && (events == nil || c.SameSource(events[0], r)) {
				events = append(events, r)
			}
		}
		taken := calls.Count(d.Records, func(r *model.Record) bool { return kindOf(s, r) == b.kind })
		if b.kind.role == model.Receipt && !b.kind.isNegative && !slices.ContainsFunc(d.Records, calls.IsArrived) {
			taken += cancelled(d.Records)
		}
		for _, r := range events[min(taken, len(events)):] {
			offered, draftOf[r] = append(offered, r), d
		}
	}
	slices.SortStableFunc(offered, func(a, b *model.Record) int { return cmp.Compare(a.Time, b.Time) })
	return offered, draftOf
}

// cancelled counts the allows among some records that a receipt says were never used.
func cancelled(records []*model.Record) int {
	unsent := calls.Count(records, func(r *model.Record) bool { return r.Event.Role == model.Receipt && calls.IsNo(r) })
	return min(max(unsent-calls.Count(records, isDenial), 0), calls.Count(records, isAllow))
}

// nearest returns the last fitting draft that began before a record, or the first, or nil if none fits.
func nearest(s *calls.Splitter, r *model.Record) *calls.Draft {
	fitting, _ := s.ScopeOf(r)
	drafts := s.Drafts(fitting, false)
	if len(drafts) == 0 {
		return nil
	}
	after := sort.Search(len(drafts), func(i int) bool { return drafts[i].Records[0].Time > r.Time })
	return drafts[max(after-1, 0)]
}
