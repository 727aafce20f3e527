package parse

import (
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

const (
	// layoutCount suits a file that mixes the three roles with other lines.
	layoutCount = 6
	// learnEvery keeps a log whose keys come in any order from paying for layouts.
	learnEvery = 64
)

// layouts remembers how recent objects were laid out, and what their keys mean.
type layouts struct {
	recent       [layoutCount]layout
	last, oldest int
	misses       int
}

type layout struct {
	shape jsonscan.Layout
	plan  plan
}

// A plan says which member gives which field.
type plan struct {
	steps []step
	keys  model.FieldSet
	marks marks
	// direct says that there may be nothing to weigh: no field has two keys, and native fields may outrank any mark.
	direct bool

	// For the shortcut: the steps outside the event, and where the labels lie, and what is neither label nor stamp.
	varying            []step
	party, event, rest []run
	// others lists the members that give no field.
	others []int
}

type step struct {
	member int
	key    meaning
}

// match returns the end and the plan of an object that has a recent layout, or -1.
func (l *layouts) match(text []byte, members *[]jsonscan.Member) (int, *plan) {
	end := l.recent[l.last].shape.Match(text, members)
	if end >= 0 {
		return end, &l.recent[l.last].plan
	}
	for i := range l.recent {
		if i == l.last {
			continue
		}
		end = l.recent[i].shape.Match(text, members)
		if end >= 0 {
			l.last = i
			return end, &l.recent[i].plan
		}
	}
	return -1, nil
}

// scan is jsonscan.Object from text[0]. It also returns a plan, if it has one.
func (p *Parser) scan(text []byte, members *[]jsonscan.Member) (int, jsonscan.Fault, *plan) {
	l := &p.layouts[p.depth]
	end, plan := l.match(text, members)
	if plan != nil {
		return end, jsonscan.None, plan
	}
	*members = (*members)[:0]
	end, fault := jsonscan.Object(text, 0, members)
	l.misses++
	if fault == jsonscan.None && (l.misses <= layoutCount || l.misses%learnEvery == 0) && len(*members) <= 256 {
		next := &l.recent[l.oldest]
		if next.shape.Learn(text, *members) {
			p.learn(&next.plan, jsonscan.Scanned{Text: text, Members: *members})
			l.oldest = (l.oldest + 1) % layoutCount
		}
	}
	return end, fault, nil
}

func (p *Parser) learn(into *plan, o jsonscan.Scanned) {
	*into = plan{direct: true}
	for i, m := range o.Members {
		s := p.keys.meaning(m.Key(o.Text))
		into.marks.add(s.marks)
		if s.rank > 0 {
			into.direct = into.direct && !into.keys.Has(s.field)
			into.steps, into.keys = append(into.steps, step{i, s}), into.keys|1<<s.field
		}
		if s.rank == 0 || record.SharedFields.Has(s.field) {
			into.others = append(into.others, i)
		}
		switch {
		case s.rank == 0:
			into.rest = extend(into.rest, i)
		case model.EventFields.Has(s.field):
			into.event = extend(into.event, i)
		case model.PartyFields.Has(s.field):
			into.varying, into.party = append(into.varying, step{i, s}), extend(into.party, i)
		case stamps.Has(s.field):
			into.varying = append(into.varying, step{i, s})
		default:
			into.varying, into.rest = append(into.varying, step{i, s}), extend(into.rest, i)
		}
	}
	const answers = 1<<model.Verdict | 1<<model.ReceivedAt | 1<<model.Invoked
	mayBeNative := into.keys.Has(model.RequestID) && into.keys&answers != 0 && !into.marks.hasEnvelope
	into.direct = into.direct && !into.marks.isOwn && (into.marks.isEmpty() || mayBeNative)
}
