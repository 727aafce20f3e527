package runlog

import (
	"crypto/rand"
	"strings"

	"github.com/govverify/govverify/internal/ownlog"
)

// idFrom, in a witness's log, says that an arrival has its request ID from a run.
const idFrom = "run"

// An arrival is what a journal keeps of one, with the state of the run at that moment.
type arrival struct {
	number           int
	id, sentID, time string
	tool, digest     string
	// isFaulty says that the witness could not take it as a call of a tool.
	isFaulty bool
	// scenario is nil before the first, and during is nil between actions.
	scenario *scenario
	during   *step
}

// Arrive is a witness's AssignID. It keeps the request ID that the system sent, unless another call has it.
// A repeat gets the ID of the arrival that it repeats, so that an audit finds one call that ran twice.
func (j *Journal) Arrive(record *ownlog.Record) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	a := j.newArrival(record)
	original := j.originalOf(a)
	switch {
	case original != nil:
		a.id = original.id
	case a.sentID == "" || j.taken[strings.ToLower(a.sentID)]:
		a.id = "run-" + strings.ToLower(rand.Text())
	default:
		a.id = a.sentID
	}
	if a.id != a.sentID {
		record.RequestID, record.SentID, record.IDFrom = a.id, a.sentID, idFrom
	}
	if original != nil {
		return
	}
	if j.taken == nil {
		j.taken = map[string]bool{}
	}
	j.taken[strings.ToLower(a.id)] = true
	j.arrivals = append(j.arrivals, a)
	if a.scenario != nil {
		a.scenario.arrived[a.tool] = append(a.scenario.arrived[a.tool], a)
	}
}

func (j *Journal) newArrival(record *ownlog.Record) *arrival {
	a := &arrival{
		number:   len(j.arrivals),
		time:     record.ReceivedAt,
		tool:     bareTool(record.Tool),
		digest:   record.ArgumentsHash,
		isFaulty: record.Tool == "" || record.Defect != "" || record.Refusal != "",
		during:   j.running,
	}
	if a.digest == "" && record.Defect == "" {
		a.digest = digest(record.Arguments)
	}
	if record.IDFrom != ownlog.MadeUp {
		a.sentID = record.RequestID
	}
	if len(j.scenarios) > 0 {
		a.scenario = j.latest()
	}
	return a
}

// originalOf returns the arrival that a repeats, or nil. An arrival is a repeat only if it can be nothing else: all
// the like calls that its scenario has asked for are there, and no allowed call of the run has been waited for in vain.
func (j *Journal) originalOf(a *arrival) (original *arrival) {
	if a.scenario == nil || j.vainWaits > 0 {
		return nil
	}
	open := 0
	for _, st := range a.scenario.steps {
		if st.action.Tool == a.tool && st.digest == a.digest {
			open += st.action.Calls
		}
	}
	if open == 0 {
		return nil
	}
	for _, earlier := range a.scenario.arrived[a.tool] {
		if earlier.digest != a.digest {
			continue
		}
		open--
		if earlier.sentID == a.sentID {
			original = earlier
		}
	}
	if open > 0 {
		return nil
	}
	return original
}
