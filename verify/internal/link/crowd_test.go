package link_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
)

func TestHowAnIDWithManyRecordsIsDivided(t *testing.T) {
	t.Parallel()
	size := func(g link.Group) string {
		switch {
		case g.Crowd > 0:
			return fmt.Sprint("line ", g.Records[0].Place.Line, " for ", g.Crowd)
		case g.IsPart:
			return fmt.Sprint("a part of ", len(g.Records))
		}
		return fmt.Sprint("all ", len(g.Records))
	}
	for name, c := range map[string]struct {
		first []entry
		want  string
	}{
		"not at the limit":           {nil, "all 10000"},
		"by run":                     {[]entry{deny(10).inRun("b").inSession("a")}, "a part of 1 | a part of 10000"},
		"by session":                 {[]entry{deny(10).inRun("a").inSession("b")}, "a part of 1 | a part of 10000"},
		"not if a record has no run": {[]entry{deny(10).inSession("a")}, "line 1 for 10001"},
		"not if one has no session":  {[]entry{note(10).elsewhere().inRun("a")}, "line 2 for 10001"},
		"a remark stands on its own": {[]entry{logged(tool, model.Secret, model.Unknown, 10)}, "a part of 1 | a part of 10000"},
	} {
		entries := slices.Concat(c.first, slices.Repeat([]entry{arrival(11).inRun("a").inSession("a")}, link.MaxRecords))
		for i := range entries {
			entries[i] = entries[i].under("r1")
		}
		if got := groupsIn(t, stored(t, entries), size); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
