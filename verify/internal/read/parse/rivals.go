package parse

import (
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// A record is read by the most trusted of its keys. Where another of them tells a different story, the record
// stands, so that no violation is lost, and a remark tells of the other reading.

const (
	// identityFields say whose call a record is of, and which.
	identityFields model.FieldSet = 1<<model.RequestID | 1<<model.Tool | 1<<model.Actor | 1<<model.Tenant
	// outcomeFields say what became of the call.
	outcomeFields model.FieldSet = 1<<model.Verdict | 1<<model.Allowed | 1<<model.Invoked | 1<<model.Status
)

// An offer is a key that has a value for a field.
type offer struct {
	field      model.Field
	path       string
	key, value []byte
}

// A rival is a value that a record was not read by, beside the one that it was read by.
type rival struct {
	field       model.Field
	kept, other []byte
	// doubt is what a remark says if the two disagree.
	doubt string
}

// findRivals lists those of p.record. A description settles the fields that it maps, and a product all of them.
func (p *Parser) findRivals() {
	p.rivals = p.rivals[:0]
	open := identityFields | outcomeFields
	if d := p.described; d != nil && d.InheritsAll && slices.Contains(p.file.Descriptions, d) {
		open &^= d.Mapped | d.Worded
	} else if !p.record.Event.Producer.IsNative || d != nil {
		return
	}
	for _, other := range p.offers {
		field := other.field
		if field == model.Status {
			field = p.outcomeField()
		}
		kept := p.draft.Get(field)
		isKept := func(o offer) bool { return kept != nil && &o.value[0] == &kept[0] }
		if !open.Has(field) || !open.Has(other.field) || isKept(other) || !p.isRival(other) {
			continue
		}
		if at := slices.IndexFunc(p.offers, isKept); at >= 0 {
			const doubt = `its keys "%s%s" and "%s%s" disagree; say under sources, fields which of them gives %s`
			first := p.offers[at]
			p.rivals = append(p.rivals, rival{field, kept, other.value, fmt.Sprintf(doubt, first.path, first.key, other.path, other.key, field)})
		}
	}
}

// outcomeField returns the field that gave p.record its effect.
func (p *Parser) outcomeField() model.Field {
	for _, field := range [...]model.Field{model.Invoked, model.Verdict, model.Allowed} {
		if p.draft.Values.Has(field) {
			return field
		}
	}
	return model.Status
}

// isRival reports whether an offer may be at odds with the record. A status is settled here, once for each recipe.
func (p *Parser) isRival(o offer) bool {
	if o.field != model.Status {
		// A correlation ID is meant to be shared, as by a denied call and its allowed retry. A subject may be a message's.
		key := record.Fold(string(o.key))
		return identityFields.Has(o.field) && key != "correlationid" && key != "subject"
	}
	p.entry.Trace.Inspect(o.value)
	return record.Belies(o.value, &p.record)
}

// remarkRivals follows a record with the other readings of its entry, and returns their number.
func (p *Parser) remarkRivals(text []byte) (count int) {
	r := &p.record
	for _, v := range p.rivals {
		remark := record.Remark{Role: model.Mention, ID: r.ID, Run: r.Event.Run, Message: v.doubt}
		switch {
		case v.field == model.RequestID:
			// A second ID is harmless unless it is that of another call, which the join shows.
			remark.ID = record.KeptID(idText(v.other))
			if !r.IsDenial() && !r.IsExecution() || len(remark.ID) == 0 || isOwnID(r, remark.ID) {
				continue
			}
			remark.Denies = r.IsDenial()
		case outcomeFields.Has(v.field):
			// A witness settles whether a denied call ran, and a denial matters only if the call did.
			remark.Denies = r.IsAllow()
		case record.MayBeOne(v.field, v.kept, v.other):
			continue
		default:
			remark.Role, remark.Reason = model.Unreadable, v.doubt
		}
		p.place.Nth++
		p.Emit(p.remarker.Remark(remark, p.place), text)
		count++
	}
	return count
}

// noteOffer remembers a key that may turn out to have a rival, or to be one.
func (p *Parser) noteOffer(o offer) {
	if (identityFields | outcomeFields).Has(o.field) && !jsonscan.IsEmpty(o.value) {
		p.offers = append(p.offers, o)
	}
}
