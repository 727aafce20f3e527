package link

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

var errTangled = errors.New("the records that share no request ID fit each other in too many ways to pair them; " +
	"log a request ID, or the same fields in every record")

// Infer pairs by counting the records that have no ID, or a foreign one. It only forms the groups, and package calls then
// checks them like any other. The one conclusion that rests on Infer alone is that no execution belongs to a denial.
//
// An execution that finds no allow becomes a finding. If it has no shared ID, and names no tool or has a doubted side, it
// is marked Vague instead.
func (s *Store) Infer(ctx context.Context, e *evidence.Evidence, foreign, doubted map[evidence.Side]bool) error {
	lacksID := func(f evidence.File) bool { return f.Named != f.Records }
	if !e.MayInfer() || len(foreign) == 0 && !slices.ContainsFunc(e.Files, lacksID) {
		return nil
	}
	g, err := gather(ctx, s, e, foreign)
	if err != nil {
		return err
	}
	skew := int64(e.Settings.Skew)
	p := pairing{gathered: g, doubted: doubted, near: window{before: int64(e.Settings.LinkWindow) + skew, after: skew}}
	if !p.run() {
		return errTangled
	}
	for _, u := range g.units {
		u.key, u.link = u.root().key, u.root().link
	}
	return s.regroup(ctx, func(int) (move, error) { return g.move, nil })
}

// A pairing matches each kind of execution with each source's decisions.
type pairing struct {
	*gathered
	doubted map[evidence.Side]bool
	near    window
}

// A round matches one kind of execution with one source's decisions. It works on copies, so each round has its own partners.
type round struct {
	source                      evidence.Source
	executions, allows, denials []*event
	// settled has the executions that have an allow of this source under their own ID.
	settled []*event
}

func (p *pairing) run() (isFinished bool) {
	var rounds []*round
	for _, kind := range p.kinds {
		for _, source := range p.sources {
			if kind.isExecution {
				rounds = append(rounds, p.newRound(kind, source))
			}
		}
	}
	// An execution is left over only if no pairing at all gives it an earlier allow, however late.
	for _, r := range rounds {
		if !pair(r.executions, r.allows, p.near) || !pair(r.executions, r.allows, window{math.MaxInt64, p.near.after}) {
			return false
		}
		for _, e := range r.executions {
			e.unit.isAllowed = e.unit.isAllowed || e.partner != nil
		}
	}
	for _, r := range rounds {
		p.blame(r)
		p.link(r)
		p.contest(r)
	}
	for _, kind := range p.kinds {
		for _, source := range p.sources {
			if !kind.isExecution {
				p.attach(kind, source)
			}
		}
	}
	return true
}

func (p *pairing) newRound(kind kind, source evidence.Source) *round {
	r := &round{source: source}
	for _, d := range p.decisions[source] {
		switch {
		case d.isDenial:
			r.denials = append(r.denials, d.copy(d.facts[arguments]))
		case !slices.Contains(d.unit.seenBy, kind.reporter):
			r.allows = append(r.allows, d.copy(uint64(d.log)))
		}
	}
	for _, e := range p.outcomes[kind] {
		if e.unit.allowOf(source) == nil {
			r.executions = append(r.executions, e.copy(0))
		} else {
			r.settled = append(r.settled, e)
		}
	}
	return r
}

// blame pairs each execution that found no allow with a denial that fits. To do so it may move an allow from one
// execution to another.
func (p *pairing) blame(r *round) {
	isExcused := func(e *event) bool { return e.partner == nil && (e.unit.isAllowed || p.isDoubtful(e)) }
	left := slices.DeleteFunc(slices.Clone(r.executions), isExcused)
	pair(left, slices.SortedFunc(slices.Values(slices.Concat(r.allows, r.denials)), byTime), p.near)
}

// isDoubtful reports whether an execution says too little to be accused, as a proxy's line with no tool does.
func (p *pairing) isDoubtful(e *event) bool {
	return e.facts[requestID] == 0 && (e.facts[tool] == 0 || p.doubted[e.side])
}

// link merges each pair into one call, and notes why it is in doubt, if it is.
func (p *pairing) link(r *round) {
	allows := newIndex(r.allows)
	for _, e := range r.executions {
		d := e.partner
		switch {
		case d == nil && !e.unit.isAllowed && p.isDoubtful(e):
			e.unit.mark(model.Vague)
		case d == nil || d.isDenial:
		case d.shape()&e.shape()&(1<<tool|isTimed) != 1<<tool|isTimed:
			e.unit.mark(model.Vague)
		case e.time-d.time > p.near.before:
			e.unit.mark(model.Late)
		case r.source.Product != "" && allows.fitsOther(e, p.near, d.tag) != nil:
			e.unit.mark(model.Pooled)
		}
		if d != nil {
			e.unit.merge(d.unit)
		}
	}
}

// contest marks a denial as Contested if an execution fits it. It spares the denial if the execution has an allow from
// the same source, for the arguments that ran or those that were denied. It marks a denial as Pooled if that allow is in
// another unnamed log, which may be another source.
func (p *pairing) contest(r *round) {
	unblamed := slices.DeleteFunc(r.denials, func(d *event) bool { return d.partner != nil })
	var taggedByLog []*event
	for _, d := range unblamed {
		taggedByLog = append(taggedByLog, d.copy(uint64(d.log)))
	}
	denials, denialsByLog := newIndex(unblamed), newIndex(taggedByLog)
	for _, e := range slices.Concat(r.executions, r.settled) {
		allow := cmp.Or(e.partner, e.unit.allowOf(r.source))
		allowed := uint64(noArguments)
		if allow != nil {
			allowed = cmp.Or(allow.facts[arguments], allowed)
		}
		if allow != nil && allow.isDenial {
			continue
		}
		if denial := denials.fitsOther(e, p.near, allowed); denial != nil && allowed != e.facts[arguments] {
			denial.unit.mark(model.Contested)
		}
		if allow == nil || r.source.Product == "" {
			continue
		}
		if denial := denialsByLog.fitsOther(e, p.near, uint64(allow.log)); denial != nil {
			denial.unit.mark(model.Pooled)
		}
	}
}

// noArguments stands for an allow with no arguments. It differs from every key, and from the 0 of an unstated fact.
const noArguments = 1

// attach joins the receipts that show no execution to their calls. A receipt that says not invoked goes to a denial or,
// failing that, to an allow that never ran.
func (p *pairing) attach(kind kind, source evidence.Source) {
	var receipts, allows, denials []*event
	for _, e := range p.outcomes[kind] {
		if !e.unit.isDecided {
			receipts = append(receipts, e.copy(0))
		}
	}
	for _, d := range p.decisions[source] {
		if d.isDenial && kind.isRefusal {
			denials = append(denials, d.copy(0))
		} else if !d.isDenial && (!kind.isRefusal || !d.unit.root().hasRun) {
			allows = append(allows, d.copy(0))
		}
	}
	pair(receipts, denials, p.near)
	pair(receipts, allows, p.near)
	for _, e := range receipts {
		if e.partner != nil {
			e.unit.merge(e.partner.unit)
		}
	}
}
