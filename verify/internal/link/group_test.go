package link_test

import (
	"errors"
	"testing"

	"github.com/govverify/govverify/verify/internal/link"
)

func TestAGroupThatIsStoredAgainComesBackUnchanged(t *testing.T) {
	entries := []entry{allow(10).under("a"), arrival(11).under("b").alias("a"), deny(12).under("c")}
	store := stored(t, entries)
	if _, err := store.Chain(t.Context(), evidenceOf(entries)); err != nil {
		t.Fatal(err)
	}
	sibling := store.Sibling()
	defer func() { _ = sibling.Close() }()
	out := sibling.NewWriter()
	var done, total int
	err := store.Each(t.Context(), func() func(link.Group) { return out.AddGroup }, func(n, of int) { done, total = n, of })
	if err = errors.Join(err, out.Flush()); err != nil {
		t.Fatal(err)
	}
	if got := groupsIn(t, sibling, linesAndLink); got != "1 2 chained | 3 exact" {
		t.Errorf("got %q", got)
	}
	if done == 0 || done != total {
		t.Errorf("the progress ended at %d of %d", done, total)
	}
}
