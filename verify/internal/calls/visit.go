package calls

import (
	"context"
	"errors"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// A Visitor receives the calls and records of one goroutine. Either function may be nil.
type Visitor struct {
	// Call is given every call, whatever its status.
	Call func(*Call)
	// Record is given each remark and each record that is in no call, with the scenario of the request that it names.
	Record func(r *model.Record, scenario string)
}

// A Pass is one walk over all calls.
type Pass struct {
	// NewVisitors returns the visitors of one goroutine, which see each call in this order.
	NewVisitors func() []Visitor
	// Weigh returns the severity and the message of the gravest finding that a call would get.
	Weigh    func(*Call) (finding.Severity, string)
	Search   Search
	Progress func(done, total int)
}

// Visit hands every call in the store to the visitors, once.
//
// Most calls are judged on their own records, and are handed over at once. The others need the
// survey of all calls, as when a witness may not cover their tool. They wait until it is complete.
func Visit(ctx context.Context, store *link.Store, e *evidence.Evidence, pass Pass) (_ *Survey, err error) {
	waiting := store.Sibling()
	defer func() { err = errors.Join(err, waiting.Close()) }()
	var workers []*worker
	err = store.Each(ctx, func() func(link.Group) {
		w := &worker{evidence: e, Pass: pass, visitors: pass.NewVisitors(), comparer: store.Codec.NewComparer()}
		w.survey, w.waiting = new(Survey), waiting.NewWriter()
		workers = append(workers, w)
		return w.visitGroup
	}, pass.Progress)
	survey := new(Survey)
	for _, w := range workers {
		err = errors.Join(err, w.waiting.Flush())
		survey.merge(w.survey)
		w.survey, w.waiting = survey, nil
	}
	if err != nil {
		return nil, err
	}
	next := 0
	err = waiting.Each(ctx, func() func(link.Group) {
		next++
		return workers[next-1].visitGroup
	}, nil)
	for _, w := range workers {
		survey.Totals.merge(&w.totals)
	}
	return survey, err
}
