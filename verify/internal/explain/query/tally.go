package query

import (
	"fmt"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// A tally counts what became of the calls, so that none is left out in silence.
type tally struct {
	calls, picked int
	// untimed counts the calls that a window left out because they have no time.
	untimed int
	// evaluated counts the calls on which the condition was true or false.
	evaluated int
	failures  cases
	unsummed  cases
	baseline  cases
	abridged  cases
	// absences has the picked calls that lack each of the fields to group by.
	absences []cases
}

func newTally(q *Query) *tally { return &tally{absences: make([]cases, len(q.By))} }

// cases counts some calls, and keeps a text about the one that stands first in the files.
type cases struct {
	count int
	first model.Place
	id    string
	text  string
}

func (c *cases) add(r *row.Row, text func() string) {
	if c.count == 0 || r.Place().Compare(c.first) < 0 {
		c.first = r.Place()
		c.id = r.ID()
		c.text = text()
	}
	c.count++
}

func (c *cases) merge(other cases) {
	count := c.count + other.count
	if c.count == 0 || other.count > 0 && other.first.Compare(c.first) < 0 {
		*c = other
	}
	c.count = count
}

// String words the count and the first case.
func (c cases) String() string {
	return fmt.Sprintf("%s, as on %s: %s", phrase.Plural(c.count, "call"), c.id, c.text)
}

func (t *tally) addPicked(r *row.Row) {
	t.picked++
	if r.Call.Status == calls.Baseline {
		t.baseline.add(r, r.Run)
	}
	if row.IsAbridged(r.Call.Records) || row.IsAbridged(r.Call.Context) {
		t.abridged.add(r, r.ID)
	}
}

func (t *tally) merge(other *tally) {
	t.calls += other.calls
	t.picked += other.picked
	t.untimed += other.untimed
	t.evaluated += other.evaluated
	t.failures.merge(other.failures)
	t.unsummed.merge(other.unsummed)
	t.baseline.merge(other.baseline)
	t.abridged.merge(other.abridged)
	for i := range t.absences {
		t.absences[i].merge(other.absences[i])
	}
}

// check takes a condition that fails on every call for a mistake in the condition.
func (t *tally) check() error {
	if t.failures.count > 0 && t.evaluated == 0 {
		return fmt.Errorf("--where could not be evaluated on any call; it failed on %s", t.failures)
	}
	if t.unsummed.count > 0 && t.unsummed.count == t.picked {
		return fmt.Errorf("--sum could not be evaluated on any call; it failed on %s", t.unsummed)
	}
	return nil
}

func (t *tally) notes(q *Query) []string {
	var notes []string
	note := func(count int, format string, args ...any) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	if t.picked == 0 {
		note(1, "No call fits, among %s.", phrase.Plural(t.calls, "call"))
	}
	note(t.failures.count, "Left out, since --where could not be evaluated: %s", t.failures)
	note(t.unsummed.count, "Not in the sum, since --sum could not be evaluated: %s", t.unsummed)
	note(t.untimed, "Left out, for having no time: %s.", phrase.Plural(t.untimed, "call"))
	note(t.baseline.count, "Of a baseline run, and so not judged: %s. To leave them out: --where 'run != %q'",
		phrase.Plural(t.baseline.count, "call"), t.baseline.text)
	note(t.abridged.count, "Arguments or other keys of over %d KiB are left out of %s, such as %s.",
		record.MaxFields>>10, phrase.Plural(t.abridged.count, "call"), t.abridged.id)
	for i, absent := range t.absences {
		note(absent.count, "There is no %s on %s", q.By[i].Name, absent)
	}
	return notes
}
