package calls

import (
	"bytes"
	"cmp"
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
	// namesActions says that a LooseTool producer's actions are no other record's tool, so they tell no calls apart.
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

// A Scope selects drafts by session, tool and key of the arguments. An empty session selects every session.
type Scope struct {
	session, tool string
	arguments     uint64
}

// In a Scope, these select every tool and all arguments.
const anyTool, anyArguments = "\x00", 0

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

// findDifferences sets bySession and byTool. Only a difference within one source counts. Two sources may spell one call in
// two ways, and a split would then separate the denial of one from the allow of the other.
func (s *Splitter) findDifferences(records []*model.Record) {
	s.findSpellings(records)
	withSession := filter(records, func(r *model.Record) bool { return s.namedSession(r) != "" })
	withTool := filter(records, func(r *model.Record) bool { return s.toolOf(r) != "" })
	withArguments := filter(records, func(r *model.Record) bool { return isDecision(r) && len(r.Arguments) > 0 })
	s.bySession = s.anyDiffer(withSession, func(a, b *model.Record) bool { return s.namedSession(a) != s.namedSession(b) })
	s.byTool = s.anyDiffer(withTool, func(a, b *model.Record) bool { return s.toolOf(a) != s.toolOf(b) }) ||
		s.anyDiffer(withArguments, func(a, b *model.Record) bool { return s.Request.comparer.Compare(a, b) == model.No })
}

// anyDiffer compares each record with the first one that has its source, its role and, once bySession is set, its session.
func (s *Splitter) anyDiffer(records []*model.Record, differ func(a, b *model.Record) bool) bool {
	type account struct {
		source  Source
		role    model.Role
		session string
	}
	firsts := map[account]*model.Record{}
	return slices.ContainsFunc(records, func(r *model.Record) bool {
		key := account{s.Request.SourceOf(r), r.Event.Role, s.sessionOf(r)}
		firsts[key] = cmp.Or(firsts[key], r)
		return differ(firsts[key], r)
	})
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

// sessionOf returns a record's session if sessions tell the calls apart, and otherwise "".
func (s *Splitter) sessionOf(r *model.Record) string {
	if !s.bySession {
		return ""
	}
	return s.namedSession(r)
}

// namedSession returns the agent's session that a record names, or "". Where IDs are reused, each caller is a session.
func (s *Splitter) namedSession(r *model.Record) string {
	switch {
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

// ScopeOf returns the narrowest scope that has a draft for a record. isExact says that the draft agrees with the record in
// all that tells the calls apart.
func (s *Splitter) ScopeOf(r *model.Record) (_ Scope, isExact bool) {
	// A record fits the drafts of its own tool, and those that name none. A record that names none fits any.
	session, tools := s.sessionOf(r), []string{s.toolOf(r), ""}
	if tools[0] == "" {
		tools = []string{anyTool}
	}
	// The record's own arguments are tried first, and then any arguments.
	for _, key := range append(s.Request.comparer.AppendKeys(nil, r), anyArguments) {
		for _, tool := range tools {
			if at := (Scope{session, tool, key}); s.index[at] != nil {
				return at, key != anyArguments || !s.byTool
			}
		}
	}
	if s.byTool {
		return Scope{session: session, tool: tools[0]}, false
	}
	at := Scope{session: session, tool: anyTool}
	return at, s.index[at] != nil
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
	for _, key := range append(s.Request.comparer.AppendKeys(nil, r), anyArguments) {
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
