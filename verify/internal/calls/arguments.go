package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// Arguments says whether what ran had the arguments that were decided on.
type Arguments struct {
	// Fit is Unknown if there was nothing to compare.
	Fit model.Effect
	// Misfit is the first record of an execution with other arguments.
	Misfit *model.Record
	// ByHash says that a hash was compared, so that a misfit may be due to an unknown recipe.
	// It is false for a misfit between records that govverify wrote.
	ByHash bool
}

// compareArguments holds each arrival, and each receipt that says invoked, against the decisions. Where
// those state no arguments, it holds each arrival against what the agent says that it sent.
func (c *Call) compareArguments() {
	c.Arguments = Arguments{}
	c.findStated()
	isByReceipt := len(c.stated) == 0
	if isByReceipt {
		c.addSent()
	}
	if len(c.stated) == 0 {
		return
	}
	for _, r := range c.Records {
		if len(r.Arguments) == 0 || isDecision(r) || !IsYes(r) || isByReceipt && isReceipt(r) {
			continue
		}
		byHash := r.HasHashOnly() || slices.ContainsFunc(c.stated, (*model.Record).HasHashOnly)
		if c.fit(r) == model.No {
			mayBeRecipe := hasForeignRecipe(r) || slices.ContainsFunc(c.stated, hasForeignRecipe)
			c.Arguments = Arguments{Fit: model.No, Misfit: r, ByHash: byHash && mayBeRecipe}
			return
		}
		c.Arguments = Arguments{Fit: model.Yes, ByHash: byHash || c.Arguments.ByHash}
	}
}

func hasForeignRecipe(r *model.Record) bool { return !r.Event.Producer.KnownRecipe }

// findStated keeps, for each source, an allow that states the arguments. Failing
// that it keeps a hold or, if there is no allow at all, a denial.
func (c *Call) findStated() {
	c.stated = c.stated[:0]
	c.addStated(Covers)
	if len(c.stated) == 0 && c.Denials > 0 {
		c.addStated(func(d *model.Record) bool { return IsHold(d) || c.Allows == 0 })
	}
}

// addStated needs one decision of each source, since within a call it states only one set of arguments.
func (c *Call) addStated(counts func(*model.Record) bool) {
	for _, d := range c.Decisions {
		if len(d.Arguments) == 0 || !counts(d) || len(c.stated) == maxCompared {
			continue
		}
		if !slices.ContainsFunc(c.stated, func(other *model.Record) bool { return c.SameSource(d, other) }) {
			c.stated = append(c.stated, d)
		}
	}
}

// addSent takes the receipts that stand for an allow. Their arguments are those that the agent sent, after any hook.
func (c *Call) addSent() {
	for _, r := range c.Receipts {
		if standsForAllow(r) && len(r.Arguments) > 0 && len(c.stated) < maxCompared {
			c.stated = append(c.stated, r)
		}
	}
}

// fit says whether a record has the arguments that some source decided on.
func (c *Call) fit(r *model.Record) (fit model.Effect) {
	for _, d := range c.stated {
		fit = c.matcher.Compare(r, d)
		if fit != model.No {
			break
		}
	}
	return fit
}
