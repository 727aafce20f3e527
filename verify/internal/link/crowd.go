package link

import (
	"hash/maphash"

	"github.com/govverify/govverify/verify/internal/model"
)

// A crowd is an ID with more than MaxRecords records, as when IDs restart in
// each of many runs. Its records are grouped again, by run and session.
type crowd struct {
	// A field that some record lacks cannot part the crowd.
	lacksRun, lacksSession bool
}

// visitCrowds visits the IDs that the last grouping found too large. It reads the
// partition again, because which of their records were kept depends on the order
// in which they came.
func (g *grouper) visitCrowds(partition int) error {
	if g.crowds != nil {
		return g.visitOversized(partition)
	}
	crowds := map[string]*crowd{}
	for _, id := range g.ids {
		if id.count > MaxRecords {
			crowds[string(model.PackedKey(g.packed(id.last)))] = new(crowd)
		}
	}
	one := make([]model.Record, 1)
	r := &one[0]
	err := g.store.scan(partition, &g.buffer, func(packed []byte) bool {
		c := crowds[string(model.PackedKey(packed))]
		if c == nil {
			return true
		}
		g.store.labels.Unpack(packed, r, &g.unpackedID)
		if r.Event.Role.IsRemark() {
			g.visit(Group{Records: one, IsPart: true})
		} else {
			c.lacksRun = c.lacksRun || r.Event.Run == ""
			c.lacksSession = c.lacksSession || r.Party.Session == ""
		}
		return true
	})
	if err != nil {
		return err
	}
	g.crowds = crowds
	defer func() { g.crowds = nil }()
	return g.group(partition, 0, hashSpace)
}

// partOf returns a hash of a record's ID, run and session. It is 0 if the record
// belongs to no part of a crowd. The record is left unpacked in g.unpacked.
func (g *grouper) partOf(packed []byte) uint64 {
	id := string(model.PackedKey(packed))
	c := g.crowds[id]
	if c == nil {
		return 0
	}
	r := &g.unpacked
	g.store.labels.Unpack(packed, r, &g.unpackedID)
	if r.Event.Role.IsRemark() {
		return 0
	}
	part := struct{ id, run, session string }{id: id}
	if !c.lacksRun {
		part.run = r.Event.Run
	}
	if !c.lacksSession {
		part.session = r.Party.Session
	}
	return maphash.Comparable(g.store.seed, part) | 1
}

// visitOversized visits the first record of each part that is too large in itself.
func (g *grouper) visitOversized(partition int) error {
	type oversized struct {
		first []byte
		place model.Place
		count int
	}
	parts := map[uint64]*oversized{}
	for _, id := range g.ids {
		if id.count > MaxRecords {
			parts[id.hash] = &oversized{count: id.count}
		}
	}
	err := g.store.scan(partition, &g.buffer, func(packed []byte) bool {
		part := parts[g.partOf(packed)]
		if part != nil && g.unpacked.Event.Role.IsLog() && (part.first == nil || g.unpacked.Place.Compare(part.place) < 0) {
			part.first, part.place = append(part.first[:0], packed...), g.unpacked.Place
		}
		return true
	})
	one := make([]model.Record, 1)
	for _, part := range parts {
		if part.first != nil {
			g.store.labels.Unpack(part.first, &one[0], &g.unpackedID)
			g.visit(Group{Records: one, Crowd: part.count, IsPart: true})
		}
	}
	return err
}
