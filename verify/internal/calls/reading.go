package calls

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// A Reading is one way to interpret records whose meaning is open. Each bit answers one question.
type Reading uint8

// Each bit states one answer. A clear bit means the opposite.
const (
	// SameDecider says that two logs of one product's decisions are replicas, and not two layers.
	SameDecider Reading = 1 << iota
	// SameReporter says that two logs of one product's arrivals or receipts are replicas, and not two accounts of one call.
	SameReporter
	// Copies says that equal arrivals in two files, or in a log store, are one arrival that was shipped twice.
	Copies
	// AllowCopies says that equal allows of one instant are one allow that was shipped twice.
	AllowCopies
	// ReusedID says that two callers under one ID made two calls.
	ReusedID
)

// A Doubt says that the verdict on a call depends on the reading. The call is judged under the mild one.
type Doubt struct {
	// Open has the bits in question. Mild and Harsh are the readings with the best and the worst verdict.
	Open, Mild, Harsh Reading
	// Harm is the message of the finding under the harsh reading.
	Harm string
}

// openReadings returns the bits of Reading that the current group's records leave open.
func (w *worker) openReadings() (open Reading) {
	e := w.evidence
	var firsts []*model.Record // firsts holds the first record of each source and role in the current run.
	var allow, arrival *model.Record
	for _, r := range w.records {
		firsts = slices.DeleteFunc(firsts, func(first *model.Record) bool { return Differ(first.Event.Run, r.Event.Run) })
		source := e.SourceOf(r)
		first := firstOf(firsts, func(f *model.Record) bool { return f.Event.Role == r.Event.Role && e.SourceOf(f) == source })
		if first == nil {
			first, firsts = r, append(firsts, r)
		}
		if source.Product != "" && e.FileOf(first).Log != e.FileOf(r).Log {
			open |= questionOf(r)
		}
		if isDecision(r) && isOtherCaller(first, r) && e.Settings.Config.RequestIDs == "" {
			open |= ReusedID
		}
		if r.IsAllow() {
			if allow != nil && e.FileOf(r).EqualAllows == "" && mayBeAllowCopy(e, allow, r) {
				open |= AllowCopies
			}
			allow = r
		}
		if r.Event.Role != model.Arrival {
			continue
		}
		if arrival != nil && arrival.Time == r.Time && e.FileOf(r).EqualArrivals == "" && mayBeCopy(arrival, r) {
			open |= Copies
		}
		arrival = r
	}
	// Reused IDs cannot excuse more arrivals than allows.
	if Count(w.records, IsArrived) > Count(w.records, (*model.Record).IsAllow) {
		open &^= ReusedID
	}
	return open
}

func questionOf(r *model.Record) Reading {
	if isDecision(r) {
		return SameDecider
	}
	return SameReporter
}

// isOtherCaller reports whether two records name different people or tenants, with no run ID to tell their calls apart.
func isOtherCaller(a, b *model.Record) bool {
	arePeople := !a.Party.IsService && !b.Party.IsService
	return b.Event.Run == "" && arePeople && (!SameActor(a, b) || Differ(a.Party.Tenant, b.Party.Tenant))
}

// mayBeCopy reports whether two equal arrivals may be one, shipped twice. In one plain file or a witness's log, they are two.
func mayBeCopy(a, b *model.Record) bool {
	return (a.Place.File != b.Place.File || b.IsShipped) && !b.Event.Producer.KnownRecipe
}

// mayBeAllowCopy reports whether two native allows of one instant could be either one allow or two. Equal lines with no
// ID may be two calls, and different lines under one ID may differ only in what a shipper added.
func mayBeAllowCopy(e *evidence.Evidence, a, b *model.Record) bool {
	switch {
	case !b.IsAllow() || !b.Event.Producer.IsNative || a.Time != b.Time || a.Key != b.Key || e.SourceOf(a) != e.SourceOf(b):
		return false
	case len(b.ID) == 0:
		return a.Digest == b.Digest
	}
	return a.Digest != b.Digest && bytes.Equal(a.Aliases, b.Aliases) && attemptOf(a) == attemptOf(b)
}

// attemptOf returns the record's attempt, try and retry fields as JSON.
func attemptOf(r *model.Record) string { return gjson.GetBytes(r.Fields, "[attempt,try,retry]").Raw }

// chooseReading builds the group's calls under every open reading, and keeps those with the mildest verdict. If another
// reading gives a worse verdict, it sets Doubt on the first call that is judged.
func (w *worker) chooseReading(group link.Group, open Reading) {
	doubt := Doubt{Open: open}
	mildest, harshest := len(verdictOrder), -1
	for reading := range open + 1 {
		if reading&^open != 0 {
			continue
		}
		w.addCalls(group, reading)
		weight, harm := w.weighCalls()
		if weight < mildest {
			mildest, doubt.Mild = weight, reading
		}
		// An ID normally names one request, so a reading with reused IDs may soften a verdict and never raises a doubt.
		if weight > harshest && reading&ReusedID == 0 {
			harshest, doubt.Harsh, doubt.Harm = weight, reading, harm
		}
	}
	w.addCalls(group, doubt.Mild)
	judged := slices.IndexFunc(w.calls, func(c *Call) bool { return c.Status == Judged || c.Status == Ambiguous })
	if harshest > mildest && judged >= 0 {
		w.calls[judged].Doubt = &doubt
	}
}

// verdictOrder is 2 for the severities that give FAIL, 1 for INCOMPLETE, and 0 for PASS.
var verdictOrder = map[finding.Severity]int{finding.Critical: 2, finding.Error: 2, finding.Gap: 1}

func (w *worker) weighCalls() (weight int, harm string) {
	for _, c := range w.calls {
		c.isWitnessed = c.findWitness()
		severity, message := w.Weigh(c)
		if verdictOrder[severity] > weight {
			weight, harm = verdictOrder[severity], message
		}
	}
	return weight, harm
}

// A Source is one writer of records under the call's reading. An event that several sources report counts once.
type Source struct {
	evidence.Source
	log int
}

// SourceOf returns the source of one of the call's records.
func (c *Call) SourceOf(r *model.Record) Source {
	s := Source{Source: c.Evidence.SourceOf(r)}
	if s.Product != "" && c.reading&questionOf(r) == 0 {
		s.log = c.Evidence.FileOf(r).Log
	}
	return s
}

// SameSource reports whether one source wrote both records.
func (c *Call) SameSource(a, b *model.Record) bool { return a == b || c.SourceOf(a) == c.SourceOf(b) }

// bySource yields the records of each source, and keeps their order within each.
func (c *Call) bySource(records []*model.Record) iter.Seq[[]*model.Record] {
	return func(yield func([]*model.Record) bool) {
		rest := c.sortedBySource(records)
		for len(rest) > 0 {
			n := len(rest) - len(dropWhile(rest, func(r *model.Record) bool { return c.SameSource(rest[0], r) }))
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

func (c *Call) sortedBySource(records []*model.Record) []*model.Record {
	if !slices.ContainsFunc(records, func(r *model.Record) bool { return !c.SameSource(records[0], r) }) {
		return records
	}
	return slices.SortedStableFunc(slices.Values(records), func(a, b *model.Record) int {
		s, t := c.SourceOf(a), c.SourceOf(b)
		return cmp.Or(strings.Compare(s.Name+s.Product, t.Name+t.Product), strings.Compare(s.Stream, t.Stream), s.log-t.log)
	})
}
