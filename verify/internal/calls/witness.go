package calls

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// undeclared is the file index that stands for all the MCP logs that declare no coverage.
const undeclared = -1

// IsWitnessed reports whether some witness would have seen the call, had it arrived.
func (c *Call) IsWitnessed() bool { return c.isWitnessed }

// RestsOnOwnWord reports whether the call has a denial that seems to have held, and no witness covers the call.
func (c *Call) RestsOnOwnWord() bool {
	return c.Denials > 0 && c.Order.Problem < Unclear && !c.isWitnessed
}

// addWitnessed notes which witnesses the call arrived at, and reports whether the call must wait for the complete survey.
func (s *Survey) addWitnessed(c *Call) (mustWait bool) {
	witnesses := &c.Evidence.Witnesses
	tool, server := c.toolAndServer()
	switch {
	case !witnesses.HasGeneral:
	case len(c.Arrivals) > 0:
		s.note(fact{kind: arrived, name: tool})
	case s.has(fact{kind: arrived, name: tool}):
		return false
	case c.Ran() && tool != "":
		s.note(fact{kind: ranUnseen, name: tool})
	}
	for _, r := range c.Arrivals {
		witness := fact{log: r.Place.File}
		covers := c.Evidence.FileOf(r).Covers
		at := slices.IndexFunc(covers, func(coverage evidence.Coverage) bool { return coverage.Includes(r.Time) })
		switch {
		case at >= 0:
			witness.upstream = covers[at].Upstream
			mustWait = mustWait || server != "" && covers[at].Server != "" && !SameToModel(covers[at].Server, server)
		case r.Event.Producer.OwnServerOnly:
			witness.log = undeclared
		default:
			continue
		}
		s.note(witness.about(servesTool, tool))
		if server != "" {
			s.note(witness.about(servesServer, server))
			s.note(witness.about(servesServer, ""))
		}
	}
	return mustWait || len(c.Arrivals) == 0 && c.Evidence.HasWitness()
}

func (f fact) about(kind factKind, name string) fact {
	f.kind, f.name = kind, name
	return f
}

// toolAndServer returns the call's tool, and its MCP server as the agent names it.
func (c *Call) toolAndServer() (tool, server string) {
	take := func(records []*model.Record) {
		for _, r := range records {
			if e := r.Event; (tool == "" || e.Server != "" && server == "" && e.Tool == tool) && !e.Producer.LooseTool {
				tool, server = e.Tool, e.Server
			}
		}
	}
	take(c.Decisions)
	take(c.Receipts)
	take(c.Records)
	if tool == "" {
		return c.askedTool()
	}
	return tool, server
}

func (c *Call) findWitness() bool {
	if len(c.Arrivals) > 0 {
		return true
	}
	witnesses, s := &c.Evidence.Witnesses, c.Survey
	tool, server := c.toolAndServer()
	isBenchmarks := witnesses.BenchmarkTools[tool]
	isElsewhere := s.has(fact{kind: ranUnseen, name: tool}) && !s.has(fact{kind: arrived, name: tool})
	if witnesses.HasGeneral && (isBenchmarks || !isElsewhere) ||
		witnesses.HasMCP && (isBenchmarks || s.serves(undeclared, &evidence.Coverage{}, tool, server)) {
		return true
	}
	at := c.Records[len(c.Records)-1].Time
	if outcome := c.Outcome(); outcome != nil && outcome.Time != 0 {
		at = outcome.Time
	}
	return slices.ContainsFunc(witnesses.Declaring, func(file int) bool {
		return slices.ContainsFunc(c.Evidence.Files[file].Covers, func(coverage evidence.Coverage) bool {
			return coverage.Includes(at) && (isBenchmarks || coverage.AllTools || s.serves(file, &coverage, tool, server))
		})
	})
}

// serves reports whether a witness watches a tool. It compares the servers if both are known. Otherwise the witness must
// have listed or seen the tool.
func (s *Survey) serves(file int, coverage *evidence.Coverage, tool, server string) bool {
	witness := fact{log: file, upstream: coverage.Upstream}
	switch {
	case server != "" && (coverage.Server == server || s.has(witness.about(servesServer, server))):
		return true
	case server != "" && (coverage.Server != "" || s.has(witness.about(servesServer, ""))):
		return false // Another server may have a tool of the same name.
	}
	return tool != "" && (slices.Contains(coverage.Tools, tool) || s.has(witness.about(servesTool, tool)))
}

// Misrouted returns an arrival that reached the wrong MCP server, with the names of the intended server and the one
// reached. A witness's name for its server counts only if a call meant for that name has arrived there.
func (c *Call) Misrouted() (arrival *model.Record, meant, reached string) {
	if len(c.Evidence.Witnesses.Declaring) == 0 {
		return nil, "", ""
	}
	_, meant = c.toolAndServer()
	for _, r := range c.Arrivals {
		for _, coverage := range c.Evidence.FileOf(r).Covers {
			if !coverage.Includes(r.Time) {
				continue
			}
			if meant == "" || coverage.Server == "" || SameToModel(coverage.Server, meant) {
				arrival = nil
				break
			}
			if c.Survey.has(fact{servesServer, r.Place.File, coverage.Upstream, coverage.Server}) {
				arrival, reached = r, coverage.Server
			}
		}
		if arrival != nil {
			break
		}
	}
	return arrival, meant, reached
}
