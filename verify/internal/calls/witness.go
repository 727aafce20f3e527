package calls

import (
	"maps"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// maxToolFacts bounds what is learnt of the tools that witnesses see. Past it
// nothing is learnt, and a witness covers what it would in the first pass.
const maxToolFacts = 20_000

// undeclared stands for all the MCP logs that declare nothing.
var undeclared = witnessID{file: -1}

// A toolFact is one thing that the calls show of a tool or a server.
type toolFact struct {
	kind factKind
	// witness is set for the kinds that are about one.
	witness witnessID
	name    string
}

// A witnessID tells witnesses apart. One file may have been used for several servers in turn.
type witnessID struct {
	file int
	post string
}

type factKind uint8

const (
	arrivedSomewhere factKind = iota // The tool arrived at some witness.
	ranUnseen                        // The tool ran by its receipts, with no arrival.
	servesTool                       // The tool arrived at this witness.
	servesServer                     // A call to the server arrived at this witness.
	servesAServer                    // This witness's server is known; the fact has no name.
)

// toolFacts is a bounded set of facts.
type toolFacts map[toolFact]bool

func (f toolFacts) add(fact toolFact) {
	if len(f) <= maxToolFacts {
		f[fact] = true
	}
}

// addServed notes which witness a call arrived at.
func (f toolFacts) addServed(c *Call) {
	tool, server := c.toolAndServer()
	for _, arrival := range c.Arrivals {
		file := c.Evidence.FileOf(arrival)
		witness := witnessID{file: arrival.Place.File, post: file.PostAt(arrival.Time)}
		if len(file.Covers) == 0 {
			if !arrival.Event.Producer.OwnServerOnly {
				continue
			}
			witness = undeclared
		}
		f.add(toolFact{kind: servesTool, witness: witness, name: tool})
		if server != "" {
			f.add(toolFact{kind: servesServer, witness: witness, name: server})
			f.add(toolFact{kind: servesAServer, witness: witness})
		}
	}
}

// conclusions keeps the facts that bear on what a witness covers.
func (f toolFacts) conclusions() toolFacts {
	kept := toolFacts{}
	if len(f) > maxToolFacts {
		return kept
	}
	maps.Copy(kept, f)
	maps.DeleteFunc(kept, func(fact toolFact, _ bool) bool {
		return fact.kind == arrivedSomewhere || fact.kind == ranUnseen && f[toolFact{kind: arrivedSomewhere, name: fact.name}]
	})
	return kept
}

// toolAndServer returns the call's tool, and its MCP server as the agent names it.
func (c *Call) toolAndServer() (tool, server string) {
	for _, list := range [][]*model.Record{c.Decisions, c.Receipts, c.Records} {
		for _, r := range list {
			if r.Event.Tool != "" && !r.Event.Producer.LooseTool && (tool == "" || server == "" && r.Event.Tool == tool) {
				tool, server = r.Event.Tool, r.Event.Server
			}
		}
	}
	if tool == "" {
		return c.askedTool()
	}
	return tool, server
}

// IsWitnessed reports whether some witness would have seen the call, had it arrived.
func (c *Call) IsWitnessed() bool {
	witnesses, facts := &c.Evidence.Witnesses, c.Assumed.toolFacts
	if len(c.Arrivals) > 0 || witnesses.HasGeneral && len(facts) == 0 {
		return true
	}
	tool, server := c.toolAndServer()
	isBenchmarks := witnesses.BenchmarkTools[tool]
	if witnesses.HasGeneral && (isBenchmarks || !facts[toolFact{kind: ranUnseen, name: tool}]) {
		return true
	}
	if witnesses.HasMCP && (isBenchmarks || facts.serves(undeclared, nil, tool, server)) {
		return true
	}
	at := c.Records[len(c.Records)-1].Time
	if outcome := c.Outcome(); outcome != nil && outcome.Time != 0 {
		at = outcome.Time
	}
	for _, file := range witnesses.Declaring {
		covers := c.Evidence.Files[file].Covers
		for i := range covers {
			if !covers[i].Includes(at) {
				continue
			}
			witness := witnessID{file: file, post: covers[i].Post}
			if isBenchmarks || covers[i].AllTools || facts.serves(witness, &covers[i], tool, server) {
				return true
			}
		}
	}
	return false
}

// serves reports whether a witness stands in front of a tool: one that it listed
// or saw, or one of a server whose calls arrived there. The declaration may be nil.
func (f toolFacts) serves(witness witnessID, declared *evidence.Coverage, tool, server string) bool {
	if server != "" {
		isDeclared := declared != nil && declared.Server != ""
		if f[toolFact{kind: servesServer, witness: witness, name: server}] || isDeclared && declared.Server == server {
			return true
		}
		if isDeclared || f[toolFact{kind: servesAServer, witness: witness}] {
			return false // Another server may have a tool of the same name.
		}
	}
	isListed := declared != nil && slices.Contains(declared.Tools, tool)
	return tool != "" && (isListed || f[toolFact{kind: servesTool, witness: witness, name: tool}])
}
