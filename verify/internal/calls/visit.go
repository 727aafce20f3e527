package calls

import (
	"context"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// maxPasses bounds the passes. The first may show that IDs restart, the second
// which logs are layers, and the third what the calls of those layers show.
const maxPasses = 4

// A Visitor is used by one goroutine. Either function may be nil.
type Visitor struct {
	// Call is given every call, whatever its standing.
	Call func(*Call)
	// Record is given each remark and each record without an ID, with the
	// scenario of the request that it names.
	Record func(r *model.Record, scenario string)
}

// A Pass is what its visitors add up in one walk over all calls.
type Pass interface {
	// NewVisitors returns the visitors of one goroutine, which see each call in this order.
	NewVisitors() []Visitor
}

// Options are those of one walk.
type Options struct {
	Workers  int
	Progress func(done, total int)
}

// Visit hands every call in the store to the visitors of a new pass. If the
// calls show that the pass rested on a wrong assumption, it is thrown away and
// another is made. Visit returns the last.
func Visit[P Pass](
	ctx context.Context, store *link.Store, e *evidence.Evidence, options Options, newPass func() P,
) (pass P, survey *Survey, err error) {
	assumed := new(Assumptions)
	for range maxPasses {
		pass = newPass()
		survey, err = walk(ctx, store, e, assumed, options, pass)
		if err != nil {
			break
		}
		assumed = survey.revise()
		if assumed == nil {
			break
		}
	}
	return pass, survey, err
}

func walk(
	ctx context.Context, store *link.Store, e *evidence.Evidence, assumed *Assumptions, options Options, pass Pass,
) (*Survey, error) {
	workers := make([]*worker, options.Workers)
	visits := make([]func(link.Group), options.Workers)
	for i := range workers {
		workers[i] = newWorker(e, assumed, pass.NewVisitors())
		visits[i] = workers[i].visitGroup
	}
	if err := store.Each(ctx, visits, options.Progress); err != nil {
		return nil, err
	}
	total := newSurvey(assumed)
	for _, w := range workers {
		total.merge(w.survey)
	}
	return total, total.chosen.check(e)
}
