package link

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// A Search proposes partners for the events of an inference. It may set only Partner and IsAllowed. Infer ignores a partner
// that does not fit, and package calls checks the merged groups. An execution without an allow is a finding.
type Search struct {
	// Executions sets the partners in the rounds.
	Executions func(*Inference) error
	// Receipts returns the receipts that show no execution, with their partners.
	Receipts func(*Inference) []*Event
}

// A Round matches one kind of execution with one source's decisions. It works on copies, so each round has its own partners.
type Round struct {
	Executions, Allows, Denials []*Event

	source evidence.Source
	// settled has the executions that have an allow of this source under their own ID.
	settled []*Event
}

// Infer pairs, by counting, the records that have no ID or a foreign one. Later stages check each pair, but only Infer
// checks that no execution fits another call's denial.
func (s *Store) Infer(ctx context.Context, e *evidence.Evidence, foreign, doubted map[evidence.Side]bool, search Search) error {
	if !e.MayInfer() || len(foreign) == 0 && !slices.ContainsFunc(e.Files, lacksID) {
		return nil
	}
	g, err := gather(ctx, s, e, foreign, doubted)
	if err != nil {
		return err
	}
	for _, kind := range g.Kinds {
		for _, source := range g.Sources {
			if kind.IsExecution {
				g.Rounds = append(g.Rounds, g.newRound(kind, source))
			}
		}
	}
	if err := search.Executions(g); err != nil {
		return err
	}
	for _, r := range g.Rounds {
		g.link(r)
		g.contest(r)
	}
	for _, receipt := range search.Receipts(g) {
		if receipt.Partner != nil && !receipt.Unit.HasRun && receipt.fits(receipt.Partner, g.Near) {
			receipt.Unit.merge(receipt.Partner.Unit)
		}
	}
	for _, u := range g.units {
		u.key, u.link = u.Root().key, u.Root().link
	}
	return s.regroup(ctx, func(int) (move, error) { return g.move, nil })
}

func lacksID(f evidence.File) bool { return f.Named != f.Records }

func (g *Inference) newRound(kind Kind, source evidence.Source) *Round {
	r := &Round{source: source}
	for _, d := range g.Decisions[source] {
		switch {
		case d.IsDenial:
			r.Denials = append(r.Denials, d.Copy(d.Facts[arguments]))
		case !slices.Contains(d.Unit.seenBy, kind.reporter):
			r.Allows = append(r.Allows, d.Copy(uint64(d.log)))
		}
	}
	for _, e := range g.Outcomes[kind] {
		if e.Unit.allowOf(source) == nil {
			r.Executions = append(r.Executions, e.Copy(0))
		} else {
			r.settled = append(r.settled, e)
		}
	}
	return r
}

// IsDoubtful reports whether an execution says too little to be accused, as a proxy's line with no tool does.
func (g *Inference) IsDoubtful(e *Event) bool {
	return e.Facts[requestID] == 0 && (e.Facts[tool] == 0 || g.doubted[e.side])
}

// link merges each pair that fits into one unit, and marks a doubtful pair Vague, Late or Pooled.
func (g *Inference) link(r *Round) {
	allows := NewIndex(r.Allows)
	for _, e := range r.Executions {
		if e.Partner != nil && (e.Partner.source != r.source || !e.fits(e.Partner, g.Earlier())) {
			e.Partner = nil
		}
		d := e.Partner
		switch {
		case d == nil && !e.Unit.IsAllowed && g.IsDoubtful(e):
			e.Unit.mark(model.Vague)
		case d == nil || d.IsDenial:
		case d.shape()&e.shape()&(1<<tool|isTimed) != 1<<tool|isTimed:
			e.Unit.mark(model.Vague)
		case e.Time-d.Time > g.Near.Before:
			e.Unit.mark(model.Late)
		case r.source.Product != "" && allows.fitsOther(e, g.Near, uint64(d.log)) != nil:
			e.Unit.mark(model.Pooled)
		}
		if d != nil {
			e.Unit.merge(d.Unit)
		}
	}
}

// Earlier returns the window of the decisions that came before an execution, however long before.
func (g *Inference) Earlier() Window { return Window{math.MaxInt64, g.Near.After} }

// noArguments stands for an allow with no arguments. It differs from every key, and from the 0 of an unstated fact.
const noArguments = 1

// contest marks each denial that may be the true decision of an execution, although the execution was given to another call.
func (g *Inference) contest(r *Round) {
	denials := r.unexplainedDenials()
	var taggedByLog []*Event
	for _, d := range denials {
		taggedByLog = append(taggedByLog, d.Copy(uint64(d.log)))
	}
	byArguments, byLog := NewIndex(denials), NewIndex(taggedByLog)
	for _, e := range slices.Concat(r.Executions, r.settled) {
		allow := cmp.Or(e.Partner, e.Unit.allowOf(r.source))
		if allow != nil && allow.IsDenial {
			continue // The execution is a bypass already.
		}
		allowed := uint64(noArguments)
		if allow != nil {
			allowed = cmp.Or(allow.Facts[arguments], allowed)
		}
		// A call may wait in a queue after all of its layers have decided.
		near := Window{g.Near.Before + e.waited(), g.Near.After}
		// A denial is cleared if the allow has the arguments that were denied, or those that ran.
		if denial := byArguments.fitsOther(e, near, allowed); denial != nil && allowed != e.Facts[arguments] {
			denial.Unit.mark(model.Contested)
		}
		// Two unnamed logs may be two layers, so an allow in one clears no denial in the other.
		if allow != nil && r.source.Product != "" {
			if denial := byLog.fitsOther(e, near, uint64(allow.log)); denial != nil {
				denial.Unit.mark(model.Pooled)
			}
		}
	}
}

// unexplainedDenials leaves out the denials that package calls will check: one that was given an execution, and one whose
// call was allowed later and ran.
func (r *Round) unexplainedDenials() []*Event {
	hasExecution := map[*Event]bool{}
	for _, e := range r.Executions {
		hasExecution[e.Partner] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Denials), func(d *Event) bool {
		allow := d.Unit.allowOf(r.source)
		return hasExecution[d] || allow != nil && allow.Time > d.Time && d.Unit.Root().HasRun
	})
}

// waited returns how long before an execution the first allow under its own ID was given.
func (e *Event) waited() (longest int64) {
	for _, allow := range e.Unit.allows {
		if allow.Time != 0 {
			longest = max(longest, e.Time-allow.Time)
		}
	}
	return longest
}
