package ledger

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// Replayed has the findings that a call gets only when it is held against a scenario.
type Replayed map[callKey][]*Entry

type callKey struct {
	id, run string
	time    int64
}

func keyOf(c *check.Call) callKey { return callKey{id: c.ID, run: c.Run, time: c.Time} }

func (r Replayed) add(e *Entry) {
	for _, c := range e.Finding.Calls {
		isAlike := func(other *Entry) bool { return other.Rule == e.Rule && other.Defect == e.Defect }
		if !slices.ContainsFunc(r[keyOf(c)], isAlike) {
			r[keyOf(c)] = append(r[keyOf(c)], e)
		}
	}
}

// Of returns a call's findings, with one for each rule and defect.
func (r Replayed) Of(c *calls.Call) []*Entry {
	if len(r) == 0 {
		return nil
	}
	return r[keyOf(check.Summarise(c))]
}
