package team

import (
	"cmp"
	"context"
	"errors"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/prove/team/expression"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/prove/team/sorter"
	"github.com/govverify/govverify/verify/internal/read/gather"
)

// A Check applies the rules in one audit, over all of its passes. Without rules it does nothing.
type Check struct {
	rules   Rules
	sources map[string]row.Source
	// memory is in bytes.
	memory int

	// These belong to the latest pass.
	workers []*worker
	counted *sorter.Sorter
	// over has the calls that exceed a limit. It is nil until a pass has ended.
	over *sorter.Table
}

// NewCheck returns a check that uses about memory bytes among so many goroutines.
func NewCheck(all Rules, e *gather.Inventory, memory, goroutines int) *Check {
	return &Check{rules: all, sources: row.Sources(e), memory: memory, counted: sorter.New(memory/2, goroutines)}
}

// BeginPass forgets the calls of an earlier pass.
func (k *Check) BeginPass() {
	_ = k.counted.Close() // Nothing is lost with a scratch file that is no longer needed.
	k.workers = nil
}

// Close removes the scratch files.
func (k *Check) Close() error {
	if k.over == nil {
		return k.counted.Close()
	}
	return errors.Join(k.counted.Close(), k.over.Close())
}

// NewVisitor returns one goroutine's visitor. Broken gives the IDs of the rules that the current call breaks so far,
// and report takes each breach of the rule with an index.
func (k *Check) NewVisitor(broken func() []string, report func(rule int, c *calls.Call, b *Breach)) calls.Visitor {
	if len(k.rules) == 0 {
		return calls.Visitor{}
	}
	w := &worker{
		check:   k,
		broken:  broken,
		report:  report,
		scope:   expression.NewScope(k.sources),
		out:     k.counted.NewWriter(),
		reached: newReached(k.rules),
	}
	w.scope.RefusesMissing = true
	k.workers = append(k.workers, w)
	return calls.Visitor{Call: w.visit}
}

// EndPass reports whether the pass must be made again, since it has shown that calls exceed a limit.
func (k *Check) EndPass(ctx context.Context) (again bool, err error) {
	for _, w := range k.workers {
		err = errors.Join(err, w.err)
	}
	if err != nil || k.over != nil {
		return false, err
	}
	k.over, err = k.findExcess(ctx)
	return err == nil && k.over.Len() > 0, err
}

// A worker applies the rules to the calls that one goroutine visits.
type worker struct {
	check  *Check
	broken func() []string
	report func(rule int, c *calls.Call, b *Breach)
	scope  *expression.Scope
	out    *sorter.Writer
	// reached has an element for each rule.
	reached []reached
	err     error

	row     row.Row
	scratch []byte
}

func (w *worker) visit(c *calls.Call) {
	// A burst may begin before --since, so the calls outside the window count towards a limit.
	isJudged := c.Status == calls.Judged
	if !isJudged && c.Status != calls.Outside {
		return
	}
	w.row.Load(c, w.broken())
	w.scope.Load(&w.row)
	for i, r := range w.check.rules {
		if !isJudged && r.limit == nil {
			continue
		}
		f, applies := w.applyToEach(i, r)
		if !isJudged || !applies {
			continue
		}
		w.reached[i].add(&w.row)
		if f != nil {
			w.report(i, c, f)
		}
	}
}

// applyToEach applies the rule with an index to each execution of the current call. It
// returns the first breach, or else the first gap, or nil.
func (w *worker) applyToEach(index int, r *Rule) (worst *Breach, applies bool) {
	for turn := range w.row.Turns() {
		w.scope.SetTurn(turn)
		f, fits := w.apply(index, r)
		applies = applies || fits
		if f != nil && (worst == nil || worst.IsGap && !f.IsGap) {
			worst = withExecution(f, &w.row)
		}
		if worst != nil && !worst.IsGap {
			break
		}
	}
	return worst, applies
}

// apply returns the finding of a rule on the current execution, or nil.
func (w *worker) apply(index int, r *Rule) (f *Breach, applies bool) {
	c := w.row.Call
	// Where a context log has lost a record, the record may be what would have cleared the call.
	loss := ""
	if r.when != nil {
		fits, err := w.scope.Evaluate(r.when)
		if err != nil {
			return r.gap(c, "when", err.Error()), true
		}
		if !fits {
			return nil, false
		}
		loss = w.scope.Loss()
	}
	if r.limit != nil {
		return w.count(index, r), true
	}
	isMet, err := w.scope.Evaluate(r.require)
	loss = cmp.Or(loss, w.scope.Loss())
	switch {
	case err != nil:
		return r.gap(c, "require", err.Error()), true
	case isMet:
		return nil, true
	case loss != "":
		return r.gap(c, "require", "it is not met, but "+loss), true
	}
	return r.unmet(c), true
}
