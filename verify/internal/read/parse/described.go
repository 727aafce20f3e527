package parse

import (
	"math/bits"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

const (
	// answerFields are never inherited from a member, which may hold what the caller said.
	answerFields = 1<<model.Verdict | 1<<model.Allowed | 1<<model.Denied | 1<<model.Invoked |
		1<<model.Timestamp | 1<<model.ReceivedAt
	// tagFields are those that a harness may add to any product's entry.
	tagFields = 1<<model.Run | 1<<model.Scenario
	// callerFields tell a line about a call from one about a tool.
	callerFields = 1<<model.RequestID | 1<<model.Actor | 1<<model.Tenant
	// contextFields are those that a line of context inherits.
	contextFields = 1<<model.RequestID | 1<<model.Timestamp | 1<<model.ReceivedAt | 1<<model.Run | 1<<model.Session
)

// applyProducts reads an entry of a product that needs no configuration, among those that its keys suggest.
func (p *Parser) applyProducts(o jsonscan.Scanned, candidates uint64) bool {
	if candidates != 0 && p.findAttributes(o) >= 0 {
		return false // It is tried again once it is flat.
	}
	for ; candidates != 0; candidates &= candidates - 1 {
		if p.applyAll(o, source.Products()[bits.TrailingZeros64(candidates)].Descriptions()) {
			return true
		}
	}
	return false
}

// applyDescriptions reads an object of a file that the user has described. In the
// roles that the user describes, nothing else is recognised, unless only the role is given.
func (p *Parser) applyDescriptions(o jsonscan.Scanned, found marks) bool {
	descriptions := p.file.Descriptions
	p.entry.Labels = p.labels
	defer func() { p.entry.Labels = jsonscan.Scanned{} }()
	var described uint8
	for i, d := range descriptions {
		if d.Ignores {
			continue
		}
		described |= 1 << d.Producer.Role
		if found.products != 0 && d.IsBare && d.Producer.Role.IsLog() && p.selects(o, d) {
			isIgnored := func(earlier *source.Description) bool { return earlier.Ignores && p.selects(o, earlier) }
			if !slices.ContainsFunc(descriptions[:i], isIgnored) && p.applyProducts(o, found.products) {
				return true
			}
		}
	}
	switch {
	case p.applyAll(o, descriptions):
		return true
	case p.file.IsContext: // Its lines are never read as decisions.
	case described == 0 && p.applyProducts(o, found.products), p.emitNative(o, described):
		return true
	}
	return found.isWrapper && p.unwrap(o)
}

// applyLeftovers reads an object that nothing else has. One that merely lies under a key of
// another is left to that other.
func (p *Parser) applyLeftovers(o jsonscan.Scanned) bool {
	if len(p.file.Leftovers) == 0 || p.nesting == nested {
		return false
	}
	p.draft.Reset()
	p.collect(o, model.AllFields, "")
	return p.applyAll(o, p.file.Leftovers)
}

func (p *Parser) selects(o jsonscan.Scanned, d *source.Description) bool {
	p.entry.MoveTo(o)
	return d.Selects(&p.entry)
}

// applyAll tries descriptions in order, until one ignores the object. It reports whether any took it.
// If none did, p.draft is as it was.
func (p *Parser) applyAll(o jsonscan.Scanned, descriptions []*source.Description) (taken bool) {
	hasSecret, isSaved := p.hasSecret, false
	p.entry.MoveTo(o)
	for _, d := range descriptions {
		if d.Ignores {
			if !d.Selects(&p.entry) {
				continue
			}
			if !taken {
				p.dismiss(o.Text)
			}
			taken = true
			break
		}
		d.Visit(&p.entry, func() {
			if !isSaved {
				p.native, isSaved = p.draft, true
			}
			if p.apply(d) {
				taken, p.hasSecret = true, false // The object's secrets are noted under its first record.
			}
			p.draft = p.native
		})
	}
	p.hasSecret = hasSecret
	return taken
}

// apply emits the record that a description finds in p.entry, if there is one.
func (p *Parser) apply(d *source.Description) bool {
	draft, role, o := &p.draft, d.Producer.Role, p.entry.Object()
	if !d.InheritsAll {
		draft.Drop(model.AllFields &^ tagFields)
		draft.Problem = ""
		inherited, path := d.Inherited(&p.entry)
		if inherited != nil {
			p.collectFrom(inherited, model.AllFields&^answerFields, path+".")
		}
	}
	if role == model.Context {
		draft.Drop(model.AllFields &^ contextFields)
		draft.Set(model.SourceID, jsonscan.AppendString(nil, d.Producer.Name))
	}
	if role == model.Arrival {
		draft.Set(model.Invoked, yes)
	}
	d.Fill(&p.entry, draft, &p.from)
	if d.Producer.OneArrival && !d.Mapped.Has(model.Message) && messageOf(o) != nil {
		draft.Set(model.Message, messageOf(o))
	}
	if role == model.Context && !draft.Values.Has(model.RequestID) && p.Event != nil && p.time(role) != 0 {
		p.Event(p.place, p.time(role), d.Producer.Name, o.Text)
	}
	if !draft.Values.Has(model.RequestID) && (role == model.Context || !d.IsSelective() && !isRecord(draft, role)) {
		if role == model.Arrival && draft.Values.Has(model.Tool) && !record.IsRegistration(draft.Get(model.Message)) {
			p.toolLine = &record.Remark{Role: model.Mention, Tool: draft.Get(model.Tool), Time: p.time(role)}
		}
		return false
	}
	p.described = d
	p.emit(o, &d.Producer, 1<<role, d.CopyID(&p.entry))
	p.described = nil
	return true
}

// isRecord reports whether a draft without an ID has what marks a record of its role.
func isRecord(d *record.Draft, role model.Role) bool {
	has := d.Values.Has
	switch role {
	case model.Decision:
		return has(model.Verdict) || has(model.Allowed)
	case model.Receipt:
		return has(model.Invoked)
	}
	// A program that says it has registered a tool has not been called. A call that went around
	// the gateway still has a key for its ID or its caller, although that may be empty.
	isOfCall := !has(model.Message) || d.Keys&callerFields != 0
	return has(model.Arguments) || has(model.Tool) && isOfCall
}
