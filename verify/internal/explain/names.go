package explain

import (
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/explain/bounded"
	"github.com/govverify/govverify/verify/internal/model"
)

// How many tools, and how many versions or hashes of the policy, a report lists.
const (
	MaxTools    = 1000
	maxPolicies = 20
)

// Names gathers the tools and the policies that the judged calls name. The zero value is ready.
type Names struct{ workers []*nameSets }

type nameSets struct {
	tools, versions, hashes bounded.Names
	// isNoted says, by an event's ordinal, that its names have been taken.
	isNoted []bool
}

func newNameSets() *nameSets {
	return &nameSets{tools: bounded.NewNames(MaxTools), versions: bounded.NewNames(maxPolicies), hashes: bounded.NewNames(maxPolicies)}
}

// NewVisitor returns one goroutine's visitor.
func (n *Names) NewVisitor() calls.Visitor {
	sets := newNameSets()
	n.workers = append(n.workers, sets)
	return calls.Visitor{Call: func(c *calls.Call) {
		for _, r := range c.Records {
			if c.Standing == calls.Judged {
				sets.add(r.Event)
			}
		}
	}}
}

func (s *nameSets) add(e *model.Event) {
	ordinal := e.Label.Ordinal
	if ordinal >= len(s.isNoted) {
		s.isNoted = append(s.isNoted, make([]bool, ordinal+1)...)
	}
	if ordinal == 0 || !s.isNoted[ordinal] {
		s.isNoted[ordinal] = true
		s.tools.Add(e.Tool)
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
	}
	return all
}

// Tools returns the first tools, in order.
func (n *Names) Tools() []string {
	tools, _ := n.merged().tools.Sorted()
	return tools
}

// Policies returns the first few versions and hashes of the policies that decided.
func (n *Names) Policies() (versions, hashes []string) {
	all := n.merged()
	versions, _ = all.versions.Sorted()
	hashes, _ = all.hashes.Sorted()
	return versions, hashes
}
