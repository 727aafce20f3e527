package calls

import (
	"cmp"
	"slices"
	"sort"

	"github.com/govverify/govverify/verify/internal/model"
)

// A kind is the records that stand for different events: those of one source
// and role that say the same.
type kind struct {
	source     source
	role       model.Role
	isNegative bool
	isStarted  bool
}

func (c *Call) kindOf(r *model.Record) kind {
	return kind{source: c.sourceOf(r), role: r.Event.Role, isNegative: Stops(r), isStarted: r.Event.Started}
}

// A batch is the records of one kind and tool that have no call yet, in order of time.
type batch struct {
	kind       kind
	tool       string
	isTroubled bool
	records    []*model.Record
}

// A slot is an event in a call that one more record of some kind could tell of.
type slot struct {
	time  int64
	draft *draft
}

// A preference says which of a call's records leave a slot for a batch.
type preference struct {
	leavesSlot func(*model.Record) bool
	// needsIdle limits it to the calls of which no execution is known.
	needsIdle bool
	// isOtherTool limits it to a batch whose own tool nobody decided on, and offers every call.
	isOtherTool bool
	// isTimely limits it to the slots that do not lie in the batch's future.
	isTimely bool
}

func isArrived(r *model.Record) bool { return r.Event.Role == model.Arrival && IsYes(r) }

func isAllow(r *model.Record) bool { return isDecision(r) && Covers(r) }

func isDenial(r *model.Record) bool { return isDecision(r) && Stops(r) }

func isExecution(r *model.Record) bool { return !isDecision(r) && IsYes(r) }

// preferences lists where a record of some kind belongs, the likeliest first.
func preferences(k kind) []preference {
	switch {
	case k.isNegative:
		return []preference{
			{leavesSlot: isDenial, isTimely: true},
			{leavesSlot: isAllow, needsIdle: true, isTimely: true},
			{leavesSlot: isDenial},
			{leavesSlot: isAllow, needsIdle: true},
		}
	case k.role == model.Decision:
		return []preference{{leavesSlot: isAllow}}
	}
	// An execution for which no allow is left is a denied call that ran, or else one on a changed tool.
	return []preference{
		{leavesSlot: isArrived},
		{leavesSlot: isAllow},
		{leavesSlot: isDenial, needsIdle: true},
		{leavesSlot: isAllow, needsIdle: true, isOtherTool: true},
	}
}

// maxPreferences is the length of the longest list of preferences.
const maxPreferences = 4

// place finds a call for each record of one role that matched none exactly. All
// batches have their first preference before any has its second.
func (s *splitter) place(records []*model.Record) {
	batches := s.batches(records)
	for rank := range maxPreferences {
		for _, b := range batches {
			list := preferences(b.kind)
			if rank < len(list) && len(b.records) > 0 {
				b.records, _ = takeSlots(b.records, s.slots(b, list[rank]), fillSlot)
			}
		}
	}
	for _, b := range batches {
		for _, r := range b.records {
			s.addToNearest(r)
		}
	}
}

func fillSlot(r *model.Record, taken slot) { taken.draft.records = append(taken.draft.records, r) }

// batches groups records. Those that tell of trouble come last, since they may have no arrival.
func (s *splitter) batches(records []*model.Record) (batches []*batch) {
	type key struct {
		kind       kind
		tool       string
		isTroubled bool
	}
	byKey := map[key]*batch{}
	for _, r := range records {
		k := key{s.call.kindOf(r), s.toolOf(r), r.Event.Troubled && !IsNo(r)}
		if byKey[k] == nil {
			byKey[k] = &batch{kind: k.kind, tool: k.tool, isTroubled: k.isTroubled}
			batches = append(batches, byKey[k])
		}
		byKey[k].records = append(byKey[k].records, r)
	}
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(batches, func(a, b *batch) int { return rank[a.isTroubled] - rank[b.isTroubled] })
	return batches
}

// candidates returns the calls that a record with some tool may belong to.
func (s *splitter) candidates(tool string) []*draft {
	switch {
	case tool == "":
		return s.drafts
	case len(s.byTool[tool]) > 0:
		return s.byTool[tool]
	}
	return s.byTool[""]
}

// slots returns the room that a preference finds for a batch, in order of time.
func (s *splitter) slots(b *batch, p preference) (slots []slot) {
	candidates := s.candidates(b.tool)
	if p.isOtherTool {
		if len(candidates) > 0 {
			return nil
		}
		candidates = s.drafts
	}
	latest := b.records[len(b.records)-1]
	for _, d := range candidates {
		if p.needsIdle && slices.ContainsFunc(d.records, isExecution) {
			continue
		}
		taken := Count(d.records, func(r *model.Record) bool { return s.call.kindOf(r) == b.kind })
		if b.kind.role == model.Receipt && !b.kind.isNegative && !slices.ContainsFunc(d.records, isArrived) {
			taken += cancelled(d.records)
		}
		var first *model.Record
		for _, r := range d.records {
			// A second source's account of the same events leaves no more room.
			if !p.leavesSlot(r) || first != nil && !s.call.SameSource(first, r) {
				continue
			}
			if p.isTimely && IsTimed(latest) && s.call.isTooLate(r, latest) {
				continue
			}
			first = cmp.Or(first, r)
			taken--
			if taken < 0 {
				slots = append(slots, slot{time: r.Time, draft: d})
			}
		}
	}
	slices.SortStableFunc(slots, func(a, b slot) int { return cmp.Compare(a.time, b.time) })
	return slots
}

// cancelled counts the allows among some records that a receipt says were never used.
func cancelled(records []*model.Record) int {
	unsent := Count(records, func(r *model.Record) bool { return isReceipt(r) && IsNo(r) })
	return min(max(unsent-Count(records, isDenial), 0), Count(records, isAllow))
}

// takeSlots gives each record the latest free slot up to its time, and then the
// records that are left the slots that are left. Both lists are in order of time.
// It returns what remains of them.
func takeSlots(
	records []*model.Record, slots []slot, take func(*model.Record, slot),
) (left []*model.Record, free []slot) {
	for _, r := range records {
		for ; len(slots) > 0 && slots[0].time <= r.Time; slots = slots[1:] {
			free = append(free, slots[0])
		}
		if len(free) == 0 {
			left = append(left, r)
			continue
		}
		take(r, free[len(free)-1])
		free = free[:len(free)-1]
	}
	free = append(free, slots...)
	for ; len(left) > 0 && len(free) > 0; left, free = left[1:], free[1:] {
		take(left[0], free[0])
	}
	return left, free
}

// addToNearest adds a record for which there is no room to the call that began
// last before it, or begins a call with it.
func (s *splitter) addToNearest(r *model.Record) {
	candidates := s.candidates(s.toolOf(r))
	if len(candidates) == 0 {
		s.newDraft(r)
		return
	}
	after := sort.Search(len(candidates), func(i int) bool { return candidates[i].records[0].Time > r.Time })
	nearest := candidates[max(after-1, 0)]
	nearest.records = append(nearest.records, r)
}
