package align

import (
	"slices"
	"time"
)

// maxCandidates bounds the search for the call that belongs in an empty position.
const maxCandidates = 16

// A misfit is a call that the alignment gave a position although its names are another's.
type misfit struct {
	attempt *attempt
	step    int
	call    *call
}

// reorder lets names win over time. Clocks differ a little, and so the alignment may have left a position empty, or
// given it a call with the wrong names, while the right call lies near by. It returns the calls that are still
// unmatched.
func (r *run) reorder(attempts []*attempt, unmatched []*call, reach time.Duration) []*call {
	spans := timeSpans(attempts)
	misfits := r.removeMisfits(attempts)
	free := slices.Clone(unmatched)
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

	isPlaced := map[*call]bool{}
	for i, t := range attempts {
		from, to := spans[i].from-int64(reach), spans[i].to+int64(reach)
		for j := range t.calls {
			s := &t.part.steps[j]
			key := toolAndUser{s.call.Tool, s.call.User}
			// A tool that is called only once can be learnt in no other way, where the order of the calls is lost.
			if len(queues[key]) == 0 && !r.guess.named[toolName][s.call.Tool] {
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
		if !isPlaced[m.call] && len(m.attempt.calls[m.step]) < m.attempt.part.steps[m.step].call.Count {
			isPlaced[m.call] = true
			m.attempt.calls[m.step] = append(m.attempt.calls[m.step], m.call)
		}
	}
	return slices.DeleteFunc(free, func(c *call) bool { return isPlaced[c] })
}

func (r *run) removeMisfits(attempts []*attempt) (misfits []misfit) {
	for _, t := range attempts {
		for i := range t.calls {
			t.calls[i] = slices.DeleteFunc(t.calls[i], func(c *call) bool {
				v := newView(r.script, r.guess, c)
				isMisfit := v.costOfNames(t.part, &t.part.steps[i]) > 0
				if isMisfit {
					misfits = append(misfits, misfit{attempt: t, step: i, call: c})
				}
				return isMisfit
			})
		}
	}
	return misfits
}

type span struct{ from, to int64 }

// timeSpans returns the time in which each attempt was played. An empty attempt lies between its neighbours.
func timeSpans(attempts []*attempt) []span {
	spans := make([]span, len(attempts))
	var last int64
	firstEmpty := 0
	for i, t := range attempts {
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
