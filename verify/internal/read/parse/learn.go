package parse

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"slices"
	"unsafe"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
	"github.com/govverify/govverify/verify/internal/read/source"
)

const (
	// firstLessons is how many lines are traced at once. After that one in lessonEvery is, so that a log
	// whose lines are all unlike does not pay for plans.
	firstLessons = 4096
	lessonEvery  = 32
	// planEvery is the same for the lessons that change a template, which cost more.
	planEvery = 512
)

// A lesson is what the plain path did with one object.
type lesson struct {
	source.Trace
	// isSpoilt says that the reading depended on more than the trace shows.
	isSpoilt bool
	// These are as they were when the record was emitted.
	draft       record.Draft
	description *source.Description
	aliases     [][]byte
	copyID      []byte
	others      []jsonscan.Member
	rivals      []rival
	// remarks counts those that the rivals gave.
	remarks int
}

// spoil keeps a plan from being made of the object that is being read.
func (p *Parser) spoil() {
	if p.lesson != nil {
		p.lesson.isSpoilt = true
	}
}

// takeCredit reports whether a line may be traced.
func (p *planner) takeCredit() bool {
	p.credit = min(p.credit+1, 0)
	if p.credit <= -firstLessons*lessonEvery {
		return false
	}
	p.credit -= lessonEvery
	return true
}

// readAndLearn reads an object by the plain path, and makes a recipe of it if it can.
func (p *Parser) readAndLearn(o jsonscan.Scanned) {
	outer, outerToolLine, before := p.lesson, p.toolLine, p.place.Nth
	p.lesson, p.toolLine, p.entry.Trace = nil, nil, nil
	if p.mayUsePlans() && len(o.Text) <= maxSample && p.planner.takeCredit() {
		p.lesson = new(lesson)
		p.entry.Trace = &p.lesson.Trace
	}
	if !p.recognise(o) && !p.applyLeftovers(o) {
		p.ignore(o.Text)
		p.tally.HasErrorAnswer = p.tally.HasErrorAnswer || p.depth == 0 && isErrorAnswer(o)
	}
	l := p.lesson
	p.lesson, p.toolLine, p.entry.Trace = outer, outerToolLine, nil
	// The object must have given one record, and no remark that a recipe would not give.
	if l != nil && !l.isSpoilt && p.place.Nth == before+1+uint64(l.remarks) && l.draft.Values != 0 && p.record.Event.Role.IsLog() {
		p.learn(&learner{lesson: l, text: o.Text})
	}
}

// A learner makes a plan and a recipe of a lesson.
type learner struct {
	*lesson
	text  []byte
	holes []jsonscan.Span
}

// spanOf is false for a value that does not lie in the text, such as a description's constant.
func (l *learner) spanOf(raw []byte) (_ jsonscan.Span, isInText bool) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(raw))) - uintptr(unsafe.Pointer(unsafe.SliceData(l.text)))
	return jsonscan.Span{Start: int32(start), End: int32(start) + int32(len(raw))}, start < uintptr(len(l.text))
}

func (l *learner) any(values [][]byte, test func(jsonscan.Span) bool) bool {
	return slices.ContainsFunc(values, func(raw []byte) bool {
		s, isInText := l.spanOf(raw)
		return isInText && test(s)
	})
}

// valuesOf returns those of some fields, also if they are empty.
func (l *learner) valuesOf(fields model.FieldSet) (values [][]byte) {
	for field := range model.FieldCount {
		if (fields & l.draft.Keys).Has(field) {
			values = append(values, l.draft.Raw[field])
		}
	}
	return values
}

func (l *learner) use(s jsonscan.Span) jsonscan.Use {
	fields := l.valuesOf(model.AllFields)
	switch {
	case l.any(fields, func(field jsonscan.Span) bool { return field == s }):
		return jsonscan.Whole
	case l.any(fields, s.Covers):
		return jsonscan.Entered
	}
	return jsonscan.Unused
}

func (p *Parser) learn(l *learner) {
	if _, at := jsonscan.RepeatedKey(l.text); at >= 0 {
		return
	}
	p.planner.learnt++
	if p.planner.learnt == firstLessons/2 {
		p.planner.plans, p.planner.credit, p.planner.toolsVary = [maxWrapping][]*plan{}, 0, true
	}
	plan, _ := p.match(l.text, &l.holes)
	if plan == nil {
		plan = p.addPlan(l)
		l.holes = make([]jsonscan.Span, len(plan.Holes))
		if plan.Match(l.text, l.holes) < 0 {
			return
		}
	}
	settled := model.EventFields
	if p.planner.toolsVary {
		settled &^= 1 << model.Tool
	}
	deciding, isDeciding := slices.Concat(l.Inspected, l.valuesOf(settled)), slices.Clone(plan.isDeciding)
	for n, hole := range l.holes {
		isDeciding[n] = isDeciding[n] || l.any(deciding, hole.Overlaps) || l.any(l.Entered, hole.Covers)
	}
	if !slices.Equal(isDeciding, plan.isDeciding) {
		plan = newPlan(plan.Template, plan.file, isDeciding)
		p.planner.plans[p.depth][0] = plan
	}
	made, isPossible := l.recipe(plan, &p.record)
	if !isPossible {
		return
	}
	if !p.KeepFields && len(p.record.Fields) > 0 && !l.hasOwnFields(plan, p.record.Fields) {
		made.fields = p.interner.Fields(p.record.Fields)
	}
	if p.planner.recipes.IsFull() {
		p.planner.recipes = record.Cache[*recipe]{}
	}
	p.planner.recipes.Put(plan.key(l.text, l.holes, p.nesting), record.Interned[*recipe]{Label: made, Ordinal: 1})
}

