package ledger

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// Replayed has the findings that a call gets only when it is held against a scenario.
type Replayed map[callKey][]judge.Found

type callKey struct {
	id, run string
	time    int64
}

func keyOf(c *check.Call) callKey { return callKey{id: c.ID, run: c.Run, time: c.Time} }

func (r Replayed) add(e *Entry) {
	for _, c := range e.Finding.Calls {
		found := judge.Found{Rule: e.Rule, Defect: e.Defect}
		if !slices.Contains(r[keyOf(c)], found) {
			r[keyOf(c)] = append(r[keyOf(c)], found)
		}
	}
}

// Of returns the rules and the defects of a call's findings.
func (r Replayed) Of(c *calls.Call) []judge.Found {
	if len(r) == 0 {
		return nil
	}
	first := slices.Concat(c.Decisions, c.Records)[0]
	return r[callKey{id: string(c.ID), run: c.Run, time: first.Time}]
}
