package parse

import (
	"hash/maphash"
	"math/bits"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// seed keys the hashes, so that no log can be written to make two collide.
var seed = maphash.MakeSeed()

// A shortcut remembers which labels the text of a native line led to. Most of a
// line repeats earlier ones, so its party and event can be found by hashing those
// stretches where they lie, without taking the fields apart.
type shortcut struct {
	parties record.Cache[*model.Party]
	events  record.Cache[*model.Event]

	summaries []lineSummary
	// fields holds the Fields of the summarised lines.
	fields []byte
	// prefetched only keeps the compiler from dropping a read.
	prefetched int
}

// A run is some neighbouring members.
type run struct{ first, last int }

func extend(runs []run, member int) []run {
	last := len(runs) - 1
	if last >= 0 && runs[last].last == member-1 {
		runs[last].last = member
		return runs
	}
	return append(runs, run{member, member})
}

func hashRuns(hash uint64, text []byte, members []jsonscan.Member, runs []run) uint64 {
	for _, r := range runs {
		hash = hash*0x9e3779b97f4a7c15 + maphash.Bytes(seed, text[members[r.first].KeyStart:members[r.last].End])
	}
	return hash
}

// A lineSummary is all that the shortcut needs of one line.
type lineSummary struct {
	// party and event are hashes of the text of those labels.
	party, event uint64
	keys, values model.FieldSet
	othersDigest uint64
	isAbridged   bool
	// fieldsStart and fieldsEnd locate its Fields.
	fieldsStart, fieldsEnd int32
	// payload spans the arguments and the members that give no field.
	payload payload
	// spans locates the fields that are in neither label.
	spans [model.Tenant]struct{ start, end int32 }
}

func (p *Parser) hasShortcut(plan *plan) bool {
	return plan != nil && plan.direct && p.Mapped == nil && p.depth == 0 && len(p.file.Descriptions)+len(p.file.Declared.IDs) == 0 &&
		!p.interner.IsFlooded()
}

func (p *Parser) summarise(l *lineSummary, text []byte, members []jsonscan.Member, plan *plan) {
	s := &p.shortcut
	if len(plan.others) > 0 {
		start := len(s.fields)
		for _, i := range plan.others {
			s.fields = p.appendField(s.fields, start, text, members[i], &l.isAbridged)
			l.othersDigest += p.matcher.MemberDigest(members[i].Key(text), members[i].Value(text))
			l.payload.add(members[i])
		}
		s.fields = closeObject(s.fields, start)
		l.fieldsStart, l.fieldsEnd = int32(start), int32(len(s.fields))
	}
	var values model.FieldSet
	for _, step := range plan.varying {
		m, field := &members[step.member], step.key.field
		// No empty value is longer than null.
		if int(m.End-m.Start) > len("null") || !jsonscan.IsEmpty(m.Value(text)) {
			values |= 1 << (field & 31)
			if field < model.Tenant {
				l.spans[field].start, l.spans[field].end = m.Start, m.End
			}
			if field == model.Arguments {
				l.payload.add(*m)
			}
		}
	}
	l.keys, l.values = plan.keys, values
	l.party = hashRuns(0, text, members, plan.party)
	context := uint64(plan.keys)<<32 | uint64(values)
	if !plan.marks.isEmpty() {
		context |= 1 << 31
	}
	l.event = hashRuns(context, text, members, plan.event)
}

// emitKnown emits a line's record, if its labels are known and nothing is wrong with it.
func (p *Parser) emitKnown(l *lineSummary, text []byte) bool {
	party, event := p.shortcut.parties.Get(l.party), p.shortcut.events.Get(l.event)
	if party.Ordinal == 0 || event.Ordinal == 0 {
		return false
	}
	if l.payload.end > 0 && event.Label.Role != model.Arrival && l.payload.mayBePrivate(text) {
		return false
	}
	d, r := &p.draft, &p.record
	d.Keys, d.Values, d.Problem, p.othersDigest = l.keys, l.values, "", l.othersDigest
	for set := l.values & (1<<model.Tenant - 1); set != 0; set &= set - 1 {
		field := bits.TrailingZeros32(uint32(set))
		d.Raw[field] = text[l.spans[field].start:l.spans[field].end]
	}
	irregular := p.readStamps(event.Label.Role)
	if d.Problem != "" || l.mayHoldSecret(irregular, text) {
		return false
	}
	record.SetParty(r, party)
	r.Event = event.Label
	r.Abridged = l.isAbridged
	p.setFields(p.shortcut.fields[l.fieldsStart:l.fieldsEnd])
	p.deliver(text, nil)
	p.tally.Read++
	return true
}

// takeShortcut does what recognise does, for an object that has a shortcut and no secret.
func (p *Parser) takeShortcut(o jsonscan.Scanned, plan *plan) bool {
	var l lineSummary
	p.summarise(&l, o.Text, o.Members, plan)
	if p.emitKnown(&l, o.Text) {
		return true
	}
	before := p.place.Nth
	p.wasPlainlyNative = false
	if !p.recognise(o, plan) {
		return false
	}
	// The line must have given one record and no remark, for a reason that its labels alone show.
	if p.place.Nth == before+1 && p.wasPlainlyNative {
		event := p.record.Event
		p.shortcut.parties.Put(l.party, record.Interned[*model.Party]{Label: p.record.Party, Ordinal: int(p.record.PartyOrdinal)})
		p.shortcut.events.Put(l.event, record.Interned[*model.Event]{Label: event, Ordinal: event.Label.Ordinal})
	}
	return true
}

// parseFamiliar parses a chunk's entries for as long as they have a shortcut, and
// returns how many that was. Known labels have been searched for secrets before, so
// only the rest of a line is. All lines are summarised before any is looked up, so
// that the waits on memory overlap.
func (p *Parser) parseFamiliar(c *frame.Chunk) int {
	s, members := &p.shortcut, &p.members[0]
	s.summaries, s.fields = s.summaries[:0], s.fields[:0]
lines:
	for i := range c.Entries {
		e := &c.Entries[i]
		text := c.Text(e)
		end, plan := p.layouts[0].match(text, members)
		if e.Kind != frame.Content || end != len(text) || !p.hasShortcut(plan) {
			break
		}
		for _, r := range plan.rest {
			first, last := (*members)[r.first], (*members)[r.last]
			if secret.MayBegin(text[:jsonscan.Room], int(first.KeyStart), int(last.End)) {
				break lines
			}
		}
		s.summaries = append(s.summaries, lineSummary{})
		p.summarise(&s.summaries[i], text, *members, plan)
	}
	for i := range s.summaries {
		s.prefetched += s.parties.Prefetch(s.summaries[i].party)
	}
	for i := range s.summaries {
		e := &c.Entries[i]
		p.begin(e)
		if !p.emitKnown(&s.summaries[i], c.Text(e)) {
			p.parseEntries(c, c.Entries[i:i+1])
		}
	}
	return len(s.summaries)
}
