package gather

import (
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/hashchain"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// gatherChains checks the witnesses' and the hooks' logs, and notes what each file covers.
func (e *Inventory) gatherChains() {
	followers := make([]*hashchain.Follower, len(e.Items))
	for i, item := range e.Items {
		followers[i] = &item.Links
	}
	for i, log := range hashchain.Check(followers) {
		f := &e.Files[i]
		item := e.Items[i]
		if at, isMark := ownlog.MarkTime(path.Base(f.Name)); isMark && !item.HasRecords() {
			// A full disk had no room for the mark's line.
			f.IsEmptyLog = false
			log.Faults = append(log.Faults, hashchain.Fault{Kind: hashchain.Unfinished, Time: at.UnixNano()})
		}
		log.Faults = slices.DeleteFunc(log.Faults, e.endedBeforeWindow)
		e.HasChain = e.HasChain || item.Links.HasAny()
		isHooks := item.Links.HasAny() && !slices.ContainsFunc(item.Producers, isForeign)
		e.ExpectsReceipts = e.ExpectsReceipts || f.Records[model.Receipt] > 0 && !isHooks
		e.addChainFault(f.Name, evidence.ChainBroken, log.Faults)
		e.addChainFault(f.Name, evidence.ChainUnclosed, log.Faults)
		for _, span := range log.Spans {
			f.Covers = append(f.Covers, evidence.Coverage{
				From: span.From, To: span.To, Server: span.Server, Upstream: span.Upstream,
				Tools: span.Tools, AllTools: slices.Contains(span.Tools, "*"),
			})
		}
	}
}

// isForeign reports whether a producer is neither the hook nor the witness.
func isForeign(p *model.Producer) bool {
	return p != source.Hook && p != source.Prompt && p != source.Witness
}

func (e *Inventory) endedBeforeWindow(f hashchain.Fault) bool {
	return f.Time != 0 && time.Unix(0, f.Time).Before(e.Settings.Since)
}

// faultCauses has the cause of each fault that does not have its rule's usual one.
var faultCauses = map[hashchain.FaultKind]string{
	hashchain.Lost:       "witness-could-not-write",
	hashchain.Begun:      "log-moved",
	hashchain.Unfinished: "hook-unfinished",
}

// addChainFault adds one fault for all of a file's that are of one kind.
func (e *Inventory) addChainFault(file string, kind evidence.FaultKind, all []hashchain.Fault) {
	isOther := func(f hashchain.Fault) bool { return f.Breaks() != (kind == evidence.ChainBroken) }
	faults := slices.DeleteFunc(slices.Clone(all), isOther)
	if len(faults) == 0 {
		return
	}
	clause := describeFault(faults[0])
	fault := evidence.Fault{
		Kind: kind, File: file, Cause: faultCauses[faults[0].Kind],
		Message: file + " " + clause, Observed: "the log " + clause, SideEffect: "unknown",
	}
	for _, f := range faults {
		fault.Evidence = append(fault.Evidence, finding.Location{File: file, Line: f.Line})
	}
	fault.Evidence = slices.Compact(fault.Evidence)
	e.Faults = append(e.Faults, fault)
}

// describeFault returns a clause whose subject is the log.
func describeFault(f hashchain.Fault) string {
	switch f.Kind {
	case hashchain.Unlinked:
		return fmt.Sprintf("breaks before line %d: a line there was changed, added or taken out", f.Line)
	case hashchain.Headless:
		return fmt.Sprintf("goes on at line %d from a line that is in no file, or was changed", f.Line)
	case hashchain.Moved:
		return fmt.Sprintf("is out of order: line %d belongs after line %d", f.Line, f.Other)
	case hashchain.Changed:
		return fmt.Sprintf("has a last record at line %d that was changed", f.Line)
	case hashchain.Intruded:
		return fmt.Sprintf("has a record before line %d that its recorder did not write", f.Line)
	case hashchain.Restarted:
		return fmt.Sprintf("opens again at line %d, and was not closed before", f.Line)
	case hashchain.Lost:
		return fmt.Sprintf("says at line %d that %s could not be recorded", f.Line, phrase.Plural(f.Other, "call"))
	case hashchain.Begun:
		return fmt.Sprintf("begins again at line %d, and the part that was moved or deleted is in no file", f.Line)
	case hashchain.Unfinished:
		return "stands for a hook that was killed, or whose answer could not be logged"
	case hashchain.Scattered:
		return fmt.Sprintf("lies in over %d pieces by line %d; sort it by time", hashchain.MaxStretches, f.Line)
	default:
		return fmt.Sprintf("ends at line %d with no closing record", f.Line)
	}
}
