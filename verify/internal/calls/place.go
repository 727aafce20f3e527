package calls

import (
	"cmp"
	"slices"
	"sort"

	"github.com/govverify/govverify/verify/internal/model"
)

// A kind groups the records that have one source, role and answer. Two records of one kind are two events.
type kind struct {
	source                source
	role                  model.Role
	isNegative, isStarted bool
}

func (c *Call) kindOf(r *model.Record) kind {
	return kind{source: c.sourceOf(r), role: r.Event.Role, isNegative: Stops(r), isStarted: r.Event.Started}
}

// A batch is the unmatched records of one kind that fit the same drafts. They are in order of time.
type batch struct {
	kind       kind
	scope      scope
	isTroubled bool
	records    *[]*model.Record
}

// A vacancy is an unmatched event in a draft that a record can be paired with.
type vacancy struct {
	time  int64
	draft *draft
}

// A preference selects the records of a draft that a batch may be paired with.
type preference struct {
	leaves func(*model.Record) bool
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
		{leaves: isDenial, isTimely: true}, {leaves: isAllow, isIdle: true, isTimely: true},
		{leaves: isDenial}, {leaves: isAllow, isIdle: true},
	}
	// An execution for which no allow is left is a denied call that ran, or else one whose tool was changed.
	executionPreferences = []preference{
		{leaves: isArrived}, {leaves: isAllow, isByAllow: true},
		{leaves: isDenial, isIdle: true}, {leaves: isAllow, isIdle: true, isOtherTool: true},
	}
)

// place finds a draft for each unmatched record of one role. All batches get their first preference before any
// gets its second. It returns false if a record fits two sessions that were given different answers.
func (s *splitter) place(records []*model.Record) bool {
	batches := s.batches(records)
	if slices.ContainsFunc(batches, s.fitsSessionsThatDiffer) {
		return false
	}
	for rank := range executionPreferences {
		for _, b := range batches {
			p := executionPreferences[rank]
			if b.kind.isNegative {
				p = refusalPreferences[rank]
			}
			// An allow can be paired only with another source's allow.
			isAllows := b.kind.role == model.Decision && !b.kind.isNegative
			if len(*b.records) > 0 && (!isAllows || p.isByAllow) {
				s.fillBatch(b, p)
			}
		}
	}
	for _, b := range batches {
		for _, r := range *b.records {
			s.joinNearest(r)
		}
	}
	return true
}

// fillBatch joins a batch's records to the drafts that a preference offers. An execution may be given to an allow although
// it also fits a denial that came in between. That denial is then contested.
func (s *splitter) fillBatch(b batch, p preference) {
	var denials []*model.Record
	if p.isByAllow {
		denials = denialsWithoutAllow(s.index[b.scope])
	}
	*b.records, _ = fill(*b.records, s.vacancies(b, p), func(r *model.Record, v vacancy) {
		s.join(v.draft, r)
		next := sort.Search(len(denials), func(i int) bool { return denials[i].Time > v.time })
		if r.IsExecution() && next < len(denials) && denials[next].Time <= r.Time {
			denials[next].Link = max(denials[next].Link, model.Contested)
		}
	})
}

// denialsWithoutAllow returns the denials of the drafts that have no allow, in order of time.
func denialsWithoutAllow(drafts []*draft) (denials []*model.Record) {
	for _, d := range drafts {
		if !slices.ContainsFunc(d.records, isAllow) {
			denials = append(denials, filter(d.records, isDenial)...)
		}
	}
	slices.SortFunc(denials, byTimeAndPlace)
	return denials
}

