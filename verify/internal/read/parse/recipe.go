package parse

import (
	"bytes"
	"hash/maphash"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// A recipe says how to make the record of a line, given the line's holes.
type recipe struct {
	// event is the record's, except for a tool that lies in a free hole.
	event *model.Event
	// description is nil unless it gives a meaning to some values of the open fields.
	description *source.Description
	open        model.FieldSet
	// varying has the fields that are in no label, party those of the party, and tool at most one.
	varying, party, tool []value
	aliases, copyID      []value
	rivals               []plannedRival
	// partyRuns has the holes of the party, and partyKey stands for the rest of it.
	partyRuns []run
	partyKey  uint64
	// others has the members that give no field.
	others []member
	// payload has the free holes that are no label.
	payload []payload
	// fields are those of the line from which the recipe was made.
	fields record.Interned[[]byte]
}

// A value is a stretch of a line, or a constant.
type value struct {
	field      model.Field
	start, end jsonscan.Place
	constant   []byte
}

// A plannedRival locates a rival.
type plannedRival struct {
	kept, other value
	doubt       string
}

// A member locates a key and its value.
type member struct {
	key     jsonscan.Place
	keySize int32
	value   value
}

// A payload is a hole that must be searched for secrets and private data, unless it is a stamp.
type payload struct {
	hole int
	// keySize is the distance back to the hole's key.
	keySize int32
	// fields are those that it gives.
	fields model.FieldSet
	// least is the shortest value that could be private data under that key.
	least int32
}

// A plannedLine is an object that has matched a plan.
type plannedLine struct {
	text  []byte
	holes []jsonscan.Span
	plan  *plan
	*recipe
	// key is that of the recipe, and partyHash that of the party.
	key, partyHash uint64
	// isSearched says that the text is known to hold no secret.
	isSearched bool
}

func (l *plannedLine) read(v *value) []byte {
	if v.constant != nil {
		return v.constant
	}
	return l.text[v.start.In(l.holes):v.end.In(l.holes)]
}

func (l *plannedLine) fill(d *record.Draft, values []value) {
	for i := range values {
		d.Raw[values[i].field] = l.read(&values[i])
	}
}

// follow emits a line's record by its recipe, unless something in the line needs the plain path.
func (p *Parser) follow(l *plannedLine) bool {
	d, r, role := &p.draft, &p.record, l.event.Role
	d.Keys, d.Values, d.Problem = l.event.Keys, l.event.Values, ""
	l.fill(d, l.varying)
	if l.description != nil {
		l.fill(d, l.party)
		l.fill(d, l.tool)
		if l.description.Rewords(d, l.open) {
			return false
		}
	}
	if !p.findParty(l) || !p.findEvent(l) {
		return false
	}
	if stamps := p.readStamps(role); d.Problem != "" || l.needsCare(stamps) {
		return false
	}
	for i := range l.aliases {
		p.addAlias(l.read(&l.aliases[i]))
	}
	p.others = p.others[:0]
	for i := range l.others {
		m := &l.others[i]
		at := m.key.In(l.holes)
		p.others = append(p.others, jsonscan.Member{
			KeyStart: at, KeyEnd: at + m.keySize, Start: m.value.start.In(l.holes), End: m.value.end.In(l.holes),
		})
	}
	p.keepOthers(l.text, l.plan.Sample, l.event.Producer == source.Native && role != model.Arrival)
	if len(r.Fields) > 0 && bytes.Equal(r.Fields, l.fields.Label) {
		r.FieldsOrdinal = int32(l.fields.Ordinal)
	}
	var copyID []byte
	if len(l.copyID) > 0 {
		copyID = l.read(&l.copyID[0])
	}
	p.deliver(l.text, copyID)
	p.tally.Read++
	if len(l.rivals) > 0 {
		p.rivals = p.rivals[:0]
		for _, v := range l.rivals {
			p.rivals = append(p.rivals, rival{v.kept.field, l.read(&v.kept), l.read(&v.other), v.doubt})
		}
		p.remarkRivals(l.text)
	}
	return true
}

// perLine has the fields whose values a recipe leaves open.
const perLine = model.AllFields&^model.EventFields | 1<<model.Tool

// readStamps gives the record its ID, time and arguments. It returns the fields that have a fixed form: a UUID,
// a time in UTC, or a SHA-256. Such a stamp has no room for a credential, and is not searched.
func (p *Parser) readStamps(role model.Role) (stamps model.FieldSet) {
	d, r := &p.draft, &p.record
	r.ID = insideQuotes(d.Get(model.RequestID))
	if record.IsUUID(r.ID) && (r.ID[0] != '0' || !record.IsPlaceholder(r.ID)) {
		stamps |= 1 << model.RequestID
		r.Key = model.KeyOfFolded(r.ID)
	} else {
		r.ID = d.ID()
		r.Key = model.KeyOf(r.ID)
	}
	p.setOwnAliases()
	if record.IsUUID(insideQuotes(d.Get(model.DecisionID))) {
		stamps |= 1 << model.DecisionID
	}
	field := timeField(d, role)
	var isUTC bool
	r.Time, isUTC = p.clock.inSameHour(insideQuotes(d.Get(field)))
	if isUTC {
		stamps |= 1 << field
	} else {
		r.Time = p.time(role)
	}
	p.setArguments(role)
	if record.HasClaim(r) && !d.Values.Has(model.OtherHashes) {
		stamps |= 1 << model.ArgumentsHash
	}
	return stamps
}

// insideQuotes returns a JSON string as it is written, and nil for any other value.
func insideQuotes(raw []byte) []byte {
	if len(raw) < 2 || raw[0] != '"' {
		return nil
	}
	return raw[1 : len(raw)-1]
}

// needsCare is false only if the plain path would find no secret and no private data outside the labels.
func (l *plannedLine) needsCare(stamps model.FieldSet) bool {
	if l.plan.hasAnchor && !l.isSearched && len(secret.Find(l.text)) > 0 {
		return true
	}
	for i := range l.payload {
		p := &l.payload[i]
		if p.fields&stamps != 0 {
			continue
		}
		hole := l.holes[p.hole]
		if l.mayHoldSecret(hole) {
			return true
		}
		mayBePrivate := l.event.Role != model.Arrival &&
			(p.least == 0 || hole.End-hole.Start >= p.least && secret.MayBePrivate(hole.Of(l.text)))
		if mayBePrivate && len(secret.FindPrivate(l.text[hole.Start-p.keySize:hole.End])) > 0 {
			return true
		}
	}
	return false
}

// mayHoldSecret reads a little beyond the line, where a chunk has room to spare.
func (l *plannedLine) mayHoldSecret(s jsonscan.Span) bool {
	isNumber := l.text[s.Start]-'0' <= 9
	return !l.isSearched && !isNumber && secret.MayBegin(l.text[:cap(l.text)], int(s.Start), int(s.End))
}

// isHarmless searches the values of a label that is new.
func (l *plannedLine) isHarmless(values []value) bool {
	for i := range values {
		v := &values[i]
		s := jsonscan.Span{Start: v.start.In(l.holes), End: v.end.In(l.holes)}
		if v.constant == nil && (l.mayHoldSecret(s) || secret.MayBePrivate(s.Of(l.text))) {
			return false
		}
	}
	return true
}

func (p *Parser) findParty(l *plannedLine) bool {
	party := p.planner.parties.Get(l.partyHash)
	if party.Ordinal == 0 {
		if !l.isHarmless(l.party) {
			return false
		}
		l.fill(&p.draft, l.party)
		party = p.interner.Party(&p.draft)
		p.planner.parties.Put(l.partyHash, party)
	}
	record.SetParty(&p.record, party)
	return true
}

func (p *Parser) findEvent(l *plannedLine) bool {
	p.record.Event = l.event
	if len(l.tool) == 0 {
		return true
	}
	tool := l.read(&l.tool[0])
	hash := l.key + maphash.Bytes(seed, tool)
	var event record.Interned[*model.Event]
	if !p.interner.AreEventsNew() {
		event = p.planner.events.Get(hash)
	}
	if event.Ordinal == 0 {
		if !l.isHarmless(l.tool) || len(tool) > record.MaxValue {
			return false
		}
		event.Label = p.interner.WithTool(l.event, tool)
		event.Ordinal = event.Label.Label.Ordinal
		p.planner.events.Put(hash, event)
	}
	p.record.Event = event.Label
	return true
}
