package record

import (
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// An Interner turns drafts into labels for one parser, and spares it the lock of
// the shared table. It is not safe for concurrent use.
type Interner struct {
	labels  *Labels
	parties Cache[*model.Party]
	events  Cache[*model.Event]
	key     []byte
	// buffer holds the latest labels that were built unsought.
	buffer model.Buffer
	remark model.Record
	// partyMisses and eventMisses count the labels in a row that found no room in the table.
	partyMisses, eventMisses misses
}

// misses spares the search for labels where every one is new, as when each call has its own actor.
type misses int

const (
	// manyMisses in a row suggest that the next label is new too.
	manyMisses = 256
	// retryEvery is how often one is still looked for, in case the log changes.
	retryEvery = 32
)

// skipsSearch reports whether the next label should be built unsought, and counts it if so.
func (m *misses) skipsSearch() bool {
	if *m < manyMisses || *m%retryEvery == 0 {
		return false
	}
	*m++
	return true
}

func (m *misses) note(ordinal int) {
	*m++
	if ordinal > 0 {
		*m = 0
	}
}

// NewInterner returns an interner that adds to l.
func (l *Labels) NewInterner() *Interner { return &Interner{labels: l} }

// AreEventsNew reports whether so many events in a row were new that a search for the next is likely in vain.
func (in *Interner) AreEventsNew() bool { return in.eventMisses >= manyMisses }

// RememberSecret has a credential masked wherever else it stands.
func (in *Interner) RememberSecret(credential []byte) { in.labels.Secrets.Add(credential) }

// Party returns the party that a draft names.
func (in *Interner) Party(d *Draft) Interned[*model.Party] {
	in.key = pack(in.key[:0], d, model.PartyFields)
	if in.partyMisses.skipsSearch() {
		return Interned[*model.Party]{Label: in.labels.fillParty(&in.buffer.Party, model.Label{Text: string(in.key)})}
	}
	hash := maphash.Bytes(seed, in.key)
	found := in.parties.Get(hash)
	if found.Ordinal == 0 {
		party := in.labels.parties.get(in.labels, in.key, in.labels.newParty)
		found = Interned[*model.Party]{party, party.Label.Ordinal}
		in.parties.Put(hash, found)
	}
	in.partyMisses.note(found.Ordinal)
	return found
}

// Event returns the event that a draft describes. The producer must be one that the
// Labels were made with.
func (in *Interner) Event(d *Draft, role model.Role, producer *model.Producer) *model.Event {
	index := slices.Index(in.labels.producers, producer)
	in.key = binary.LittleEndian.AppendUint64(in.key[:0], uint64(d.Keys)|uint64(d.Values)<<32)
	in.key = binary.LittleEndian.AppendUint32(in.key, uint32(role)|uint32(index)<<8)
	in.key = pack(in.key, d, model.EventFields)
	return in.event()
}

// WithTool returns an event that differs from another in the JSON of its tool, which is no longer than MaxValue.
func (in *Interner) WithTool(e *model.Event, tool []byte) *model.Event {
	before, _, after := cutTool(e.Label.Text)
	in.key = append(appendPacked(append(in.key[:0], before...), model.Tool, tool), after...)
	return in.event()
}

// Fields interns the other keys of a record.
func (in *Interner) Fields(object []byte) Interned[[]byte] {
	return in.labels.fields.get(in.labels, object, func(own model.Label) Interned[[]byte] {
		return Interned[[]byte]{[]byte(own.Text), own.Ordinal}
	})
}

// event returns the event whose key the interner holds.
func (in *Interner) event() *model.Event {
	if in.eventMisses.skipsSearch() {
		return in.labels.fillEvent(&in.buffer.Event, model.Label{Text: string(in.key)})
	}
	hash := maphash.Bytes(seed, in.key)
	found := in.events.Get(hash)
	if found.Ordinal == 0 {
		event := in.labels.events.get(in.labels, in.key, in.labels.newEvent)
		found = Interned[*model.Event]{event, event.Label.Ordinal}
		in.events.Put(hash, found)
	}
	in.eventMisses.note(found.Ordinal)
	return found.Label
}

// A Remark is something to be said of a line, beyond the records that it gave.
type Remark struct {
	Role model.Role
	// ID is that of the request that the line names, and Tool the JSON of its tool. Either may be nil.
	ID, Tool []byte
	Time     int64
	// Reason is the key under which a mention names the request, or why a line cannot be read.
	Run, Reason string
	// Message says which keys disagree, if the line did give a record.
	Message string
	// Denies says that the line may be a denial of the request, and not its arrival.
	Denies bool
}

// Remark returns a remark as a record, which is valid until the next call.
func (in *Interner) Remark(remark Remark, place model.Place) *model.Record {
	var d Draft
	d.Set(model.Reason, jsonscan.AppendString(nil, remark.Reason))
	d.Set(model.Run, jsonscan.AppendString(nil, remark.Run))
	d.Set(model.Message, jsonscan.AppendString(nil, remark.Message))
	if remark.Tool != nil {
		d.Set(model.Tool, remark.Tool)
	}
	if remark.Denies {
		d.Set(model.Invoked, []byte("false"))
	}
	r := &in.remark
	*r = model.Record{ID: remark.ID, Key: model.KeyOf(remark.ID), Time: remark.Time, Place: place}
	if len(r.ID) == 0 {
		r.Key = StableDigest(fmt.Append(nil, place))
	}
	r.Event = in.Event(&d, remark.Role, in.labels.producers[0])
	SetParty(r, in.Party(&d))
	return r
}

// SetParty gives a record its party.
func SetParty(r *model.Record, party Interned[*model.Party]) {
	r.Party, r.PartyOrdinal = party.Label, int32(party.Ordinal)
}
