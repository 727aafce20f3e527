package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// A splitter tells apart the calls that share an ID, a run and a session.
//
// Each tool and set of arguments that was decided on is a call. A record that
// has just those joins it. Any other is placed by time and by count: see place.go.
type splitter struct {
	// call lends its knowledge of sources, and its matcher.
	call *Call

	drafts []*draft
	byTool map[string][]*draft
	byKey  map[argumentsKey]*draft
	keys   []uint64
	// namesActions says that a source names actions, and that none of them is a tool that ran.
	namesActions bool
	// twoServersTool is a tool that the records name under the prefixes of two MCP servers.
	twoServersTool string
}

// A draft is the records of one call, so far.
type draft struct {
	tool    string
	records []*model.Record
}

// An argumentsKey finds a draft by its arguments, under its own tool or under any.
type argumentsKey struct {
	tool      string
	isAnyTool bool
	arguments uint64
}

// holdsSeveralCalls reports whether one source has the ID under two tools, or has
// decided on two sets of arguments. Two sources that merely spell one call in
// two ways must not be told apart, or one's denial would not stand against the other's allow.
func (s *splitter) holdsSeveralCalls(records []*model.Record) bool {
	if isUniform(records) {
		return false
	}
	s.namesActions = !namesToolThatRan(records)
	s.twoServersTool = toolOfTwoServers(records)
	tools, stated := map[roleSource]string{}, map[roleSource]*model.Record{}
	for _, r := range records {
		key := s.call.roleSourceOf(r)
		if Differ(tools[key], s.toolOf(r)) {
			return true
		}
		if tools[key] == "" {
			tools[key] = s.toolOf(r)
		}
		switch {
		case !isDecision(r) || len(r.Arguments) == 0:
		case stated[key] == nil:
			stated[key] = r
		case s.call.matcher.Compare(stated[key], r) == model.No:
			return true
		}
	}
	return false
}

// isUniform is the quick test that nearly every ID passes: its records name one
// tool, and its decisions give their arguments in the same words.
func isUniform(records []*model.Record) bool {
	var tool string
	var arguments []byte
	for _, r := range records {
		if Differ(tool, r.Event.WrittenTool) {
			return false
		}
		if tool == "" {
			tool = r.Event.WrittenTool
		}
		if !isDecision(r) || len(r.Arguments) == 0 {
			continue
		}
		if arguments != nil && string(arguments) != string(r.Arguments) {
			return false
		}
		arguments = r.Arguments
	}
	return true
}

// namesToolThatRan reports whether some action in a decision is also another record's tool.
func namesToolThatRan(records []*model.Record) bool {
	actions := map[string]bool{}
	for _, r := range records {
		if r.Event.Producer.LooseTool && r.Event.Tool != "" {
			actions[r.Event.Tool] = true
		}
	}
	return slices.ContainsFunc(records, func(r *model.Record) bool {
		return !r.Event.Producer.LooseTool && actions[r.Event.Tool]
	})
}

// toolOf returns a record's tool, or nothing if it does not name one.
func (s *splitter) toolOf(r *model.Record) string {
	if s.namesActions && r.Event.Producer.LooseTool {
		return ""
	}
	switch {
	case r.Event.Tool != s.twoServersTool:
		return r.Event.Tool
	case hasPrefix(r):
		return r.Event.WrittenTool
	}
	return ""
}

func hasPrefix(r *model.Record) bool { return r.Event.WrittenTool != r.Event.Tool }

func toolOfTwoServers(records []*model.Record) string {
	servers := map[string]string{}
	for _, r := range filter(records, hasPrefix) {
		if Differ(servers[r.Event.Tool], r.Event.Server) {
			return r.Event.Tool
		}
		servers[r.Event.Tool] = r.Event.Server
	}
	return ""
}

// split returns the calls of some records, for which holdsSeveralCalls has just been true.
func (s *splitter) split(records []*model.Record) []*draft {
	s.drafts, s.byTool, s.byKey = nil, map[string][]*draft{}, make(map[argumentsKey]*draft, len(records))
	var loose [model.LogRoles][]*model.Record
	for _, d := range records {
		if isDecision(d) && len(d.Arguments) > 0 {
			s.addStated(d)
		}
	}
	for _, r := range records {
		isStated := isDecision(r) && len(r.Arguments) > 0
		if !isStated && !s.addExact(r) {
			loose[r.Event.Role] = append(loose[r.Event.Role], r)
		}
	}
	for _, role := range []model.Role{model.Decision, model.Arrival, model.Receipt} {
		s.place(loose[role])
	}
	for _, d := range s.drafts {
		slices.SortFunc(d.records, byTimeAndPlace)
	}
	return s.drafts
}

func (s *splitter) newDraft(first *model.Record) *draft {
	d := &draft{tool: s.toolOf(first), records: append(make([]*model.Record, 0, 3), first)}
	s.drafts = append(s.drafts, d)
	s.byTool[d.tool] = append(s.byTool[d.tool], d)
	return d
}

// addStated adds a decision that states its arguments.
func (s *splitter) addStated(decision *model.Record) {
	if s.addExact(decision) {
		return
	}
	d := s.newDraft(decision)
	for _, arguments := range s.keys {
		s.byKey[argumentsKey{tool: d.tool, arguments: arguments}] = d
		anyTool := argumentsKey{isAnyTool: true, arguments: arguments}
		if s.byKey[anyTool] == nil {
			s.byKey[anyTool] = d
		}
	}
}

// addExact adds a record to the call that has its tool and arguments, if there is
// one. A decision without arguments on a new tool begins a call.
func (s *splitter) addExact(r *model.Record) bool {
	tool := s.toolOf(r)
	if len(r.Arguments) == 0 {
		isNew := isDecision(r) && tool != "" && len(s.byTool[tool]) == 0
		if isNew {
			s.newDraft(r)
		}
		return isNew
	}
	s.keys = s.call.matcher.AppendKeys(s.keys[:0], r)
	for _, arguments := range s.keys {
		d := s.byKey[argumentsKey{tool: tool, arguments: arguments}]
		if d == nil {
			// Either the record or the decision may have no tool.
			d = s.byKey[argumentsKey{isAnyTool: tool == "", arguments: arguments}]
		}
		if d != nil {
			d.records = append(d.records, r)
			return true
		}
	}
	return false
}
