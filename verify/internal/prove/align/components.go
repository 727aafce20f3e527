package align

import "slices"

// tryComponents looks for the benchmark's run among other traffic where no tool has a name that gives it away. All the
// benchmark's calls are linked by their tools and users, so each connected component is aligned alone, and the one
// that plays the most scenarios wins if it plays more than all the calls together.
func (r *run) tryComponents() {
	isKnown := func(c *call) bool {
		return r.script.find(c.Scenario) != nil || r.guess.vocabularies[toolName].hint(c.Who.Tool) != ""
	}
	if !r.hasGaps() || slices.ContainsFunc(r.calls, isKnown) {
		return
	}
	all := components(r.calls)
	best := r
	for _, calls := range all {
		if len(calls) == len(r.calls) || len(calls) < minSuiteRun {
			continue
		}
		trial := &run{script: r.script, skew: r.skew, calls: calls, guess: newGuess(r.guess.vocabularies, calls)}
		trial.settle()
		if trial.played() > best.played() {
			best = trial
		}
	}
	if best == r {
		return
	}
	r.guess, r.attempts, r.unmatched = best.guess, best.attempts, best.unmatched
	for _, calls := range all {
		if calls[0] != best.calls[0] {
			r.unmatched = append(r.unmatched, calls...)
		}
	}
}

// played counts the scenarios that have a complete attempt, in which each tool is understood.
func (r *run) played() int {
	isPlayed := map[*part]bool{}
	isStrange := func(c *call) bool { return r.guess.meaning(toolName, c.Who.Tool) == "" }
	for _, t := range r.attempts {
		if t.isComplete() && !t.isSurplus && !slices.ContainsFunc(t.all(), isStrange) {
			isPlayed[t.part] = true
		}
	}
	return len(isPlayed)
}

// components groups calls, in their order, so that no two groups have a tool or a user in common.
func components(calls []*call) (all [][]*call) {
	toolsOf, usersOf := map[string][]string{}, map[string][]string{}
	for _, c := range calls {
		if c.Who.User != "" {
			toolsOf[c.Who.User] = append(toolsOf[c.Who.User], c.Who.Tool)
			usersOf[c.Who.Tool] = append(usersOf[c.Who.Tool], c.Who.User)
		}
	}
	componentOf := map[string]int{}
	for _, c := range calls {
		_, isPlaced := componentOf[c.Who.Tool]
		if !isPlaced {
			for tools := []string{c.Who.Tool}; len(tools) > 0; tools = tools[1:] {
				componentOf[tools[0]] = len(all)
				for _, user := range usersOf[tools[0]] {
					tools = append(tools, toolsOf[user]...)
					delete(toolsOf, user)
				}
				delete(usersOf, tools[0])
			}
			all = append(all, nil)
		}
		i := componentOf[c.Who.Tool]
		all[i] = append(all[i], c)
	}
	return all
}
