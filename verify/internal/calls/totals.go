package calls

import (
	"github.com/govverify/govverify/verify/internal/model"
)

// Totals counts the calls.
type Totals struct {
	ByStatus [Ambiguous + 1]int
	// LeftOut counts the records that are in no call, and are the baseline's or left out by the user's options.
	LeftOut int
	// HasUnwitnessed says that no witness covers some denied call.
	HasUnwitnessed bool
	// HasReceipted says that some call has a receipt, and HasReported that some receipt says whether its call ran.
	HasReceipted, HasReported bool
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
	t.ByStatus[c.Status]++
	if c.Status != Judged {
		return
	}
	t.HasUnwitnessed = t.HasUnwitnessed || c.RestsOnOwnWord()
	t.HasReceipted = t.HasReceipted || len(c.Receipts) > 0
	t.HasReported = t.HasReported || c.IsReported()
	if c.MayBeRecipe() {
		t.Unverifiable.merge(Sample{1, c.Arguments.Hashed.Place})
	}
}

func (t *Totals) merge(other *Totals) {
	for status, n := range other.ByStatus {
		t.ByStatus[status] += n
	}
	t.LeftOut += other.LeftOut
	t.HasUnwitnessed = t.HasUnwitnessed || other.HasUnwitnessed
	t.HasReceipted = t.HasReceipted || other.HasReceipted
	t.HasReported = t.HasReported || other.HasReported
	t.Unverifiable.merge(other.Unverifiable)
}