// hasOwnFields reports whether a free hole lies in a member that was kept, so that other lines will have other fields.
func (l *learner) hasOwnFields(plan *plan, fields []byte) bool {
	kept := jsonscan.Scan(fields)
	return slices.ContainsFunc(l.others, func(m jsonscan.Member) bool {
		isInside := func(n int) bool { return jsonscan.Span{Start: m.Start, End: m.End}.Covers(l.holes[n]) }
		return kept.Get(string(m.Key(l.text))) != nil && slices.ContainsFunc(plan.free, isInside)
	})
}

// addPlan widens a plan to the lesson's object, or else starts a new one. It puts the plan first.
func (p *Parser) addPlan(l *learner) *plan {
	plans, file := p.planner.plans[p.depth], p.plannedFile
	template := jsonscan.NewTemplate(l.text)
	p.planner.credit -= planEvery
	for i, old := range plans {
		if old.file != file {
			continue
		}
		if wider := old.Widen(l.text, l.use); wider != nil {
			template, plans = wider, slices.Delete(plans, i, i+1)
			break
		}
	}
	added := newPlan(template, file, make([]bool, len(template.Holes)))
	p.planner.plans[p.depth] = slices.Insert(plans[:min(len(plans), maxPlans-1)], 0, added)
	return added
}

// recipe is impossible if a field lies deep inside a hole.
func (l *learner) recipe(plan *plan, r *model.Record) (_ *recipe, isPossible bool) {
	isPossible = true
	valueAt := func(s jsonscan.Span) (v value) {
		var hasStart, hasEnd bool
		v.start, hasStart = l.placeOf(plan, s.Start)
		v.end, hasEnd = l.placeOf(plan, s.End)
		isPossible = isPossible && hasStart && hasEnd
		return v
	}
	valueOf := func(field model.Field, raw []byte) value {
		s, isInText := l.spanOf(raw)
		v := value{constant: slices.Clone(raw)}
		if isInText && !l.isSettled(plan, s) {
			v = valueAt(s)
		}
		v.field = field
		return v
	}
	made := &recipe{event: r.Event, payload: l.payload(plan)}
	if r.Event.Label.Ordinal == 0 {
		made.event = new(*r.Event) // The interner will use the original again.
	}
	for field := range model.FieldCount {
		if !(l.draft.Values & perLine).Has(field) {
			continue
		}
		v := valueOf(field, l.draft.Raw[field])
		if v.constant == nil {
			made.open |= 1 << field
		}
		switch {
		case model.PartyFields.Has(field):
			made.party = append(made.party, v)
		case field != model.Tool:
			made.varying = append(made.varying, v)
		case v.constant == nil:
			made.tool = append(made.tool, v)
		}
	}
	if l.description != nil && l.description.Worded&made.open != 0 {
		made.description = l.description
	}
	made.partyKey = plan.id + maphash.String(seed, fmt.Sprint(made.party))
	for n, hole := range l.holes {
		switch {
		case !l.any(l.valuesOf(model.PartyFields&made.open), hole.Overlaps):
		case plan.isDeciding[n]:
			made.partyKey = mix(made.partyKey, maphash.Bytes(seed, hole.Of(l.text)))
		default:
			made.partyRuns = extend(made.partyRuns, n)
		}
	}
	for _, alias := range l.aliases {
		made.aliases = append(made.aliases, valueOf(0, alias))
	}
	for _, r := range l.rivals {
		made.rivals = append(made.rivals, plannedRival{valueOf(r.field, r.kept), valueOf(r.field, r.other), r.doubt})
	}
	if l.copyID != nil {
		made.copyID = []value{valueOf(0, l.copyID)}
	}
	for _, m := range l.others {
		key, _ := l.placeOf(plan, m.KeyStart) // No hole holds a key of the top level.
		value := valueAt(jsonscan.Span{Start: m.Start, End: m.End})
		made.others = append(made.others, member{key: key, keySize: m.KeyEnd - m.KeyStart, value: value})
	}
	return made, isPossible
}

// placeOf counts a position in the plan's longest run from the hole before that run, since prepareLikeLast does not find the
// holes inside it. All the lines of a recipe have the same text there.
func (l *learner) placeOf(plan *plan, position int32) (_ jsonscan.Place, hasPlace bool) {
	if len(plan.runs) > 0 && position < l.holes[plan.longest.last].End {
		return jsonscan.PlaceOf(position, l.holes[:plan.longest.first])
	}
	return jsonscan.PlaceOf(position, l.holes)
}

// isSettled reports whether a stretch is the same in all the lines of a recipe.
func (l *learner) isSettled(plan *plan, s jsonscan.Span) bool {
	return !slices.ContainsFunc(plan.free, func(n int) bool { return l.holes[n].Overlaps(s) })
}

func (l *learner) payload(plan *plan) (all []payload) {
	for _, n := range plan.free {
		hole := l.holes[n]
		key := bytes.TrimRight(l.text[:hole.Start], " \t\r\n:")
		p := payload{hole: n, keySize: hole.Start - int32(bytes.LastIndexByte(key[:len(key)-1], '"'))}
		p.least = int32(secret.ShortestPrivate(l.text[hole.Start-p.keySize : hole.Start]))
		for field := range model.FieldCount {
			if s, _ := l.spanOf(l.draft.Get(field)); s == hole {
				p.fields |= 1 << field
			}
		}
		// A label is searched when it is new, unless its key could make a short value private.
		if p.fields&(model.PartyFields|1<<model.Tool) == 0 || p.least == 0 {
			all = append(all, p)
		}
	}
	return all
}
