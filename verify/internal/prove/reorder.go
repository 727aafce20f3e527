package prove

import (
	"slices"
	"time"
)

// maxCandidates bounds the search for the call that belongs in an empty slot.
const maxCandidates = 16

// A misfit is a call that the alignment gave a slot although its names are another's.
type misfit struct {
	take *take
	step int
	call *Call
}

// reorder lets names win over time. Clocks differ a little, and so the alignment may have left a slot empty, or given
// it a call with the wrong names, while the right call lies near by. It returns the calls that are still spare.
func (r *run) reorder(takes []*take, spare []*Call, reach time.Duration) []*Call {
	spans := timeSpans(takes)
	misfits := r.takeOutMisfits(takes)
	free := slices.Clone(spare)
	for _, m := range misfits {
		free = append(free, m.call)
	}
	slices.SortFunc(free, byRank)
	type toolAndUser struct{ tool, user string }
	queues := map[toolAndUser][]view{}
	for _, c := range free {
		v := newView(r.script, r.guess, c)
		key := toolAndUser{v.who.Tool, v.who.User}
		if key.tool != "" || v.tag != nil {
			queues[key] = append(queues[key], v)
		}
	}

	isPlaced := map[*Call]bool{}
	for i, t := range takes {
		from, to := spans[i].from-int64(reach), spans[i].to+int64(reach)
		for j := range t.calls {
			s := &t.part.steps[j]
			key := toolAndUser{s.call.Tool, s.call.User}
			// A tool that is called only once can be learnt in no other way, where the order of the calls is lost.
			if len(queues[key]) == 0 && !r.guess.namedTools[s.call.Tool] {
				key.tool = ""
			}
			for t.part.isKnown && len(t.calls[j]) < s.call.Count {
				queue := queues[key]
				for len(queue) > 0 && (queue[0].call.Time < from || isPlaced[queue[0].call]) {
					queue = queue[1:]
				}
				queues[key] = queue
				k := slices.IndexFunc(queue[:min(len(queue), maxCandidates)], func(v view) bool {
					return !isPlaced[v.call] && v.call.Time <= to && v.costOfNames(t.part, s) == 0
				})
				if k < 0 {
					break
				}
				isPlaced[queue[k].call] = true
				t.calls[j] = append(t.calls[j], queue[k].call)
			}
		}
	}
	for _, m := range misfits {
		if !isPlaced[m.call] && len(m.take.calls[m.step]) < m.take.part.steps[m.step].call.Count {
			isPlaced[m.call] = true
			m.take.calls[m.step] = append(m.take.calls[m.step], m.call)
		}
	}
	return slices.DeleteFunc(free, func(c *Call) bool { return isPlaced[c] })
}

func (r *run) takeOutMisfits(takes []*take) (misfits []misfit) {
	for _, t := range takes {
		for i := range t.calls {
			t.calls[i] = slices.DeleteFunc(t.calls[i], func(c *Call) bool {
				v := newView(r.script, r.guess, c)
				isMisfit := v.costOfNames(t.part, &t.part.steps[i]) > 0
				if isMisfit {
					misfits = append(misfits, misfit{take: t, step: i, call: c})
				}
				return isMisfit
			})
		}
	}
	return misfits
}

type span struct{ from, to int64 }

// timeSpans returns the time in which each take was played. An empty take lies between its neighbours.
func timeSpans(takes []*take) []span {
	spans := make([]span, len(takes))
	var last int64
	firstEmpty := 0
	for i, t := range takes {
		if len(t.all()) == 0 {
			spans[i] = span{from: last, to: last}
			continue
		}
		spans[i] = span{from: t.first().Time, to: t.last().Time}
		for j := firstEmpty; j < i; j++ {
			spans[j].to = spans[i].from
		}
		last = spans[i].to
		firstEmpty = i + 1
	}
	return spans
}
