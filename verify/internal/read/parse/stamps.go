package parse

import (
	"math/bits"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// stamps are the fields that differ in every line, and yet nearly always have a fixed form: a UUID,
// a time in UTC, a SHA-256. A value in that form has no room for a credential, and is not searched.
const stamps model.FieldSet = 1<<model.RequestID | timeFields | 1<<model.ArgumentsHash

const timeFields model.FieldSet = 1<<model.Timestamp | 1<<model.ReceivedAt

// readStamps gives the record its ID, time and arguments, and returns the stamps that are not in their fixed form.
func (p *Parser) readStamps(role model.Role) (irregular model.FieldSet) {
	d, r := &p.draft, &p.record
	irregular = d.Values & stamps

	r.ID = insideQuotes(d.Get(model.RequestID))
	if record.IsUUID(r.ID) {
		irregular &^= 1 << model.RequestID
		r.Key = model.KeyOfFolded(r.ID)
	} else {
		r.ID = d.ID()
		r.Key = model.KeyOf(r.ID)
	}
	p.setOwnAliases()

	field := timeField(d, role)
	var isUTC bool
	r.Time, isUTC = p.clock.inSameHour(insideQuotes(d.Get(field)))
	if isUTC {
		irregular &^= 1 << field
	} else {
		r.Time = p.time(role)
	}

	p.setArguments(role)
	if record.HasClaim(r) && !d.Values.Has(model.OtherHashes) {
		irregular &^= 1 << model.ArgumentsHash
	}
	return irregular
}

// insideQuotes returns a JSON string as it is written, and nil for any other value.
func insideQuotes(raw []byte) []byte {
	if len(raw) < 2 || raw[0] != '"' {
		return nil
	}
	return raw[1 : len(raw)-1]
}

// mayHoldSecret searches some fields of a line that has matched a layout, and so has room after it.
func (l *lineSummary) mayHoldSecret(fields model.FieldSet, text []byte) bool {
	for ; fields != 0; fields &= fields - 1 {
		span := l.spans[bits.TrailingZeros32(uint32(fields))]
		if secret.MayBegin(text[:jsonscan.Room], int(span.start), int(span.end)) {
			return true
		}
	}
	return false
}
