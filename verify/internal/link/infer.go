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

// Infer pairs by counting the records that have no ID, or a foreign one. It only proposes the
// groups, and package calls then holds each execution against its decisions as for any other.
// What Infer alone decides is that no execution belongs to a denial.
//
// An execution that is left over is accused, unless its side is among the doubted.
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

// A pairing holds each kind of execution against each source of decisions.
type pairing struct {
	*gathered
	doubted map[evidence.Side]bool
	near    window
}

// A round is one kind of execution, and one source's decisions, with partners of their own.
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

// blame gives a fitting denial to each execution that is left over. It may have to choose
// another execution to be the one that is left over.
func (p *pairing) blame(r *round) {
	isExcused := func(e *event) bool { return e.partner == nil && (e.unit.isAllowed || p.isDoubtful(e)) }
	left := slices.DeleteFunc(slices.Clone(r.executions), isExcused)
	pair(left, slices.SortedFunc(slices.Values(slices.Concat(r.allows, r.denials)), byTime), p.near)
}

// isDoubtful is true of an execution that says too little to be accused, such as a proxy's line with no tool.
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

// contest marks a denial that an execution fits. The denial is cleared only if the execution has an allow
// of the same source, for the very arguments that ran or that were denied. Two unnamed logs may be two sources.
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

// noArguments equals the key of no arguments, and is not 0 either.
const noArguments = 1

// attach gives the receipts that tell of no execution to their calls. One that says not invoked is
// a denial's or, failing that, that of an allow which never ran.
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
