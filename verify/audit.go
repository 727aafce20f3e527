package verify

import (
	"cmp"
	"context"
	"errors"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/calls/search"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/explain/ledger"
	"github.com/govverify/govverify/verify/internal/explain/reach"
	"github.com/govverify/govverify/verify/internal/explain/replayed"
	"github.com/govverify/govverify/verify/internal/judge"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/prove"
	"github.com/govverify/govverify/verify/internal/prove/check"
	"github.com/govverify/govverify/verify/internal/prove/team"
)

// An addition is what a command wants of an audit, beyond the judgement. It is
// asked for anew for each pass over the calls.
type addition struct {
	// lists, if set, says which findings are listed.
	lists func(*catalogue.Finding) bool
	// newVisitor, if set, returns one goroutine's visitor, which sees each call after the judge has.
	newVisitor func(*ledger.Worker) calls.Visitor
}

// A pass is the visitors of one walk over the calls.
type pass struct {
	setup   *setup
	summary *rules.Summary
	judge   *judge.Judge
	workers []*judge.Worker
	ledger  *ledger.Ledger
	names   explain.Names
	// collector is nil if there is no result to replay.
	collector *prove.Collector
	reach     *reach.Gatherer
	team      *team.Check
	addition  addition
}

func (p *pass) newVisitors() []calls.Visitor {
	clerk := p.ledger.NewWorker()
	worker := p.judge.NewWorker(clerk.Add)
	p.workers = append(p.workers, worker)
	visitors := []calls.Visitor{clerk.Visitor(), worker.Visitor()}
	if p.collector != nil {
		visitors = append(visitors, p.collector.NewVisitor(func(c *check.Call) {
			worker.Mark(c)
			clerk.Describe(c)
		}))
	}
	// A team's rules come after the replay, since they say nothing about the benchmark's scenarios.
	visitors = append(visitors, p.setup.teamVisitor(p.team, worker), p.names.NewVisitor(), p.reach.NewVisitor(clerk))
	if p.addition.newVisitor != nil {
		visitors = append(visitors, p.addition.newVisitor(clerk))
	}
	return visitors
}

// weigh returns the severity and the message of the gravest finding that a call would get.
func (p *pass) weigh(c *calls.Call) (finding.Severity, string) {
	worst := p.judge.Weigh(c)
	if worst.Rule == nil {
		return "", ""
	}
	return worst.Finding.Severity, p.setup.catalogue.Find(worst.Rule.ID).Tell(p.summary, worst.Finding, c).Message
}

// audit judges the calls and the evidence. newAddition may be nil.
func (s *reading) audit(ctx context.Context, newAddition func() addition) (_ *explain.Audit, err error) {
	check := team.NewCheck(s.setup.team, s.evidence, s.setup.memory/8, s.setup.workers)
	defer func() { err = errors.Join(err, check.Close()) }()
	summary := &rules.Summary{Evidence: s.evidence.Evidence, UndeclaredKeys: s.undeclaredKeys}
	adviser := explain.Adviser{Summary: summary, Evidence: s.evidence, Suggestions: s.suggestions}
	var p *pass
	// Only a team's limit needs a second pass, and only if some calls exceed it.
	for again := true; again; {
		check.BeginPass()
		p = &pass{setup: s.setup, summary: summary, team: check, collector: prove.NewCollector(summary.Evidence), reach: reach.New()}
		if newAddition != nil {
			p.addition = newAddition()
		}
		p.ledger = ledger.New(s.setup.catalogue, ledger.Options{
			MaxFindings: max(cmp.Or(s.setup.options.MaxFindings, DefaultMaxFindings), 0), Lists: p.addition.lists, Tell: adviser.Tell,
		})
		p.judge = judge.New(summary.Evidence, s.setup.catalogue.Checks(), p.ledger.Add)
		summary.Survey, err = calls.Visit(ctx, s.store, summary.Evidence, calls.Pass{
			NewVisitors: p.newVisitors, Weigh: p.weigh, Search: search.Place,
			Progress: func(done, total int) { s.setup.progress("joining", int64(done), int64(total)) },
		})
		if err == nil {
			again, err = check.EndPass(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	summary.Replay = p.collector.Replay()
	replayed.Describe(summary.Replay)
	p.judge.Finish(summary, p.ledger.Add)
	for _, worker := range p.workers {
		p.ledger.AddCoverage(worker)
	}
	p.ledger.Close()
	tools := p.names.Tools()
	return &explain.Audit{
		Evidence: s.evidence, Summary: summary, Catalogue: s.setup.catalogue,
		Judge: p.judge, Ledger: p.ledger, Reach: p.reach, Names: &p.names, Events: &s.events,
		Unevaluated: check.Unevaluated(summary.Survey.ByStatus[calls.Judged], tools), Misspelt: check.Misspelt(tools),
	}, nil
}
