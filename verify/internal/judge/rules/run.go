package rules

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

// unarrivedCause says why an allowed call of govverify run never reached the witness. Any other call gets an empty cause.
func unarrivedCause(c *calls.Call, allow *model.Record) Cause {
	switch {
	case !calls.IsOfRun(allow):
		return Cause{}
	case c.Evidence.Has(model.Arrival):
		return Cause{ID: "call-lost"}
	}
	return Cause{ID: "tools-elsewhere"}
}

// unpairedCause says why a call of a run cannot be judged, if the reason is one that only a run has.
func unpairedCause(c *calls.Call) Cause {
	switch {
	case slices.ContainsFunc(c.Receipts, calls.StatesDoubt):
		return Cause{ID: "arrival-doubted"}
	case c.Evidence.HasRun && calls.IsUnjoined(c.Records):
		return Cause{ID: "logs-unjoined"}
	}
	return Cause{}
}
