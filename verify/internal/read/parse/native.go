package parse

import (
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

const (
	envelopeKey = "execution"
	// An envelope gives identity only.
	envelopeFields = model.PartyFields | 1<<model.RequestID | 1<<model.Run | 1<<model.Scenario | 1<<model.Agent |
		1<<model.Tier | 1<<model.Chain | 1<<model.Delegation | 1<<model.Scopes | 1<<model.Policy |
		1<<model.PolicyHash
)

// collect gathers the wanted fields that an object has under native names, and returns its marks.
func (p *Parser) collect(o jsonscan.Scanned, wanted model.FieldSet, path string) (found marks) {
	for _, m := range o.Members {
		s := p.keys.meaning(m.Key(o.Text))
		found.add(s.marks)
		if s.rank == 0 || !wanted.Has(s.field) {
			continue
		}
		p.noteOffer(offer{s.field, path, m.Key(o.Text), m.Value(o.Text)})
		if p.draft.Offer(s.field, s.rank, m.Value(o.Text)) && p.Mapped != nil {
			p.from[s.field] = path + string(m.Key(o.Text))
		}
	}
	return found
}

func (p *Parser) collectFrom(raw []byte, wanted model.FieldSet, path string) {
	p.entry.Trace.Enter(raw)
	raw = jsonscan.Embedded(raw)
	if len(raw) > 0 && raw[0] == '{' {
		members := &p.members[maxWrapping]
		*members = (*members)[:0]
		jsonscan.Object(raw, 0, members)
		p.collect(jsonscan.Scanned{Text: raw, Members: *members}, wanted, path)
	}
}

// recognise reads an object as a record or a wrapper, and reports whether it is either, or is known to be neither.
func (p *Parser) recognise(o jsonscan.Scanned) bool {
	p.draft.Reset()
	p.offers = p.offers[:0]
	found := p.collect(o, model.AllFields, "")
	for i := 0; found.hasEnvelope && i < len(o.Members); i++ {
		if string(o.Members[i].Key(o.Text)) == envelopeKey {
			p.collectFrom(o.Members[i].Value(o.Text), envelopeFields, envelopeKey+".")
		}
	}
	p.inheritLabels()
	if found.isOwn {
		p.spoil()
	}
	if found.isOwn && p.readOwn(o) {
		return true
	}
	if p.isPlainlyNative() {
		found.products = 0
	}
	if len(p.file.Descriptions) > 0 {
		return p.applyDescriptions(o, found)
	}
	return p.applyProducts(o, found.products) || p.emitNative(o, 0) || found.isWrapper && p.unwrap(o)
}

// emitNative emits what the fields make of an object, except in the given roles.
func (p *Parser) emitNative(o jsonscan.Scanned, except uint8) (emitted bool) {
	roles := p.statedRoles()
	if roles == 0 {
		roles = p.impliedRoles(o)
	}
	roles &^= except
	if roles == 0 {
		return false
	}
	p.emit(o, source.Native, roles, nil)
	return true
}

// statedRoles returns the roles of a draft that has a field which only one role has.
func (p *Parser) statedRoles() uint8 {
	has := p.draft.Values.Has
	reasoned := has(model.Reason) || has(model.Policy)
	switch {
	case !has(model.RequestID) && (!has(model.Tool) || p.nesting == inText):
		return 0
	case has(model.Invoked) && has(model.Verdict) && reasoned:
		return 1<<model.Decision | 1<<model.Receipt
	case has(model.Invoked):
		return 1 << model.Receipt
	case has(model.ReceivedAt) && has(model.Arguments) && !has(model.Timestamp) && !reasoned:
		// It is an arrival, whatever else the tool was told.
		return 1 << model.Arrival
	case has(model.Verdict), has(model.Allowed) && has(model.RequestID):
		return 1 << model.Decision
	case has(model.ReceivedAt):
		return 1 << model.Arrival
	}
	return 0
}

// impliedRoles returns the role that the other fields suggest, if the object is a record on its own terms.
func (p *Parser) impliedRoles(o jsonscan.Scanned) uint8 {
	has := p.draft.Values.Has
	p.entry.Trace.Inspect(p.draft.Get(model.Status))
	switch {
	case !has(model.RequestID) || !has(model.Tool):
		return 0
	case p.nesting == inText, p.nesting != alone && !has(model.Timestamp):
		return 0
	case has(model.Policy) || has(model.ArgumentsHash) && has(model.Reason):
		return 1 << model.Decision
	case has(model.Arguments):
		if messageOf(o) != nil {
			p.draft.Set(model.Message, chatter)
		}
		return 1 << model.Arrival
	case !has(model.Status) || messageOf(o) != nil:
		// A line with a message is a program's chatter, whose status may be that of anything.
	case record.IsReceiptStatus(p.draft.Get(model.Status)), p.draft.HasNative(model.Actor):
		return 1 << model.Receipt
	}
	return 0
}

// chatter stands for any message of a native arrival, so that its words make no new label.
var chatter = []byte(`"chatter"`)

// messageOf returns what a line of a program's own log says in words, or nil.
func messageOf(o jsonscan.Scanned) []byte {
	for _, key := range []string{"msg", "message"} {
		raw := o.Get(key)
		if len(raw) > 0 && raw[0] == '"' {
			return raw
		}
	}
	return nil
}

// isPlainlyNative reports whether the draft has the fields of a native record. They outrank a product's marker.
func (p *Parser) isPlainlyNative() bool {
	d := &p.draft
	isDecision := d.Values.Has(model.Verdict) && (d.HasNative(model.Tool) || d.HasNative(model.Policy))
	isArrival := d.Values.Has(model.ReceivedAt) && (d.Values.Has(model.Tool) || d.Values.Has(model.Arguments))
	return d.Values.Has(model.RequestID) && (isDecision || isArrival || d.Values.Has(model.Invoked))
}
