// Package search proposes which decision each execution or receipt belongs to, where they share no request ID. It is not
// trusted: package link verifies each pair, and decides which of them are in doubt.
package search

import (
	"errors"
	"slices"

	"github.com/govverify/govverify/verify/internal/link"
)

var errTangled = errors.New("the records that share no request ID fit each other in too many ways to pair them; " +
	"log a request ID, or the same fields in every record")

// Executions gives each execution an allow or, failing that, a denial. An execution is left over only if no pairing at
// all gives it an earlier allow, however late.
func Executions(g *link.Inference) error {
	for _, r := range g.Rounds {
		if !pair(r.Executions, r.Allows, g.Near) || !pair(r.Executions, r.Allows, g.Earlier()) {
			return errTangled
		}
		for _, e := range r.Executions {
			e.Unit.IsAllowed = e.Unit.IsAllowed || e.Partner != nil
		}
	}
	for _, r := range g.Rounds {
		blame(g, r)
	}
	return nil
}

// blame pairs each execution that found no allow with a denial that fits. To do so it may move an allow from one
// execution to another.
func blame(g *link.Inference, r *link.Round) {
	isExcused := func(e *link.Event) bool { return e.Partner == nil && (e.Unit.IsAllowed || g.IsDoubtful(e)) }
	left := slices.DeleteFunc(slices.Clone(r.Executions), isExcused)
	pair(left, slices.SortedFunc(slices.Values(slices.Concat(r.Allows, r.Denials)), link.ByTime), g.Near)
}

// Receipts returns the receipts that show no execution and have found a decision, once for each source.
func Receipts(g *link.Inference) (paired []*link.Event) {
	for _, kind := range g.Kinds {
		for _, source := range g.Sources {
			if !kind.IsExecution {
				paired = append(paired, attach(g, kind, g.Decisions[source])...)
			}
		}
	}
	return paired
}

// attach pairs one kind of receipt with one source's decisions. A receipt that says not invoked goes to a denial or,
// failing that, to an allow that never ran.
func attach(g *link.Inference, kind link.Kind, decisions []*link.Event) []*link.Event {
	var receipts, allows, denials []*link.Event
	for _, e := range g.Outcomes[kind] {
		if !e.Unit.IsDecided {
			receipts = append(receipts, e.Copy(0))
		}
	}
	for _, d := range decisions {
		if d.IsDenial && kind.IsRefusal {
			denials = append(denials, d.Copy(0))
		} else if !d.IsDenial && (!kind.IsRefusal || !d.Unit.Root().HasRun) {
			allows = append(allows, d.Copy(0))
		}
	}
	pair(receipts, denials, g.Near)
	pair(receipts, allows, g.Near)
	return slices.DeleteFunc(receipts, func(e *link.Event) bool { return e.Partner == nil })
}
