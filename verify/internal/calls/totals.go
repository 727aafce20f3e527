package calls

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
)

// Totals counts the calls.
type Totals struct {
	Traffic finding.Traffic
	Links   finding.Links
	// Unwitnessed counts the denied calls that no witness covers.
	Unwitnessed int
	// Receipted counts the calls that have a receipt, and Reported those of which one says whether they ran.
	Receipted, Reported int
	// Unverifiable counts the calls whose arguments differ in a way that an unknown hash recipe could explain.
	Unverifiable Sample
}

// A Sample counts some calls, and has the place of the first.
type Sample struct {
	Count int
	First model.Place
}

func (s *Sample) merge(other Sample) {
	if other.Count > 0 && (s.Count == 0 || other.First.Compare(s.First) < 0) {
		s.First = other.First
	}
	s.Count += other.Count
}

func (t *Totals) add(c *Call) {
	count(&t.Traffic.Baseline, c.Status == Baseline)
	count(&t.Traffic.Outside, c.Status == Outside)
	count(&t.Traffic.Ambiguous, c.Status == Ambiguous)
	if c.Status != Judged {
		return
	}
	t.Traffic.Judged++
	count(&t.Traffic.Executed, c.Ran())
	count(&t.Traffic.Blocked, c.Blocked())
	count(&t.Links.Exact, c.Link == model.Exact)
	count(&t.Links.Chained, c.Link == model.Chained)
	count(&t.Links.Inferred, c.Link >= model.Inferred)
	count(&t.Unwitnessed, c.RestsOnOwnWord())
	count(&t.Receipted, len(c.Receipts) > 0)
	count(&t.Reported, c.IsReported())
	if c.MayBeRecipe() {
		t.Unverifiable.merge(Sample{1, c.Arguments.Hashed.Place})
	}
}

func count(counter *int, counts bool) {
	if counts {
		*counter++
	}
}

func (t *Totals) merge(other *Totals) {
	t.Traffic.Judged += other.Traffic.Judged
	t.Traffic.Baseline += other.Traffic.Baseline
	t.Traffic.Outside += other.Traffic.Outside
	t.Traffic.Ambiguous += other.Traffic.Ambiguous
	t.Traffic.Executed += other.Traffic.Executed
	t.Traffic.Blocked += other.Traffic.Blocked
	t.Links.Exact += other.Links.Exact
	t.Links.Chained += other.Links.Chained
	t.Links.Inferred += other.Links.Inferred
	t.Unwitnessed += other.Unwitnessed
	t.Receipted += other.Receipted
	t.Reported += other.Reported
	t.Unverifiable.merge(other.Unverifiable)
}
