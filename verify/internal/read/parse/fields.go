package parse

import (
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// Unless all fields are asked for, a record keeps scalars up to maxShortValue and objects up to maxShortObject, as far
// as they fit in maxShortFields. An object must leave the room of scalarReserve free.
const (
	maxShortValue  = 64
	maxShortObject = 160
	maxShortFields = 384
	scalarReserve  = 128
)

// keepFields gives p.record the members of an object that gave no native field, or all of them.
func (p *Parser) keepFields(o jsonscan.Scanned, all bool) {
	r := &p.record
	r.Fields, r.Abridged = nil, false
	if p.isWhole && !all && len(p.labels.Members) == 0 {
		return
	}
	p.fields = p.fields[:0]
	for _, m := range o.Members {
		if all || !p.draft.Holds(m.Value(o.Text)) {
			p.fields = p.appendField(p.fields, 0, o.Text, m, &r.Abridged)
		}
	}
	for _, m := range p.labels.Members {
		if o.Get(string(m.Key(p.labels.Text))) == nil {
			p.fields = p.appendField(p.fields, 0, p.labels.Text, m, &r.Abridged)
		}
	}
	p.fields = closeObject(p.fields, 0)
	p.setFields(p.fields)
}

// digestOthers adds up the members of an object that gave no native field.
func (p *Parser) digestOthers(o jsonscan.Scanned) {
	p.othersDigest = 0
	if p.isWhole {
		return
	}
	for _, m := range o.Members {
		if !p.draft.Holds(m.Value(o.Text)) {
			p.othersDigest += p.matcher.MemberDigest(m.Key(o.Text), m.Value(o.Text))
		}
	}
}

func (p *Parser) setFields(object []byte) {
	if p.KeepFields {
		object = jsonscan.Standard(object)
	}
	p.record.Fields = object
}

// appendField adds a member to the object that begins at out[start]. If all fields are asked
// for and there is no room, it sets abridged.
func (p *Parser) appendField(out []byte, start int, text []byte, m jsonscan.Member, abridged *bool) []byte {
	switch {
	case !p.KeepFields:
		return appendShort(out, start, text, m)
	case len(out)-start+int(m.End-m.KeyStart) < record.MaxFields:
		return appendMember(out, text, m)
	}
	*abridged = true
	return out
}

func (p *Parser) keepArguments(inClear []byte) {
	if len(inClear) > record.MaxFields {
		p.record.Abridged = true
		return
	}
	p.record.ClearArguments = jsonscan.Standard(jsonscan.Embedded(inClear))
}

// appendShort adds a member to the object that begins at out[start], if it is short and there is room.
func appendShort(out []byte, start int, text []byte, m jsonscan.Member) []byte {
	value := m.Value(text)
	longest, room := maxShortValue, maxShortFields-(len(out)-start)
	if value[0] == '{' {
		longest, room = maxShortObject, room-scalarReserve
	}
	isShort := len(value) <= longest && value[0] != '[' && !jsonscan.IsEmpty(value)
	isInfinity := value[len(value)-1] == 'y'
	if !isShort || isInfinity || int(m.End-m.KeyStart) > room {
		return out
	}
	return appendMember(out, text, m)
}

// appendMember writes a comma, which closeObject turns into a brace for the first member.
func appendMember(out, text []byte, m jsonscan.Member) []byte {
	out = append(append(out, ','), text[m.KeyStart-1:m.KeyEnd+1]...)
	return append(append(out, ':'), m.Value(text)...)
}

// closeObject finishes the object that begins at out[start]. One without members stays empty.
func closeObject(out []byte, start int) []byte {
	if len(out) == start {
		return out
	}
	out[start] = '{'
	return append(out, '}')
}
