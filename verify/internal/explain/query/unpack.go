package query

import "github.com/govverify/govverify/verify/finding"

// An unpacker reads packed rows that follow each other, or one stretch of labels.
type unpacker struct {
	// text is a copy of what was packed, so that all the texts cost one allocation.
	text string
	at   int
}

// row is the reverse of pack. It takes the JSON from packed, and reuses the memory of the row's lists.
func (u *unpacker) row(r *finding.Row, packed []byte, packers []*packer, brief bool) {
	const orderSize = 4
	u.at += orderSize
	p := packers[u.number()]
	r.Ran = u.number() == 1
	r.ID = u.next()
	party := u.stretch(p)
	party.texts(&r.Session, &r.Tenant, &r.Actor)
	event := u.stretch(p)
	event.texts(&r.Run, &r.Scenario, &r.Agent, &r.Tier, &r.Server, &r.Tool, &r.Decision, &r.Reason, &r.Policy, &r.Status)
	r.Link = event.next()
	r.Chain = event.list(r.Chain[:0])
	r.Scopes = event.list(r.Scopes[:0])
	r.Findings = event.list(r.Findings[:0])
	r.Defects = event.list(r.Defects[:0])
	if !brief {
		r.Arguments = u.json(packed)
		r.Fields = u.json(packed)
		r.Context = u.json(packed)
	}
}

// number is binary.Uvarint, for a string.
func (u *unpacker) number() (n int) {
	for shift := 0; ; shift += 7 {
		b := u.text[u.at]
		u.at++
		n |= int(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
}

func (u *unpacker) next() string {
	length := u.number()
	u.at += length
	return u.text[u.at-length : u.at]
}

func (u *unpacker) stretch(p *packer) unpacker {
	number := u.number()
	if number == 0 {
		return unpacker{text: u.next()}
	}
	return unpacker{text: p.stretches[number-1]}
}

func (u *unpacker) texts(targets ...*string) {
	for _, target := range targets {
		*target = u.next()
	}
}

func (u *unpacker) list(items []string) []string {
	for range u.number() {
		items = append(items, u.next())
	}
	return items
}

func (u *unpacker) json(packed []byte) []byte {
	length := len(u.next())
	return packed[u.at-length : u.at : u.at]
}
