package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// Retries returns the executions that follow one which, by a single source's receipts, ended in an error or a timeout. It
// returns none if the executions differ in their arguments.
func (c *Call) Retries() []*model.Record { return c.retries(false) }

// retries is Retries. With isStrict, the error must precede the retry, or follow it by at most the clock skew.
func (c *Call) retries(isStrict bool) []*model.Record {
	if slices.ContainsFunc(c.Executions, func(e *model.Record) bool { return c.comparer.Compare(c.Executions[0], e) == model.No }) {
		return nil
	}
	return c.fullest(c.Receipts, func(own []*model.Record) (retries []*model.Record) {
		ends := filter(own, func(r *model.Record) bool { return !r.Event.Started && (!IsNo(r) || r.Event.Troubled) })
		// If each execution has its receipt, they are paired in order. Otherwise they are paired by time.
		isOneToOne := len(ends) == len(c.Executions)
		for i := 1; i < len(c.Executions); i++ {
			earlier, e := c.Executions[i-1], c.Executions[i]
			n := 1
			if !isOneToOne {
				n = len(ends) - len(dropWhile(ends, func(r *model.Record) bool { return r.Time < e.Time }))
			}
			isTrouble := func(r *model.Record) bool {
				isLate := isStrict && r.IsTimed() && c.IsTooLate(r, e)
				return r.Event.Troubled && !isLate && (isOneToOne || r.Time >= earlier.Time)
			}
			if slices.ContainsFunc(ends[:n], isTrouble) {
				retries = append(retries, e)
			}
			ends = ends[n:]
		}
		return retries
	})
}

// HasUnexcusedRepeat gives each execution in turn the next allow of one source. It reports whether an execution that is no
// retry is then left without one. A retry takes only an allow that precedes it.
func (c *Call) HasUnexcusedRepeat(allow *model.Record) bool {
	allows := filter(c.Decisions, func(d *model.Record) bool { return d.IsAllow() && c.SameSource(d, allow) })
	retries := c.retries(true)
	for _, e := range c.Executions {
		isRetry := len(retries) > 0 && retries[0] == e
		if isRetry {
			retries = retries[1:]
		}
		switch {
		case len(allows) > 0 && (allows[0].Time <= e.Time || !isRetry && !c.IsTooLate(allows[0], e)):
			allows = allows[1:]
		case !isRetry:
			return true
		}
	}
	return false
}
