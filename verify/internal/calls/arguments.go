package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// maxStated is how many sources' arguments an execution is compared with.
const maxStated = 16

// Arguments says whether what ran had the arguments that were decided on.
type Arguments struct {
	// Fit is Unknown if there was nothing to compare.
	Fit model.Effect
	// Misfit is the first record of an execution with other arguments.
	Misfit *model.Record
	// Hashed is a record in the failed comparison whose hash has an uncertain recipe, or nil.
	Hashed *model.Record
	// fitted[0] is a record whose hash matched arguments in clear, and fitted[1] is one whose hash matched a hash.
	fitted [2]*model.Record
}

// compareArguments compares the arguments of each arrival and each invoked receipt with those of the decisions. If no
// decision states arguments, it compares each arrival with the agent's receipt.
func (c *Call) compareArguments() {
	c.addStated(c.Decisions, func(d *model.Record) bool { return d.IsAllow() && c.IsInTime(d) })
	if len(c.stated) == 0 {
		c.addStated(c.Decisions, isAllow)
	}
	if len(c.stated) == 0 {
		c.addStated(c.Decisions, func(d *model.Record) bool { return IsHold(d) || c.Allows == 0 && c.Denials > 0 })
	}
	isByReceipt := len(c.stated) == 0
	if isByReceipt {
		c.addStated(c.Receipts, standsForAllow)
	}
	for _, r := range c.Records {
		if len(c.stated) == 0 || len(r.Arguments) == 0 || !r.IsExecution() || isByReceipt && isReceipt(r) {
			continue
		}
		stated := c.statedFor(r)
		if stated == nil {
			c.Arguments.Fit, c.Arguments.Misfit = model.No, r
			c.Arguments.Hashed = firstOf(append(slices.Clone(c.stated), r), c.hasUncertainHash)
			return
		}
		c.Arguments.Fit = model.Yes
		switch {
		case stated.IsHashOnly && r.IsHashOnly:
			c.Arguments.fitted[1] = stated
		case stated.IsHashOnly && !c.comparer.IsEmpty(r):
			c.Arguments.fitted[0] = stated
		case r.IsHashOnly && !c.comparer.IsEmpty(stated):
			c.Arguments.fitted[0] = r
		}
	}
}

func (c *Call) hasUncertainHash(r *model.Record) bool {
	return r.IsHashOnly && !r.Event.Producer.KnownRecipe && !c.Evidence.FileOf(r).HasKnownRecipe
}

// addStated keeps one record of each source, since a source states one set of arguments for a call.
func (c *Call) addStated(records []*model.Record, counts func(*model.Record) bool) {
	for _, r := range records {
		isSameSource := func(other *model.Record) bool { return c.SameSource(r, other) }
		if len(r.Arguments) > 0 && counts(r) && len(c.stated) < maxStated && !slices.ContainsFunc(c.stated, isSameSource) {
			c.stated = append(c.stated, r)
		}
	}
}

// statedFor returns the record in c.stated that has r's arguments, or nil.
func (c *Call) statedFor(r *model.Record) *model.Record {
	return firstOf(c.stated, func(d *model.Record) bool { return c.comparer.Compare(r, d) == model.Yes })
}

// HasOtherArguments reports whether a record has arguments, and no source decided on them.
func (c *Call) HasOtherArguments(r *model.Record) bool {
	return len(c.stated) > 0 && len(r.Arguments) > 0 && c.statedFor(r) == nil
}

// MayBeRecipe reports whether an unknown hash recipe could explain why the arguments differ. It cannot if a hash in the
// same log passed the same kind of comparison for some call.
func (c *Call) MayBeRecipe() bool {
	a := &c.Arguments
	if a.Hashed == nil {
		return false
	}
	kind := fitsInClear
	if a.Misfit.IsHashOnly && a.Hashed != a.Misfit {
		kind = fitsHash
	}
	return !c.Survey.has(fact{kind: kind, log: c.Evidence.FileOf(a.Hashed).Log})
}
