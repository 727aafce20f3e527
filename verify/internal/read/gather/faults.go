package gather

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/parse"
)

// faultWords has the kind of each of a bundle's faults, and what a message says of its file.
var faultWords = map[bundle.FaultKind]struct {
	kind      evidence.FaultKind
	predicate string
}{
	bundle.Unreadable:       {evidence.Unreadable, "cannot be read"},
	bundle.NoChecksums:      {evidence.NoChecksums, "guards nothing"},
	bundle.Mismatch:         {evidence.Mismatch, "has changed"},
	bundle.Absent:           {evidence.Absent, "is missing"},
	bundle.Malformed:        {evidence.Malformed, "has a bad line"},
	bundle.Unlisted:         {evidence.Unlisted, "is unguarded"},
	bundle.Unsealed:         {evidence.Unsealed, "is unguarded"},
	bundle.Unsigned:         {evidence.Unsigned, "is unguarded"},
	bundle.SignatureMissing: {evidence.SignatureMissing, "is missing"},
	bundle.SignatureInvalid: {evidence.SignatureInvalid, "is not accepted"},
	bundle.PinMalformed:     {evidence.PinMalformed, "pins nothing"},
}

// PartialExport is the cause of a fault in a file that is whole, and says that it lacks records.
const PartialExport = "partial-export"

func (e *Inventory) gatherFaults() {
	e.HasChecksums, e.IsSigned = e.Integrity.Checksums > 0, e.Integrity.Signed
	for _, f := range e.Integrity.Faults {
		e.addFault(f)
	}
	rows := e.exportedRows()
	hasPages := slices.ContainsFunc(e.Items, func(item *read.Item) bool { return parse.HasPages(&item.Tally) })
	hasAliases := slices.ContainsFunc(e.Items, func(item *read.Item) bool { return len(item.Declared.IDs) > 0 && item.Aliased > 0 })
	for _, item := range e.Items {
		isKnown := func(f bundle.Fault) bool { return f.Kind == bundle.Unreadable && f.File == item.Name }
		if item.Fault != nil && !slices.ContainsFunc(e.Integrity.Faults, isKnown) {
			e.addFault(*item.Fault)
		}
		if rows[item.HitsTotal] < item.HitsTotal {
			hits := phrase.Plural(item.HitsTotal, "hit")
			e.addFileFault(evidence.Unreadable, item.Name, PartialExport, fmt.Sprintf("is a partial export: it has %d of %s", rows[item.HitsTotal], hits))
		}
		if item.HasErrorAnswer && hasPages {
			e.addFileFault(evidence.Unreadable, item.Name, PartialExport, "is a partial export: the store answered a page with an error")
		}
		if len(item.Declared.IDs) > 0 && !hasAliases && item.Total() > 0 {
			e.addFileFault(evidence.AliasAbsent, item.Name, "refused", "has no other ID in the keys that are listed under ids")
		}
	}
	e.addCheckout("--checkout", e.Checkout, nil)
	for _, name := range slices.Sorted(maps.Keys(e.Integrity.Manifests)) {
		if e.IsBundle {
			e.addCheckout(name, e.Integrity.Manifests[name].Checkout, []finding.Location{{File: name}})
		}
	}
}

// exportedRows adds up the pages of each search, which is known by its total.
func (e *Inventory) exportedRows() map[int]int {
	rows := map[int]int{}
	for _, item := range e.Items {
		rows[item.HitsTotal] += item.Hits
	}
	return rows
}

func (e *Inventory) addFileFault(kind evidence.FaultKind, file, cause, predicate string) {
	e.Faults = append(e.Faults, evidence.Fault{
		Kind: kind, File: file, Cause: cause, Message: file + " " + predicate, Evidence: []finding.Location{{File: file}},
	})
}

func (e *Inventory) addFault(f bundle.Fault) {
	words, at := faultWords[f.Kind], finding.Location{File: f.File, Line: f.Line}
	fault := evidence.Fault{Kind: words.kind, File: f.File, Observed: f.Detail, Evidence: []finding.Location{at}}
	if f.Source != "" {
		at.Line = 0
		fault.Evidence = []finding.Location{at, {File: f.Source, Line: f.Line}}
	}
	if f.Kind == bundle.Absent {
		fault.Evidence = fault.Evidence[1:]
	}
	if f.Kind == bundle.Mismatch || f.Kind == bundle.Malformed {
		fault.Detail = f.Detail // A waiver for one edit must not cover the next.
	}
	fault.Message = fmt.Sprintf("%s %s: %s", at, words.predicate, f.Detail)
	e.Faults = append(e.Faults, fault)
}

func (e *Inventory) addCheckout(source string, checkout *bundle.Checkout, cited []finding.Location) {
	e.HasCheckout = e.HasCheckout || checkout != nil
	if checkout != nil && len(checkout.Changed) > 0 {
		e.Faults = append(e.Faults, evidence.Fault{
			Kind: evidence.CheckoutDirty, File: source, Detail: strings.Join(checkout.Changed, " "), Evidence: cited,
			Message: fmt.Sprintf("%s shows changes to the benchmark: %s", source, phrase.List(checkout.Changed)),
		})
	}
}
