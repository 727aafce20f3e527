package link

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/govverify/govverify/internal/spill"
	"github.com/govverify/govverify/verify/internal/model"
)

// MaxChained is the most IDs that one call may have.
const MaxChained = 64

// chain merges the groups whose IDs some record holds together, in any number of hops. It moves each record to the least
// ID of its connected component, and refuses a component that is too large.
func (s *Store) chain(ctx context.Context) error {
	graph, err := s.table.Connect(ctx, MaxChained, func(key uint64, item []byte) (aliases []byte) {
		_, packed := cutAddress(key, item)
		return s.Codec.Aliases(packed)
	})
	if err != nil {
		return err
	}
	err = s.regroup(ctx, func(partition int) (move, error) {
		least, err := graph.Least(partition)
		return func(at address, _ []byte) address {
			root, isLinked := least[at.group]
			if isLinked && root == spill.TooLarge {
				at.link = model.Refused
			} else if isLinked {
				at.group = root
			}
			return at
		}, err
	})
	return errors.Join(err, graph.Close())
}

// visitChecked visits a group, unless its records were chained and cannot be one request.
// It then visits the records of each ID apart, and marks them as refused.
func (g *grouper) visitChecked(group Group) {
	records := group.Records
	if records[0].Link != model.Exact || countFirstKey(records) == len(records) {
		g.visit(group)
		return
	}
	link := model.Chained
	if !isOneRequest(records) {
		link = model.Refused
	}
	for i := range records {
		records[i].Link = link
	}
	if link == model.Chained {
		g.visit(group)
		return
	}
	slices.SortFunc(records, func(a, b model.Record) int { return cmp.Compare(a.Key, b.Key) })
	for len(records) > 0 {
		n := countFirstKey(records)
		g.visit(Group{Key: records[0].Key, Records: records[:n], IsPart: group.IsPart})
		records = records[n:]
	}
}

// countFirstKey counts the records at the start that have one key.
func countFirstKey(records []model.Record) (n int) {
	for n < len(records) && records[n].Key == records[0].Key {
		n++
	}
	return n
}

// isOneRequest reports whether chained records can be one request. They cannot if one writer decided under two of the IDs
// or, where there is no decision, logged two of them. One decision may have executions under two IDs, which is a replay.
func isOneRequest(records []model.Record) bool {
	type writer struct {
		producer *model.Producer
		role     model.Role
		source   string
		key      uint64
	}
	isDecided := slices.ContainsFunc(records, isDecision)
	writers := make([]writer, 0, 8)
	for i := range records {
		e := records[i].Event
		if !e.Role.IsLog() || isDecided && e.Role != model.Decision {
			continue
		}
		at := slices.IndexFunc(writers, func(w writer) bool {
			return w.producer == e.Producer && w.role == e.Role && w.source == e.Source
		})
		if at < 0 {
			writers = append(writers, writer{e.Producer, e.Role, e.Source, records[i].Key})
		} else if writers[at].key != records[i].Key {
			return false
		}
	}
	return true
}
