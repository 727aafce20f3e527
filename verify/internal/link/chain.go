package link

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/govverify/govverify/internal/spill"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// MaxChained is the most IDs that one call may have.
const MaxChained = 64

// chain merges the groups whose IDs some record holds together, in any number of hops. It moves each record to the least
// ID of its connected component, and refuses a component that is too large.
func (s *Store) chain(ctx context.Context) error {
	graph, err := s.table.Connect(ctx, MaxChained, s.aliasesOf)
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

func (s *Store) aliasesOf(key uint64, item []byte) []byte {
	_, packed := cutAddress(key, item)
	return s.Codec.Aliases(packed)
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
	if !isOneRequest(g.store.evidence, records) {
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

// isOneRequest reports whether chained records can be one request. They cannot if one log decided under two of the IDs
// or, where there is no decision, has two of them. One decision may have executions under two IDs, which is a replay.
func isOneRequest(e *evidence.Evidence, records []model.Record) bool {
	isDecided := slices.ContainsFunc(records, isDecision)
	firsts := make([]*model.Record, 0, 8) // It has the first record of each log.
	for i := range records {
		r := &records[i]
		if !r.Event.Role.IsLog() || isDecided && r.Event.Role != model.Decision {
			continue
		}
		at := slices.IndexFunc(firsts, func(first *model.Record) bool { return areOfOneLog(e, first, r) })
		if at < 0 {
			firsts = append(firsts, r)
		} else if firsts[at].Key != r.Key {
			return false
		}
	}
	return true
}

// areOfOneLog reports whether two records have one producer, role and source. A source without a name must also have
// written both to one log.
func areOfOneLog(e *evidence.Evidence, a, b *model.Record) bool {
	if a.Event.Producer != b.Event.Producer || a.Event.Role != b.Event.Role {
		return false
	}
	source := e.SourceOf(a)
	return source == e.SourceOf(b) && (source.Name != "" || e.FileOf(a).Log == e.FileOf(b).Log)
}
