package calls

import (
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

const (
	// maxCompared is how many of a call's records are compared with each other.
	maxCompared = 16
	// fewestShared is how many shared calls make a pattern, and not the odd retry or replay.
	fewestShared = 3
)

// A RoleLog is the records of one role in one log.
type RoleLog struct {
	Log  int
	Role model.Role
}

func (c *Call) logOf(r *model.Record) RoleLog {
	return RoleLog{Log: c.Evidence.FileOf(r).LogOf(r.Event.Role), Role: r.Event.Role}
}

// An overlap counts the requests of one log, and those that another log of the same product has too.
type overlap struct {
	requests, shared int
	// isTelling says that some shared request is a sign of two layers in itself.
	isTelling bool
}

// overlaps tells layers from replicas, which names cannot. Two layers each log
// the same calls, whereas two replicas share only the odd retry.
type overlaps map[RoleLog]*overlap

func (o overlaps) of(log RoleLog) *overlap {
	if o[log] == nil {
		o[log] = new(overlap)
	}
	return o[log]
}

// add counts the records of one ID and run, before they are told apart in any other way.
func (o overlaps) add(c *Call, records []*model.Record) {
	records = records[:min(len(records), maxCompared)]
	for i, r := range records {
		log := c.logOf(r)
		if slices.ContainsFunc(records[:i], func(earlier *model.Record) bool { return c.logOf(earlier) == log }) {
			continue
		}
		counts := o.of(log)
		counts.requests++
		twin := slices.IndexFunc(records, func(other *model.Record) bool { return c.repeatsElsewhere(r, other) })
		if twin >= 0 {
			counts.shared++
			counts.isTelling = counts.isTelling || c.looksLayered(records, min(i, twin), max(i, twin))
		}
	}
}

// repeatsElsewhere reports whether another log of the same product may tell of the same step as a record.
func (c *Call) repeatsElsewhere(r, other *model.Record) bool {
	a, b := r.Event, other.Event
	if a.Role != b.Role || c.logOf(r) == c.logOf(other) || a.Producer.Name != b.Producer.Name || a.Source != b.Source {
		return false
	}
	if Differ(a.Tool, b.Tool) && !strings.EqualFold(a.Tool, b.Tool) {
		return false
	}
	if Differ(r.Party.Session, other.Party.Session) {
		// Each layer may have a session of its own, but IDs may also restart in each session's log.
		isApproval := IsHold(r) && IsYes(other) || IsYes(r) && IsHold(other)
		return isApproval || SameActor(r, other) && c.areSimultaneous(r, other)
	}
	// A person may decide much later. Executions that lie apart are two, whichever logs they stand in.
	return a.Role == model.Decision || !IsTimed(r) || !IsTimed(other) || c.areSimultaneous(r, other)
}

// areSimultaneous reports whether two times differ by no more than the clocks may.
func (c *Call) areSimultaneous(a, b *model.Record) bool {
	return max(a.Time-b.Time, b.Time-a.Time) <= int64(c.Evidence.Settings.Skew)
}

// looksLayered reports whether two of a request's records are unlikely to come from
// replicas: their files have nothing in common, or both decided on one attempt.
func (c *Call) looksLayered(records []*model.Record, first, second int) bool {
	a, b := records[first], records[second]
	if !c.Evidence.FileOf(a).IsNamedLike(c.Evidence.FileOf(b)) {
		return true
	}
	endsAttempt := func(r *model.Record) bool { return isReceipt(r) && !r.Event.Started }
	isOneAttempt := (c.areSimultaneous(a, b) || IsHold(a)) && !slices.ContainsFunc(records[first:second], endsAttempt)
	return isDecision(a) && isOneAttempt
}

func (o overlaps) merge(other overlaps) {
	for log, counts := range other {
		sum := o.of(log)
		sum.requests += counts.requests
		sum.shared += counts.shared
		sum.isTelling = sum.isTelling || counts.isTelling
	}
}

// layers returns the logs most of whose requests another log has too.
func (o overlaps) layers() map[RoleLog]bool {
	layers := map[RoleLog]bool{}
	for log, counts := range o {
		if 2*counts.shared > counts.requests && (counts.shared >= fewestShared || counts.isTelling) {
			layers[log] = true
		}
	}
	return layers
}

// LayerFiles returns the files that are taken as a second account of another's calls.
func (s *Survey) LayerFiles(e *evidence.Evidence) (names []string) {
	for _, f := range e.Files {
		for role := range model.Role(model.LogRoles) {
			if f.Tally.Records[role] > 0 && s.Assumed.Layers[RoleLog{Log: f.LogOf(role), Role: role}] {
				names = append(names, f.Name)
				break
			}
		}
	}
	return names
}
