package verify

import (
	"fmt"

	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// maxOtherRuns is how many runs are offered in place of one that the logs lack.
const maxOtherRuns = 10

// A chosenRun is what the records show of the run that --run names.
type chosenRun struct {
	name    string
	isFound bool
	times   record.Tally
	others  bounded.Names
}

func newChosenRun(name string) chosenRun {
	return chosenRun{name: name, others: bounded.NewNames(maxOtherRuns)}
}

func (c *chosenRun) add(r *model.Record) {
	switch c.name {
	case "":
	case r.Event.Run:
		c.isFound = true
		c.times.AddTime(r.Time)
	default:
		c.others.Add(r.Event.Run)
	}
}

func (c *chosenRun) merge(other chosenRun) {
	c.isFound = c.isFound || other.isFound
	c.times.Add(&other.times)
	c.others.Merge(other.others)
}

// check fails if no record is of the run.
func (c *chosenRun) check() error {
	if c.name == "" || c.isFound {
		return nil
	}
	others := c.others.Sorted()
	if len(others) == 0 {
		return fmt.Errorf("--run: no record has the run ID %q, or any other", c.name)
	}
	return fmt.Errorf("--run: no record has the run ID %q; the logs have %s", c.name, phrase.List(others))
}
