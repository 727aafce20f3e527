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
	executed, blocked int
	byLink            [model.Inferred + 1]int
	tools             [outcomes]bounded.Names
	versions, hashes  bounded.Names
	// latest has the tool that was added last for each outcome.
	latest [outcomes]string
	// isNoted says, by an event's ordinal, that its names have been taken for a call with some outcome.
	isNoted [][outcomes]bool
}

func newNameSets() *nameSets {
	s := &nameSets{versions: bounded.NewNames(maxPolicies), hashes: bounded.NewNames(maxPolicies)}
	for o := range outcomes {
		s.tools[o] = bounded.NewNames(MaxTools)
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
			s.tools[o].Add(e.Tool)
		}
		s.versions.Add(e.Policy)
		s.hashes.Add(e.PolicyHash)
	}
}

// Tools returns the first tools, in order.
func (n *Names) Tools() []string {
	all := bounded.NewNames(MaxTools)
	for _, w := range n.workers {
		for _, tools := range w.tools {
			all.Merge(tools)
		}
	}
	return all.Sorted()
}

// describe gives a report its traffic, its links and its policies. The manifests' hashes follow those of the logs.
func (n *Names) describe(r *finding.Report, survey *calls.Survey) {
	by := survey.ByStatus
	t := finding.Traffic{Judged: by[calls.Judged], Baseline: by[calls.Baseline], Outside: by[calls.Outside], Ambiguous: by[calls.Ambiguous]}
	all := newNameSets()
	for _, w := range n.workers {
		t.Executed += w.executed
		t.Blocked += w.blocked
		r.Links.Exact += w.byLink[model.Exact]
		r.Links.Chained += w.byLink[model.Chained]
		r.Links.Inferred += w.byLink[model.Inferred]
		all.tools[executed].Merge(w.tools[executed])
		all.tools[blocked].Merge(w.tools[blocked])
		all.versions.Merge(w.versions)
		all.hashes.Merge(w.hashes)
	}
	t.Tools = n.Tools()
	t.ExecutedTools, t.BlockedTools = all.tools[executed].Sorted(), all.tools[blocked].Sorted()
	r.Traffic = t
	r.Provenance.PolicyVersions = all.versions.Sorted()
	r.Provenance.PolicyHashes = appendNew(all.hashes.Sorted(), r.Provenance.PolicyHashes...)
}
