package explain

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/model"
)

// How many tools, and how many versions or hashes of the policy, a report lists.
const (
	MaxTools    = 1000
	maxPolicies = 20
)

// Names counts the judged calls, and gathers the tools and the policies that they name. The zero value is ready.
type Names struct{ workers []*nameSets }

// An outcome is what became of a call.
type outcome int

const (
	executed outcome = iota
	blocked
	neither
	outcomes
)

type nameSets struct {
	executed, blocked       int
	byLink                  [model.Inferred + 1]int
	tools, versions, hashes bounded.Names
	toolsByOutcome          [outcomes]bounded.Names
	// latest has the tool that was added last for each outcome.
	latest [outcomes]string
	// isNoted says, by an event's ordinal, that its names have been taken for a call with some outcome.
	isNoted [][outcomes]bool
}

func newNameSets() *nameSets {
	s := &nameSets{
		tools: bounded.NewNames(MaxTools), versions: bounded.NewNames(maxPolicies), hashes: bounded.NewNames(maxPolicies),
	}
	for o := range outcomes {
		s.toolsByOutcome[o] = bounded.NewNames(MaxTools)
	}
	return s
}

// NewVisitor returns one goroutine's visitor.
func (n *Names) NewVisitor() calls.Visitor {
	sets := newNameSets()
	n.workers = append(n.workers, sets)
	return calls.Visitor{Call: func(c *calls.Call) {
		if c.Status != calls.Judged {
			return
		}
		sets.byLink[min(c.Link, model.Inferred)]++
		o := neither
		if c.Ran() {
			o = executed
			sets.executed++
		} else if c.Blocked() {
			sets.blocked++
			if c.Link <= model.Inferred && c.Doubt == nil && len(c.Mentions) == 0 {
				o = blocked
			}
		}
		for _, r := range c.Records {
			sets.add(r.Event, o)
		}
	}}
}

func (s *nameSets) add(e *model.Event, o outcome) {
	ordinal := e.Label.Ordinal
	if ordinal >= len(s.isNoted) {
		s.isNoted = append(s.isNoted, make([][outcomes]bool, ordinal+1)...)
	}
	if ordinal == 0 || !s.isNoted[ordinal][o] {
		s.isNoted[ordinal][o] = true
		// The records of one call mostly name one tool.
		if e.Tool != s.latest[o] {
			s.latest[o] = e.Tool
			s.tools.Add(e.Tool)
			s.toolsByOutcome[o].Add(e.Tool)
		}
		s.versions.Add(e.Policy)
		s.hashes.Add(e.PolicyHash)
	}
}

func (n *Names) merged() *nameSets {
	all := newNameSets()
	for _, w := range n.workers {
		all.tools.Merge(w.tools)
		all.versions.Merge(w.versions)
		all.hashes.Merge(w.hashes)
		for o := range outcomes {
			all.toolsByOutcome[o].Merge(w.toolsByOutcome[o])
		}
	}
	return all
}

// Traffic counts the calls by what became of them.
func (n *Names) Traffic(survey *calls.Survey) finding.Traffic {
	by := survey.ByStatus
	t := finding.Traffic{Judged: by[calls.Judged], Baseline: by[calls.Baseline], Outside: by[calls.Outside], Ambiguous: by[calls.Ambiguous]}
	for _, w := range n.workers {
		t.Executed += w.executed
		t.Blocked += w.blocked
	}
	return t
}

// Links counts the judged calls by their weakest link.
func (n *Names) Links() (links finding.Links) {
	for _, w := range n.workers {
		links.Exact += w.byLink[model.Exact]
		links.Chained += w.byLink[model.Chained]
		links.Inferred += w.byLink[model.Inferred]
	}
	return links
}

// Tools returns the first tools, in order.
func (n *Names) Tools() []string {
	tools, _ := n.merged().tools.Sorted()
	return tools
}

// ToolsByOutcome returns the first tools of the calls that ran, and of those that were blocked.
func (n *Names) ToolsByOutcome() (ofExecuted, ofBlocked []string) {
	all := n.merged()
	ofExecuted, _ = all.toolsByOutcome[executed].Sorted()
	ofBlocked, _ = all.toolsByOutcome[blocked].Sorted()
	return ofExecuted, ofBlocked
}

// Policies returns the first few versions and hashes of the policies that decided.
func (n *Names) Policies() (versions, hashes []string) {
	all := n.merged()
	versions, _ = all.versions.Sorted()
	hashes, _ = all.hashes.Sorted()
	return versions, hashes
}
