package parse

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// emit makes a record in each role from p.draft.
func (p *Parser) emit(o jsonscan.Scanned, producer *model.Producer, roles uint8, copyID []byte) {
	f, r, text := &p.draft, &p.record, o.Text
	p.inheritLabels()
	p.findOthers(o, roles == 1<<model.Context)
	p.keepOthers(text, text, producer == source.Native && roles != 1<<model.Arrival)
	r.ID = f.ID()
	r.Key = model.KeyOf(r.ID)
	p.setAliases(o)
	record.SetParty(r, p.interner.Party(f))
	if f.Problem != "" {
		f.Doubt()
	}
	f.CheckNames()
	for role := range model.Context + 1 {
		if roles&(1<<role) == 0 {
			continue
		}
		if role == model.Arrival && producer == source.Native {
			f.Set(model.Invoked, yes)
		}
		r.Time, r.Event = p.time(role), p.interner.Event(f, role, producer)
		p.setArguments(role)
		p.deliver(text, copyID)
		if f.Problem == "" {
			f.Problem = r.Event.Problem
		}
	}
	if l := p.lesson; l != nil {
		l.draft, l.description, l.copyID, l.others = *f, p.described, copyID, slices.Clone(p.others)
		l.isSpoilt = l.isSpoilt || f.WasCompared
	}
	if f.Problem == "" {
		p.tally.Read++
		p.findRivals()
		if count := p.remarkRivals(text); p.lesson != nil {
			p.lesson.rivals, p.lesson.remarks = slices.Clone(p.rivals), count
		}
	} else {
		p.tally.Unreadable++
		p.remark(model.Unreadable, f.Problem, model.Yes, text)
	}
	p.noteSecrets(text)
	if roles&(1<<model.Decision|1<<model.Receipt) != 0 {
		p.remarkPrivate(o)
	}
}

// setArguments gives the record what it keeps of the draft's arguments and their hash.
func (p *Parser) setArguments(role model.Role) {
	d, r := &p.draft, &p.record
	hash, inClear := d.Get(model.ArgumentsHash), d.Get(model.Arguments)
	if role == model.Arrival && inClear != nil || p.file.Declared.HasOpaqueHashes {
		hash = nil // What arrived outranks a hash that came along with it.
	}
	r.Arguments = p.matcher.AppendArguments(r.Arguments[:0], hash, d.Get(model.OtherHashes), inClear)
	r.ClearArguments, r.IsHashOnly = nil, record.IsHashOnly(r.Arguments)
	r.ClaimedHash = hash
}

// deliver emits p.record, which has its ID, time, labels, arguments and fields.
func (p *Parser) deliver(text, copyID []byte) {
	r := &p.record
	p.place.Nth++
	r.Place, r.Digest = p.place, p.digest(text, r.Event.Role, copyID)
	r.IsShipped = p.depth > 0 && p.nesting == alone
	if len(r.ID) == 0 {
		r.Key = record.StableDigest(text)
	}
	if p.KeepFields {
		p.keepArguments(p.draft.Get(model.Arguments))
	}
	p.count(r)
	p.Emit(r, text)
}

var yes = []byte("true")

// timeField returns the field that gives a record its time.
func timeField(d *record.Draft, role model.Role) model.Field {
	if d.Values.Has(model.ReceivedAt) && (role == model.Arrival || !d.Values.Has(model.Timestamp)) {
		return model.ReceivedAt
	}
	return model.Timestamp
}

func (p *Parser) time(role model.Role) int64 {
	f := &p.draft
	if timeField(f, role) == model.ReceivedAt {
		f.Set(model.Timestamp, f.Raw[model.ReceivedAt])
	}
	if !f.Values.Has(model.Timestamp) {
		return 0
	}
	text := jsonscan.Text(f.Raw[model.Timestamp])
	ns, ok := p.clock.parse(jsonscan.Trim(text))
	if !ok {
		f.Problem = fmt.Sprintf("its time, %q, is in no format that can be read for certain; use RFC 3339", text)
	}
	return ns
}

// digest returns the Digest of the record that is being made.
func (p *Parser) digest(text []byte, role model.Role, copyID []byte) uint64 {
	event := p.record.Event
	switch {
	case copyID != nil:
		return maphash.Bytes(seed, copyID)
	case role != model.Arrival && event.Producer == source.Native:
		return p.nativeDigest()
	case role != model.Arrival:
		return maphash.Bytes(seed, text)
	case p.copyID != nil:
		return maphash.Bytes(seed, p.copyID) ^ maphash.Bytes(seed, text)
	}
	return 0
}

// nativeDigest stands for what a decision or a receipt does not hold of its entry. It is 1 if it holds all.
func (p *Parser) nativeDigest() uint64 {
	digest := 1 + p.othersDigest
	receivedAt := p.draft.Get(model.ReceivedAt)
	if receivedAt != nil {
		digest += p.matcher.MemberDigest(nil, receivedAt)
	}
	return digest
}

func (p *Parser) count(r *model.Record) {
	t := &p.tally
	if len(r.Aliases) > 0 {
		t.Aliased++
	}
	if len(r.Aliases) == 8 && r.Event.Role == model.Decision && r.Event.Values.Has(model.DecisionID) {
		t.OwnAliased++
	}
	p.accounted++
	t.AddTime(r.Time)
	t.HasHashes = t.HasHashes || r.IsHashOnly
	if r.Event.Role == model.Context {
		t.Context++
		return
	}
	t.Records[r.Event.Role]++
	if r.IsChatter() {
		t.Chatter++
	}
	if len(r.ID) > 0 {
		t.Named[r.Event.Role]++
		p.countNamer(r)
	}
	if r.Key == r.Trace {
		t.TracesAsID++
	}
	if !slices.Contains(t.Producers, r.Event.Producer) {
		t.Producers = append(t.Producers, r.Event.Producer)
	}
	if r.Event.Role == model.Decision {
		t.Required |= r.Event.Producer.Required
		t.Keys |= r.Event.Keys
		t.Values |= r.Event.Given()
	}
	if p.Mapped != nil {
		p.tellMapping(r.Event)
	}
}

// countNamer notes who gave a record its ID. A denied call may rightly be in no other log, so its ID
// shows nothing, unless the engine made that ID up itself.
func (p *Parser) countNamer(r *model.Record) {
	namer := record.Namer{Producer: r.Event.Producer, Role: r.Event.Role}
	isEnginesOwn := r.Event.Values.Has(model.DecisionID) && (len(r.Aliases) == 0 || r.Key == r.Trace)
	if (!r.IsDenial() || isEnginesOwn) && !slices.Contains(p.tally.Namers, namer) {
		p.tally.Namers = append(p.tally.Namers, namer)
	}
}

// tellMapping says where each field came from, except for those that were implied.
func (p *Parser) tellMapping(e *model.Event) {
	given := e.Values
	if e.Role == model.Arrival {
		given &^= 1 << model.Invoked
		if given.Has(model.ReceivedAt) {
			given &^= 1 << model.Timestamp
		}
	}
	for field := range model.FieldCount {
		if given.Has(field) {
			p.Mapped(e.Role, field, p.from[field])
		}
	}
}
