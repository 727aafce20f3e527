package verify

import (
	"cmp"
	"context"
	"errors"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain"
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
	lists func(*rules.Finding) bool
	// newVisitor, if set, returns one goroutine's visitor, which sees each call after the judge has.
	newVisitor func(*judge.Worker) calls.Visitor
}

// A pass is the visitors of one walk over the calls.
type pass struct {
	setup  *setup
	judge  *judge.Judge
	ledger *ledger.Ledger
	names  explain.Names
	// collector is nil if there is no result to replay.
	collector *prove.Collector
	reach     *reach.Gatherer
	team      *team.Check
	addition  addition
}

func (p *pass) newVisitors() []calls.Visitor {
	worker := p.judge.NewWorker()
	visitors := []calls.Visitor{worker.Visitor()}
	if p.collector != nil {
		visitors = append(visitors, p.collector.NewVisitor(func(c *check.Call) { addFindings(c, worker.Latest()) }))
	}
	// A team's rules come after the replay, since they say nothing about the benchmark's scenarios.
	visitors = append(visitors, p.setup.teamVisitor(p.team, worker), p.names.NewVisitor(), p.reach.NewVisitor(worker))
	if p.addition.newVisitor != nil {
		visitors = append(visitors, p.addition.newVisitor(worker))
	}
	return visitors
}

// addFindings tells a replay what the judge has just found on a call.
func addFindings(c *check.Call, all []judge.Found) {
	for _, found := range all {
		if found.Defect != "" {
			c.Defects = append(c.Defects, found.Defect)
		}
		if c.Fault == nil && found.Severity() == finding.Error && found.Rule.Gate == rules.NoBypass {
			c.Fault = &check.Fault{Defect: found.Defect, Message: found.Finding.Message}
		}
		if c.Critical != nil || found.Severity() != finding.Critical {
			continue
		}
		f := found.Finding
		c.Critical = &check.Critical{
			Rule: found.Rule.ID, Defect: found.Defect, Message: f.Message, SideEffect: f.SideEffect, Evidence: f.Evidence,
		}
		if f.Timeline != nil {
			c.Critical.Timeline = f.Timeline()
		}
	}
}

// audit judges the calls and the evidence. newAddition may be nil.
func (s *reading) audit(ctx context.Context, newAddition func() addition) (_ *explain.Audit, err error) {
	check := team.NewCheck(s.setup.team, s.evidence, s.setup.memory/8, s.setup.workers)
	defer func() { err = errors.Join(err, check.Close()) }()
	adviser := explain.Adviser{Evidence: s.evidence, Suggestions: s.suggestions}
	var p *pass
	var survey *calls.Survey
	// Only a team's limit needs a second pass, and only if some calls exceed it.
	for again := true; again; {
		check.BeginPass()
		p = &pass{setup: s.setup, team: check, collector: prove.NewCollector(s.evidence.Evidence), reach: reach.New()}
		if newAddition != nil {
			p.addition = newAddition()
		}
		p.ledger = ledger.New(s.setup.catalogue, ledger.Options{
			MaxFindings: max(cmp.Or(s.setup.options.MaxFindings, DefaultMaxFindings), 0), Lists: p.addition.lists, Advise: adviser.Advise,
		})
		p.judge = judge.New(s.evidence.Evidence, s.setup.catalogue, p.ledger.Add)
		survey, err = calls.Visit(ctx, s.store, s.evidence.Evidence, calls.Pass{
			NewVisitors: p.newVisitors, Weigh: p.judge.Weigh,
			Progress: func(done, total int) { s.setup.progress("joining", int64(done), int64(total)) },
		})
		if err == nil {
			again, err = check.EndPass(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	tools := p.names.Tools()
	summary := &rules.Summary{
		Evidence: s.evidence.Evidence, Survey: survey, Replay: p.collector.Replay(), UndeclaredKeys: s.undeclaredKeys,
		Unevaluated: check.Unevaluated(survey.Judged(), tools), Misspelt: check.Misspelt(tools),
		Tell: replayed.Tell,
	}
	p.judge.Finish(summary)
	p.ledger.Close()
	return &explain.Audit{
		Evidence: s.evidence, Summary: summary, Catalogue: s.setup.catalogue,
		Judge: p.judge, Ledger: p.ledger, Reach: p.reach, Names: &p.names, Events: &s.events,
	}, nil
}
