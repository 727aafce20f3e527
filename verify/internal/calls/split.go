package calls

import (
	"bytes"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// A Splitter tells apart the calls that share an ID and a run.
//
// Each combination of session, tool and arguments that was decided on is one call. A record that fits only one call joins
// it. A search assigns the other records by time and by count, and place.go checks what it proposes.
type Splitter struct {
	// Request holds the evidence, the run and the reading that the calls share.
	Request *Call
	search  Search
	// bySession and byTool say what tells the calls apart. byTool includes the arguments.
	bySession, byTool bool
	// hasTransportSessions marks the roles whose sessions no decision names. Such sessions tell no calls apart.
	hasTransportSessions [model.LogRoles]bool
	// namesActions says that no other record uses a LooseTool producer's action as the name of its tool.
	namesActions bool
	// twoServersTool is a tool that the records name under the prefixes of two MCP servers.
	twoServersTool string

	drafts []*Draft
	index  map[Scope][]*Draft
	// unplaced has the records that await the search, and guessed those already placed. Each maps to the record's scope.
	unplaced, guessed map[*model.Record]Scope
}

// A Draft is the records of one call so far.
type Draft struct {
	splitter *Splitter
	session  string
	Records  []*model.Record
}

// A Scope selects drafts by session, tool and key of the arguments. An empty session, anyTool and a key of 0 are wildcards.
type Scope struct {
	session, tool string
	arguments     uint64
}

const anyTool = "\x00"

// split returns the records of each call, or nil if they form one. It gives an ambiguity if a record's session is unclear.
func (c *Call) split(records []*model.Record, search Search) (parts [][]*model.Record, ambiguity string) {
	if !c.mayReuseID() && areAlike(records) {
		return nil, ""
	}
	s := Splitter{Request: c, search: search}
	s.findDifferences(records)
	if !s.bySession && !s.byTool {
		return nil, ""
	}
	s.index, s.guessed = map[Scope][]*Draft{}, map[*model.Record]Scope{}
	// The decisions that have every distinguishing field go first, and start the drafts.
	var unmatched [model.LogRoles][]*model.Record
	isFull := func(r *model.Record) bool {
		return isDecision(r) && (!s.byTool || len(r.Arguments) > 0) && (!s.bySession || s.sessionOf(r) != "")
	}
	for _, r := range slices.Concat(filter(records, isFull), slices.DeleteFunc(slices.Clone(records), isFull)) {
		fitting, isExact := s.ScopeOf(r)
		drafts := s.index[fitting]
		isNewSession := s.sessionOf(r) != "" && s.index[Scope{session: s.sessionOf(r), tool: anyTool}] == nil
		switch {
		case isFull(r) && !isExact, isDecision(r) && len(drafts) == 0, isNewSession:
			s.newDraft(r)
		case len(drafts) == 1 || isFull(r):
			s.join(drafts[0], r)
		default:
			unmatched[r.Event.Role] = append(unmatched[r.Event.Role], r)
		}
	}
	for _, role := range []model.Role{model.Decision, model.Arrival, model.Receipt} {
		if !s.place(unmatched[role]) {
			sessions := phrase.List(distinct(records, s.sessionOf))
			return nil, "a record without a session ID fits the sessions " + sessions
		}
	}
	s.contestExecutions()
	s.contestDenials()
	for _, d := range s.drafts {
		slices.SortFunc(d.Records, byTimeAndPlace)
		parts = append(parts, d.Records)
	}
	return parts, ""
}

func (c *Call) mayReuseID() bool {
	return c.reading&ReusedID != 0 || c.Evidence.Settings.Config.RequestIDs == "reused"
}

// areAlike reports whether the records have one session and one tool, and the decisions one set of arguments.
func areAlike(records []*model.Record) bool {
	first, decision := records[0], firstOf(records, isDecision)
	return !slices.ContainsFunc(records, func(r *model.Record) bool {
		return r.Party.Session != first.Party.Session || r.Event.WrittenTool != first.Event.WrittenTool ||
			isDecision(r) && !bytes.Equal(r.Arguments, decision.Arguments)
	})
}

// findDifferences sets bySession if one source logs the ID under two sessions. It sets byTool if one source logs two tools
// or decides on two sets of arguments. It ignores differences between sources: they may spell one call in two ways, and a
// split would separate one source's denial from the other's allow.
func (s *Splitter) findDifferences(records []*model.Record) {
	s.findSpellings(records)
	type account struct {
		source  Source
		role    model.Role
		session string
	}
	anyDiffers := func(bySession bool, value func(*model.Record) string, differ func(a, b *model.Record) bool) bool {
		seen := map[account]*model.Record{}
		return slices.ContainsFunc(records, func(r *model.Record) bool {
			key := account{source: s.Request.SourceOf(r), role: r.Event.Role}
			if bySession {
				key.session = s.sessionOf(r)
			}
			if seen[key] == nil && value(r) != "" {
				seen[key] = r
			}
			return value(r) != "" && differ(seen[key], r)
		})
	}
	s.bySession = true // sessionOf returns nothing while this is false.
	s.bySession = anyDiffers(false, s.sessionOf, func(a, b *model.Record) bool { return s.sessionOf(a) != s.sessionOf(b) })
	argumentsDiffer := func(a, b *model.Record) bool { return s.Request.comparer.Compare(a, b) == model.No }
	s.byTool = anyDiffers(true, s.toolOf, func(a, b *model.Record) bool { return s.toolOf(a) != s.toolOf(b) }) ||
		anyDiffers(true, decidedArguments, argumentsDiffer)
}

func decidedArguments(r *model.Record) string {
	if !isDecision(r) {
		return ""
	}
	return string(r.Arguments)
}

// findSpellings sets hasTransportSessions, namesActions and twoServersTool.
func (s *Splitter) findSpellings(records []*model.Record) {
	sessions, actions, servers := map[string]bool{}, map[string]bool{}, map[string]string{}
	for _, r := range records {
		e := r.Event
		sessions[r.Party.Session] = sessions[r.Party.Session] || isDecision(r) && r.Party.Session != ""
		actions[e.Tool] = actions[e.Tool] || e.Producer.LooseTool && e.Tool != ""
		if e.WrittenTool != e.Tool {
			if Differ(servers[e.Tool], e.Server) && s.twoServersTool == "" {
				s.twoServersTool = e.Tool
			}
			servers[e.Tool] = e.Server
		}
	}
	s.hasTransportSessions = [...]bool{model.Receipt: true, model.Arrival: true}
	s.namesActions = true
	for _, r := range records {
		s.hasTransportSessions[r.Event.Role] = s.hasTransportSessions[r.Event.Role] && !sessions[r.Party.Session]
		s.namesActions = s.namesActions && (r.Event.Producer.LooseTool || !actions[r.Event.Tool])
	}
}

// sessionOf returns the agent's session, or nothing. Where IDs are reused, each caller is a session.
func (s *Splitter) sessionOf(r *model.Record) string {
	switch {
	case !s.bySession:
		return ""
	case s.Request.mayReuseID() && r.Party.Session == "" && r.Party.Actor != "":
		return r.Party.Actor + phrase.Prefixed(" of ", r.Party.Tenant)
	case s.hasTransportSessions[r.Event.Role]:
		return ""
	}
	return r.Party.Session
}

// toolOf returns the name by which a record's tool tells calls apart, or nothing.
func (s *Splitter) toolOf(r *model.Record) string {
	e := r.Event
	switch {
	case s.namesActions && e.Producer.LooseTool:
		return ""
	case e.Tool != s.twoServersTool:
		return e.Tool
	case e.WrittenTool != e.Tool:
		return e.WrittenTool
	}
	return ""
}

// ScopeOf returns the narrowest scope in which a draft fits a record. isExact says that the arguments fit too, or do not
// matter. A record with a tool also fits the drafts that have none.
func (s *Splitter) ScopeOf(r *model.Record) (_ Scope, isExact bool) {
	session, tools := s.sessionOf(r), []string{s.toolOf(r), ""}
	if tools[0] == "" {
		tools = []string{anyTool}
	}
	keys := s.Request.comparer.AppendKeys(nil, r)
	for i, key := range append(keys, 0) {
		for _, tool := range tools {
			if s.index[Scope{session, tool, key}] != nil {
				return Scope{session, tool, key}, i < len(keys) || !s.byTool
			}
		}
	}
	if !s.byTool {
		return Scope{session: session, tool: anyTool}, s.index[Scope{session: session, tool: anyTool}] != nil
	}
	return Scope{session: session, tool: tools[0]}, false
}

func (s *Splitter) newDraft(first *model.Record) {
	d := &Draft{splitter: s, session: s.sessionOf(first), Records: []*model.Record{first}}
	s.drafts = append(s.drafts, d)
	s.enter(d, first)
}

func (s *Splitter) join(d *Draft, r *model.Record) {
	d.Records = append(d.Records, r)
	if isDecision(r) && !s.byTool {
		s.enter(d, r)
	}
}

// enter indexes a draft under every scope that one of its records fits.
func (s *Splitter) enter(d *Draft, r *model.Record) {
	for _, key := range append(s.Request.comparer.AppendKeys(nil, r), 0) {
		for _, at := range []Scope{
			{d.session, s.toolOf(r), key}, {d.session, anyTool, key}, {"", s.toolOf(r), key}, {"", anyTool, key},
		} {
			drafts := s.index[at]
			if len(drafts) == 0 || drafts[len(drafts)-1] != d && (d.Records[0] == r || !slices.Contains(drafts, d)) {
				s.index[at] = append(drafts, d)
			}
		}
	}
}
