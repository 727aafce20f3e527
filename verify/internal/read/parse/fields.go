package parse

import (
	"bytes"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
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

// findOthers lists the members of an object that gave no native field, or all of them.
func (p *Parser) findOthers(o jsonscan.Scanned, all bool) {
	p.others = p.others[:0]
	for _, m := range o.Members {
		isNoise := !p.KeepFields && p.described != nil && slices.Contains(p.described.Noise, string(m.Key(o.Text)))
		if all || !isNoise && !p.draft.Holds(m.Value(o.Text)) {
			p.others = append(p.others, m)
		}
	}
}

// keepOthers gives p.record those members, and the labels of its row. The sample is an object with the same keys.
func (p *Parser) keepOthers(text, sample []byte, needsDigest bool) {
	r := &p.record
	r.FieldsOrdinal, r.Abridged = 0, false
	p.fields, p.othersDigest = p.fields[:0], 0
	for _, m := range p.others {
		if p.KeepFields || !p.isOtherID(m.Value(text)) {
			p.fields = p.appendField(p.fields, text, m)
		}
		if needsDigest {
			p.othersDigest += p.matcher.MemberDigest(m.Key(text), m.Value(text))
		}
	}
	for _, m := range p.labels.Members {
		key := p.labels.Text[m.KeyStart-1 : m.KeyEnd+1]
		if !bytes.Contains(sample, key) || jsonscan.Scan(sample).Get(string(m.Key(p.labels.Text))) == nil {
			p.fields = p.appendField(p.fields, p.labels.Text, m)
		}
	}
	p.fields = closeObject(p.fields)
	r.Fields = p.fields
	if p.KeepFields {
		r.Fields = jsonscan.Standard(p.fields)
	}
}

// isOtherID reports whether a value is the ID of the decision or of the trace, which no other call shares.
func (p *Parser) isOtherID(value []byte) bool {
	return bytes.Equal(value, p.draft.Get(model.DecisionID)) || bytes.Equal(value, p.draft.Get(model.TraceID))
}

// appendField adds a member to an object. If all fields are asked for and there is no room, the record is abridged.
func (p *Parser) appendField(out, text []byte, m jsonscan.Member) []byte {
	switch {
	case !p.KeepFields:
		return appendShort(out, text, m)
	case len(out)+int(m.End-m.KeyStart) < record.MaxFields:
		return appendMember(out, text, m)
	}
	p.record.Abridged = true
	return out
}

func (p *Parser) keepArguments(inClear []byte) {
	if len(inClear) > record.MaxFields {
		p.record.Abridged = true
		return
	}
	p.record.ClearArguments = jsonscan.Standard(jsonscan.Embedded(inClear))
}

// appendShort adds a member to an object, if it is short and there is room.
func appendShort(out, text []byte, m jsonscan.Member) []byte {
	value := m.Value(text)
	longest, room := maxShortValue, maxShortFields-len(out)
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

// closeObject finishes an object. One without members stays empty.
func closeObject(out []byte) []byte {
	if len(out) == 0 {
		return out
	}
	out[0] = '{'
	return append(out, '}')
}
