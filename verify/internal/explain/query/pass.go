package query

import (
	"context"
	"errors"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
	"github.com/govverify/govverify/verify/internal/prove/team/expression"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/prove/team/sorter"
	"github.com/govverify/govverify/verify/internal/read/gather"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// A Pass gathers what a query picks in one walk over the calls.
type Pass struct {
	// Replayed has the findings that an earlier pass made after it had seen all calls.
	Replayed ledger.Replayed

	query    *Query
	evidence *gather.Inventory
	// secrets are those that were found anywhere in the evidence.
	secrets *secret.Known
	// groupShare is the number of bytes of groups that one worker may hold.
	groupShare int
	// picked takes the rows, or the workers' partial groups. ranked takes the whole groups.
	picked, ranked *sorter.Sorter
	workers        []*worker
}

// NewPass returns a pass that uses about memory bytes with so many workers.
func NewPass(q *Query, e *gather.Inventory, secrets *secret.Known, memory, workers int) *Pass {
	p := &Pass{query: q, evidence: e, secrets: secrets}
	if q.isGrouped() {
		memory /= 3
		p.groupShare = memory / workers
		p.ranked = sorter.New(memory, 1)
	}
	p.picked = sorter.New(memory, workers)
	return p
}

func (p *Pass) newCleaner() cleaner { return cleaner{screen: p.secrets.NewScreen()} }

// Close removes the scratch files. It does nothing to a nil pass.
func (p *Pass) Close() error {
	switch {
	case p == nil:
		return nil
	case p.ranked == nil:
		return p.picked.Close()
	}
	return errors.Join(p.picked.Close(), p.ranked.Close())
}

// NewVisitor returns one goroutine's visitor, which must see each call after the judge.
func (p *Pass) NewVisitor(judged *ledger.Worker) calls.Visitor {
	w := &worker{query: p.query, out: p.picked.NewWriter(), tally: newTally(p.query)}
	w.packer = newPacker(len(p.workers), p.newCleaner())
	if p.query.Where != nil || p.query.Sum != nil {
		w.scope = expression.NewScope(row.Sources(p.evidence))
	}
	if p.query.isGrouped() {
		w.groups = newGroups(p, w.out)
	}
	p.workers = append(p.workers, w)
	return calls.Visitor{Call: func(c *calls.Call) { w.visit(c, slices.Concat(judged.Latest, p.Replayed.Of(c))) }}
}

// Answer returns what the pass has picked, which can be read until the pass is closed.
// It is an error if the condition could not be evaluated on any call that it was tried on.
func (p *Pass) Answer(ctx context.Context, notes []string) (*finding.Answer, error) {
	total := newTally(p.query)
	for _, w := range p.workers {
		total.merge(w.tally)
	}
	clean := p.newCleaner()
	if err := total.check(); err != nil {
		return nil, errors.New(clean.text(err.Error()))
	}
	answer := &finding.Answer{HasSum: p.query.Sum != nil}
	for _, note := range append(total.notes(p.query), notes...) {
		answer.Notes = append(answer.Notes, clean.text(note))
	}
	if !p.query.isGrouped() {
		answer.Rows = p.rows(ctx)
		return answer, nil
	}
	for _, column := range p.query.By {
		answer.By = append(answer.By, column.Name)
	}
	answer.Groups = p.groups(ctx)
	return answer, p.rankGroups(ctx)
}

// A worker picks among the calls that one goroutine visits.
type worker struct {
	query *Query
	out   *sorter.Writer
	tally *tally
	// scope is nil without a condition, and groups without fields to group by.
	scope  *expression.Scope
	groups *groups

	row    row.Row
	packer *packer
}

func (w *worker) visit(c *calls.Call, found []*ledger.Entry) {
	var findings []string
	for _, f := range found {
		findings = append(findings, f.Rule.ID)
	}
	r := &w.row
	r.Load(c, findings)
	r.SetDefects(ledger.DefectsOf(found))
	w.tally.calls++
	if !w.picks(r) {
		return
	}
	w.tally.addPicked(r)
	if w.groups != nil {
		w.groups.add(r, w.term(r), w.tally)
		return
	}
	w.out.Add(keyOf(r), w.packer.pack(r, w.query.Brief))
}

func (w *worker) picks(r *row.Row) bool {
	q := w.query
	if !q.fits(r) {
		return false
	}
	if q.hasWindow() && r.Time() == 0 {
		w.tally.untimed++
		return false
	}
	if !q.inWindow(r.Time()) {
		return false
	}
	if q.Where == nil {
		return true
	}
	w.scope.Load(r)
	isTrue, err := w.scope.EvaluateAny(q.Where)
	if err != nil {
		w.tally.failures.add(r, err.Error)
		return false
	}
	w.tally.evaluated++
	return isTrue
}

// term returns what a row adds to the sum. The tally notes a row that gives no number.
func (w *worker) term(r *row.Row) (term sum) {
	if w.query.Sum == nil {
		return term
	}
	w.scope.Load(r)
	number, err := w.scope.EvaluateNumber(w.query.Sum)
	if err == nil {
		term, err = newSum(number)
	}
	if err != nil {
		w.tally.unsummed.add(r, err.Error)
	}
	return term
}