// batches groups records by kind and scope. Those that report an error or a timeout go last, since they may have no arrival.
func (s *splitter) batches(records []*model.Record) []batch {
	var sound, troubled []batch
	lists := map[batch]*[]*model.Record{}
	for _, r := range records {
		b := batch{kind: s.request.kindOf(r), isTroubled: r.Event.Troubled && !IsNo(r)}
		b.scope, _ = s.scopeOf(r)
		if lists[b] != nil {
			*lists[b] = append(*lists[b], r)
			continue
		}
		list := &[]*model.Record{r}
		lists[b], b.records = list, list
		if b.isTroubled {
			troubled = append(troubled, b)
		} else {
			sound = append(sound, b)
		}
	}
	return append(sound, troubled...)
}

func (s *splitter) fitsSessionsThatDiffer(b batch) bool {
	drafts := s.index[b.scope]
	some := func(test func(*model.Record) bool) bool {
		return slices.ContainsFunc(drafts, func(d *draft) bool { return slices.ContainsFunc(d.records, test) })
	}
	spansSessions := slices.ContainsFunc(drafts, func(d *draft) bool { return d.session != drafts[0].session })
	return spansSessions && some(isAllow) && some(isDenial)
}

// vacancies returns the unmatched events that a preference offers a batch, in order of time.
func (s *splitter) vacancies(b batch, p preference) (found []vacancy) {
	c, drafts := s.request, s.index[b.scope]
	if p.isOtherTool && len(drafts) == 0 {
		drafts = s.index[scope{session: b.scope.session, tool: anyTool}]
	} else if p.isOtherTool {
		return nil
	}
	latest := (*b.records)[len(*b.records)-1]
	for _, d := range drafts {
		if p.isIdle && slices.ContainsFunc(d.records, (*model.Record).IsExecution) {
			continue
		}
		events := filter(d.records, func(r *model.Record) bool {
			isLate := p.isTimely && latest.IsTimed() && c.isTooLate(r, latest)
			return p.leaves(r) && !isLate
		})
		// Only one source counts, since another would report the same events again.
		events = filter(events, func(r *model.Record) bool { return c.SameSource(events[0], r) })
		taken := Count(d.records, func(r *model.Record) bool { return c.kindOf(r) == b.kind })
		if b.kind.role == model.Receipt && !b.kind.isNegative && !slices.ContainsFunc(d.records, isArrived) {
			taken += cancelled(d.records)
		}
		for _, r := range events[min(taken, len(events)):] {
			found = append(found, vacancy{time: r.Time, draft: d})
		}
	}
	slices.SortStableFunc(found, func(a, b vacancy) int { return cmp.Compare(a.time, b.time) })
	return found
}

// cancelled counts the allows among some records that a receipt says were never used.
func cancelled(records []*model.Record) int {
	unsent := Count(records, func(r *model.Record) bool { return isReceipt(r) && IsNo(r) })
	return min(max(unsent-Count(records, isDenial), 0), Count(records, isAllow))
}

// fill gives each record the latest free vacancy up to its time. The records that are left then get the
// vacancies that are left. Both lists are in order of time, and fill returns what remains of them.
func fill(records []*model.Record, vacancies []vacancy, put func(*model.Record, vacancy)) (left []*model.Record, free []vacancy) {
	for _, r := range records {
		for ; len(vacancies) > 0 && vacancies[0].time <= r.Time; vacancies = vacancies[1:] {
			free = append(free, vacancies[0])
		}
		if len(free) == 0 {
			left = append(left, r)
			continue
		}
		put(r, free[len(free)-1])
		free = free[:len(free)-1]
	}
	for free = append(free, vacancies...); len(left) > 0 && len(free) > 0; left, free = left[1:], free[1:] {
		put(left[0], free[0])
	}
	return left, free
}

// joinNearest adds a record that found no vacancy to the last fitting draft that began before it.
func (s *splitter) joinNearest(r *model.Record) {
	fitting, _ := s.scopeOf(r)
	drafts := s.index[fitting]
	if len(drafts) == 0 {
		s.newDraft(r)
		return
	}
	after := sort.Search(len(drafts), func(i int) bool { return drafts[i].records[0].Time > r.Time })
	s.join(drafts[max(after-1, 0)], r)
}
