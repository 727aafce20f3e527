package row

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

// Turns returns how many times the call ran, and 1 for a call that never did.
func (r *Row) Turns() int { return max(len(r.Call.Executions), 1) }

// Time returns that of the earliest record or, after the first turn, of the execution.
// It is in nanoseconds since 1970, and 0 if it is not on record.
func (r *Row) Time() int64 {
	if r.Turn > 0 {
		return r.Call.Executions[r.Turn].Time
	}
	for _, rec := range r.Call.Records {
		if rec.Time != 0 {
			return rec.Time
		}
	}
	return 0
}

// RunTime returns when this turn ran, where that is on record, and otherwise Time.
func (r *Row) RunTime() int64 {
	if !r.Ran() {
		return r.Time()
	}
	return cmp.Or(r.Call.Executions[r.Turn].Time, r.Time())
}

// Arguments returns this turn's arguments as JSON, or null if no record has them in clear.
// Those that ran come before those that were decided on.
func (r *Row) Arguments() []byte {
	if r.Ran() && hasArguments(r.Call.Executions[r.Turn]) {
		return r.Call.Executions[r.Turn].ClearArguments
	}
	if r.Turns() == 1 {
		return firstArguments(r.believed)
	}
	if len(r.lent) == 0 {
		r.lendArguments()
	}
	return r.lent[r.Turn]
}

// lendArguments finds arguments for the executions whose own records have none. One
// execution's are not taken for another's, unless a decision has tied the call to them.
func (r *Row) lendArguments() {
	c := r.Call
	var told []*model.Record
	for _, list := range [][]*model.Record{c.Arrivals, c.Receipts} {
		told = slices.DeleteFunc(slices.Clone(list), func(rec *model.Record) bool {
			return !hasArguments(rec) || !calls.IsYes(rec)
		})
		if len(told) == r.Turns() {
			for _, rec := range told {
				r.lent = append(r.lent, rec.ClearArguments)
			}
			return
		}
	}
	shared := firstArguments(c.Decisions)
	known := firstArguments(r.believed)
	differs := func(rec *model.Record) bool { return !bytes.Equal(rec.ClearArguments, known) }
	if c.Arguments.Fit == model.Yes || len(told) > r.Turns() && !slices.ContainsFunc(told, differs) {
		shared = known
	}
	for range r.Turns() {
		r.lent = append(r.lent, shared)
	}
}

func hasArguments(rec *model.Record) bool { return len(rec.ClearArguments) > 0 }

func firstArguments(records []*model.Record) []byte {
	i := slices.IndexFunc(records, hasArguments)
	if i < 0 {
		return null
	}
	return records[i].ClearArguments
}
