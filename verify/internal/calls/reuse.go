package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// Where several runs are logged with no run ID, and each counts its requests from 1, two calls can share
// an ID, a tool and arguments by chance. Taken for one, they would seem to have changed hands.

// minReused is how often an ID must have gone on to another tool before IDs are taken to be reused.
const minReused = 10

const mixedCallers = "it was decided for different callers, and these logs reuse request IDs; give each run a run_id"

// reuse is what a survey has seen of IDs that have no run.
type reuse struct {
	// times counts the decisions that name another tool than the one before under their ID.
	times int
	// hasMixedCall says that one call was decided on for different callers.
	hasMixedCall bool
}

func (r *reuse) merge(other reuse) {
	r.times += other.times
	r.hasMixedCall = r.hasMixedCall || other.hasMixedCall
}

func (r reuse) mayMislead() bool { return r.times >= minReused && r.hasMixedCall }

// noteRequest takes the records of one ID, before they are told apart.
func (r *reuse) noteRequest(c *Call, records []*model.Record) {
	if c.Run == "" {
		r.times += countChanges(records, namesOtherTool)
	}
}

// noteCall reports whether a call may be two that share their ID by chance. One that ran more
// often than it was allowed is at fault either way.
func (r *reuse) noteCall(c *Call) bool {
	isMixed := c.Run == "" && len(c.Executions) <= c.Allows && countChanges(c.Decisions, namesOtherCaller) > 0
	r.hasMixedCall = r.hasMixedCall || isMixed
	return isMixed && c.Assumed.idsAreReused
}

// countChanges holds each decision against the one before it in its file.
func countChanges(records []*model.Record, differ func(a, b *model.Record) bool) (n int) {
	if Count(records, isDecision) < 2 {
		return 0
	}
	latest := map[int]*model.Record{}
	for _, d := range filter(records, isDecision) {
		before := latest[d.Place.File]
		if before != nil && differ(before, d) {
			n++
		}
		latest[d.Place.File] = d
	}
	return n
}

func namesOtherTool(a, b *model.Record) bool { return Differ(a.Event.Tool, b.Event.Tool) }

func namesOtherCaller(a, b *model.Record) bool {
	isOtherParty := Differ(a.Party.Actor, b.Party.Actor) || Differ(a.Party.Tenant, b.Party.Tenant)
	isOtherAgent := a.Event.Agent != b.Event.Agent || !slices.Equal(a.Event.Chain, b.Event.Chain)
	return isOtherParty || isOtherAgent || Differ(a.Event.Tier, b.Event.Tier)
}
