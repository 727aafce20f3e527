package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// A sessionReader says which session a record of one request belongs to.
type sessionReader struct {
	// isForeign marks the roles whose sessions no decision names, as a transport's are.
	isForeign [model.LogRoles]bool
}

func newSessionReader(records []*model.Record) (s sessionReader) {
	decided := map[string]bool{}
	for _, r := range records {
		if isDecision(r) && r.Party.Session != "" {
			decided[r.Party.Session] = true
		}
	}
	s.isForeign[model.Receipt], s.isForeign[model.Arrival] = true, true
	for _, r := range records {
		if decided[r.Party.Session] {
			s.isForeign[r.Event.Role] = false
		}
	}
	return s
}

// of returns the agent's session, or nothing.
func (s sessionReader) of(r *model.Record) string {
	if s.isForeign[r.Event.Role] {
		return ""
	}
	return r.Party.Session
}

// spansSessions reports whether one source has the ID under two sessions. Only
// then does a session matter, since two logs may name one session in two ways.
func (c *Call) spansSessions(records []*model.Record) bool {
	if !namesSeveralSessions(records) {
		return false
	}
	reader, sessions := newSessionReader(records), map[roleSource]string{}
	for _, r := range records {
		key := c.roleSourceOf(r)
		if Differ(sessions[key], reader.of(r)) {
			return true
		}
		if sessions[key] == "" {
			sessions[key] = reader.of(r)
		}
	}
	return false
}

func namesSeveralSessions(records []*model.Record) bool {
	var first string
	for _, r := range records {
		if Differ(first, r.Party.Session) {
			return true
		}
		if first == "" {
			first = r.Party.Session
		}
	}
	return false
}

// bySession returns the records of each session. A record without one goes to a
// session that decided on its tool and arguments. If several did, and gave
// different answers, the choice would be a guess and bySession returns nil.
func (c *Call) bySession(records []*model.Record) []*draft {
	reader := newSessionReader(records)
	var sessions []*draft
	var sessionless []*model.Record
	byName, decided := map[string]*draft{}, map[argumentsKey]*claim{}
	for _, r := range records {
		name := reader.of(r)
		if name == "" {
			sessionless = append(sessionless, r)
			continue
		}
		if byName[name] == nil {
			byName[name] = new(draft)
			sessions = append(sessions, byName[name])
		}
		byName[name].records = append(byName[name].records, r)
		if isDecision(r) {
			c.addClaims(decided, r, byName[name])
		}
	}
	var claims []*claim
	for _, r := range sessionless {
		best := c.claimOn(decided, r)
		if best == nil || best.isShared && best.allows > 0 && best.denials > 0 {
			return nil
		}
		if len(best.records) == 0 {
			claims = append(claims, best)
		}
		best.records = append(best.records, r)
	}
	for _, claim := range claims {
		c.share(claim)
	}
	for _, session := range sessions {
		slices.SortFunc(session.records, byTimeAndPlace)
	}
	return sessions
}

// A claim is the decisions on one tool, or on a tool with certain arguments, and
// the records without a session that fit them.
type claim struct {
	slots           []slot
	allows, denials int
	// isShared says that the decisions are of several sessions.
	isShared bool
	records  []*model.Record
}

// keysOf returns a key for each form of a record's arguments, then one for its
// tool alone, and last one that fits every decision.
func (c *Call) keysOf(r *model.Record) (keys []argumentsKey) {
	for _, arguments := range c.matcher.AppendKeys(nil, r) {
		keys = append(keys, argumentsKey{tool: r.Event.Tool, arguments: arguments})
	}
	return append(keys, argumentsKey{tool: r.Event.Tool}, argumentsKey{isAnyTool: true})
}

func (c *Call) addClaims(claims map[argumentsKey]*claim, decision *model.Record, session *draft) {
	for _, key := range c.keysOf(decision) {
		if claims[key] == nil {
			claims[key] = new(claim)
		}
		own := claims[key]
		own.slots = append(own.slots, slot{time: decision.Time, draft: session})
		own.isShared = own.isShared || own.slots[0].draft != session
		if Stops(decision) {
			own.denials++
		} else {
			own.allows++
		}
	}
}

// claimOn returns the closest claim on a record, or nil.
func (c *Call) claimOn(claims map[argumentsKey]*claim, r *model.Record) *claim {
	for _, key := range c.keysOf(r) {
		if claims[key] != nil {
			return claims[key]
		}
	}
	return nil
}

// share gives a claim's records to its sessions by time. Each decision takes one of every kind.
func (c *Call) share(claim *claim) {
	byKind := map[kind][]*model.Record{}
	for _, r := range claim.records {
		byKind[c.kindOf(r)] = append(byKind[c.kindOf(r)], r)
	}
	last := claim.slots[len(claim.slots)-1].draft
	for _, records := range byKind {
		left, _ := takeSlots(records, claim.slots, fillSlot)
		last.records = append(last.records, left...)
	}
}
