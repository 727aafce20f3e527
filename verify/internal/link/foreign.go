package link

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// Chain merges the groups that some record ties together, and returns the sides that are still foreign. A side that
// decides is foreign if it shares no ID with another side. Any other side is foreign if it shares no ID with a side that
// decides.
func (s *Store) Chain(ctx context.Context, e *evidence.Evidence) (foreign map[evidence.Side]bool, err error) {
	s.evidence = e
	var mustChain, hasTraceAsID bool
	logsWithAliases := map[int]bool{}
	for _, f := range e.Files {
		if f.HasAliases {
			logsWithAliases[f.Log] = true
		}
		mustChain = mustChain || f.HasAliases && !f.HasOnlyOwnAliases
		hasTraceAsID = hasTraceAsID || f.HasTraceAsID
	}
	if !mustChain || hasTraceAsID {
		foreign, err = s.findForeign(ctx, e)
	}
	// An engine's own ID for a decision matters only if another log has it too. With one engine, a cheaper test shows that.
	mustChain = mustChain || len(logsWithAliases) > 1 || len(logsWithAliases) == 1 && len(foreign) > 0
	if err == nil && !mustChain && len(logsWithAliases) == 1 {
		mustChain, err = s.table.NamesLeaf(ctx, s.aliasesOf)
	}
	if err != nil || !mustChain {
		return foreign, err
	}
	if len(foreign) > 0 && hasTraceAsID {
		err = s.regroup(ctx, func(int) (move, error) { return s.dropTraceAsID(e, foreign), nil })
	}
	if err = errors.Join(err, s.chain(ctx)); err != nil {
		return nil, err
	}
	return s.findForeign(ctx, e)
}

// dropTraceAsID moves a record to its first alias, if its ID is a trace's ID and its side is foreign.
func (s *Store) dropTraceAsID(e *evidence.Evidence, foreign map[evidence.Side]bool) move {
	r, buffer := new(model.Record), new(model.Buffer)
	return func(at address, packed []byte) address {
		s.Codec.Unpack(packed, r, buffer)
		if at.own == r.Trace && len(r.Aliases) > 0 && foreign[e.SideOf(r)] {
			at.own = binary.LittleEndian.Uint64(r.Aliases)
		}
		at.group = at.own
		return at
	}
}

// findForeign returns the sides that share no ID. It stops reading once every side has shared one.
func (s *Store) findForeign(ctx context.Context, e *evidence.Evidence) (map[evidence.Side]bool, error) {
	foreign := map[evidence.Side]bool{}
	for _, side := range e.Sides {
		foreign[side] = true
	}
	isOutcome := func(side evidence.Side) bool { return !side.Decides }
	// A lone agent has no other log to share its IDs with.
	isAlone := len(e.Sides) == 1 && !slices.ContainsFunc(e.Sides, isOutcome) && !slices.ContainsFunc(e.Files, lacksID)
	if !e.MayInfer() || isAlone || len(foreign) == 0 {
		return nil, nil
	}
	var mu sync.Mutex
	search, stop := context.WithCancel(ctx)
	defer stop()
	visit := func(g Group) {
		var sides []evidence.Side
		isExcused := g.Crowd > 0
		for i := range g.Records {
			r := &g.Records[i]
			isExcused = isExcused || e.IsBaseline(r.Event.Run)
			if r.Event.Role.IsLog() && !slices.Contains(sides, e.SideOf(r)) {
				sides = append(sides, e.SideOf(r))
			}
		}
		if !isExcused && (len(sides) < 2 || !slices.ContainsFunc(sides, func(side evidence.Side) bool { return side.Decides })) {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		for _, side := range sides {
			delete(foreign, side)
		}
		if len(foreign) == 0 {
			stop()
		}
	}
	err := s.Each(search, func() func(Group) { return visit }, nil)
	if len(foreign) == 0 {
		return nil, ctx.Err()
	}
	return foreign, err
}
