package record

import (
	"hash/maphash"

	"github.com/govverify/govverify/verify/internal/jsonscan"
)

// A shortcut remembers which labels the text of a native line led to. Most of a
// line repeats earlier ones, so its party and call can be found by hashing those
// stretches where they lie, without taking the fields apart.
type shortcut struct {
	parties cache[*Party]
	calls   cache[*Call]
}

// A run is some neighbouring members.
type run struct{ first, last int }

func extend(runs []run, member int) []run {
	if last := len(runs) - 1; last >= 0 && runs[last].last == member-1 {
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

// takeShortcut does what recognise does, for an object with a direct plan and no marks.
func (p *Parser) takeShortcut(o *object) bool {
	f, r, plan := &p.fields, &p.record, o.plan
	f.keys, f.values, f.problem = plan.keys, 0, ""
	text, members := o.text, o.members
	var values FieldSet
	for _, s := range plan.varying {
		// No empty value is longer than null.
		if m := &members[s.member]; int(m.End-m.Start) > len("null") || !isEmpty(m.Value(text)) {
			if values |= 1 << (s.field & 31); s.field < Tenant {
				f.raw[s.field] = m.Value(text)
			}
		}
	}
	f.values = values
	partyHash := hashRuns(0, text, members, plan.party)
	callHash := hashRuns(uint64(f.keys)<<32|uint64(values), text, members, plan.call)
	party, call := p.shortcut.parties.find(partyHash), p.shortcut.calls.find(callHash)
	if party.ordinal > 0 && call.ordinal > 0 {
		if r.ID = requestID(f); f.problem == "" {
			if r.Time = p.time(call.label.Role); f.problem == "" {
				r.Party, r.partyOrdinal, r.Call = party.label, party.ordinal, call.label
				p.deliver(o.text, nil)
				p.tally.Read++
				return true
			}
		}
	}
	before := p.place.Nth
	if !p.recognise(o) {
		return false
	}
	if p.place.Nth == before+1 { // one record, and no remark
		p.shortcut.parties.fill(party, cacheSlot[*Party]{partyHash, r.partyOrdinal, r.Party})
		p.shortcut.calls.fill(call, cacheSlot[*Call]{callHash, r.Ordinal(), r.Call})
	}
	return true
}
