package link

import (
	"errors"

	"github.com/govverify/govverify/internal/spill"
	"github.com/govverify/govverify/verify/internal/model"
)

// A crowd is a key with more than MaxRecords records, as when IDs restart in each of many runs.
type crowd struct {
	count int
	// A field that some record lacks cannot divide the crowd.
	lacksRun, lacksSession bool
	first                  []byte // It is the packed record that stands first in the files.
	firstPlace             model.Place
}

// visitCrowds divides each crowd by run and session. If a part is still too large, it visits only the first record.
func (g *grouper) visitCrowds(partition int, crowded []spill.Bucket) error {
	crowds := map[uint64]*crowd{}
	for _, b := range crowded {
		crowds[b.Key] = &crowd{count: b.Count}
	}
	err := g.store.scan(partition, func(key uint64, r *model.Record) {
		c := crowds[key]
		switch {
		case c == nil:
		case r.Event.Role.IsRemark():
			g.visit(Group{Key: key, Records: []model.Record{*r}, IsPart: true})
		default:
			c.add(r, g.store.Codec)
		}
	})
	if err == nil && !g.isParts {
		return g.visitParts(partition, crowds)
	}
	for key, c := range crowds {
		if c.first != nil {
			first := make([]model.Record, 1)
			g.store.Codec.Unpack(c.first, &first[0], new(model.Buffer))
			g.visit(Group{Key: key, Records: first, IsPart: true, Crowd: c.count})
		}
	}
	return err
}

func (c *crowd) add(r *model.Record, codec Codec) {
	c.lacksRun = c.lacksRun || r.Event.Run == ""
	c.lacksSession = c.lacksSession || r.Party.Session == ""
	if r.Event.Role.IsLog() && (c.first == nil || r.Place.Compare(c.firstPlace) < 0) {
		c.first, c.firstPlace = codec.Append(c.first[:0], r), r.Place
	}
}

func (g *grouper) visitParts(partition int, crowds map[uint64]*crowd) error {
	type part struct {
		key          uint64
		run, session string
	}
	parts := g.store.Sibling()
	out := parts.NewWriter()
	err := g.store.scan(partition, func(key uint64, r *model.Record) {
		c, p := crowds[key], part{key, r.Event.Run, r.Party.Session}
		if c == nil || r.Event.Role.IsRemark() {
			return
		}
		if c.lacksRun {
			p.run = ""
		}
		if c.lacksSession {
			p.session = ""
		}
		out.addUnder(model.KeyOfValue(p), r)
	})
	err = errors.Join(err, out.Flush())
	inner := parts.newGrouper(g.visit, true)
	for i := 0; i < spill.Partitions && err == nil; i++ {
		err = inner.group(i)
	}
	return errors.Join(err, parts.Close())
}
