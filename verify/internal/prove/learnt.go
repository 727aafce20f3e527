package prove

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

// Learnt returns the scenario of each call that has no tag and is paired beyond doubt, and each name that an adapter
// has changed one to one. With these, the calls can be judged as if the logs had tags and the benchmark's own names.
func (r *Report) Learnt() calls.Learnt {
	learnt := calls.Learnt{
		Scenarios: map[model.Place]string{},
		Users:     map[calls.Alias]string{},
		Tenants:   map[calls.Alias]string{},
		Agents:    map[calls.Alias]string{},
	}
	for _, run := range r.runs {
		for _, t := range run.takes {
			t.names[userName].addAliases(learnt.Users, run.id)
			t.names[tenantName].addAliases(learnt.Tenants, run.id)
			t.names[agentName].addAliases(learnt.Agents, run.id)
			if !t.isCertain() {
				continue
			}
			for _, c := range t.all() {
				if c.Scenario == "" {
					learnt.Scenarios[c.place] = t.part.id
				}
			}
		}
	}
	return learnt
}

func (r *renaming) addAliases(aliases map[calls.Alias]string, run string) {
	for logged, owners := range r.owners {
		if len(owners) == 1 {
			aliases[calls.Alias{Run: run, Name: logged}] = owners[0]
		}
	}
}

// isCertain reports whether the take's calls can be no other scenario's.
func (t *take) isCertain() bool {
	if !t.isGuessed || !t.part.isKnown || t.isSpare || t.doubt != "" || !t.isComplete() {
		return false
	}
	for i, calls := range t.calls {
		wanted := t.part.steps[i].call
		isUnclear := func(c *Call) bool {
			return t.names[toolName].compare(c.Who.Tool, wanted.Tool) != same ||
				wanted.User != "" && t.names[userName].compare(c.Who.User, wanted.User) == unclear
		}
		if slices.ContainsFunc(calls, isUnclear) {
			return false
		}
	}
	return true
}
