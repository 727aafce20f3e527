package align

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A guess says what each logged name most likely stands for. It serves to pair calls, and proves nothing.
type guess struct {
	vocabularies [kinds]*vocabulary
	learnt       [kinds]map[string]string
	// plainTools has the script's tools that the run calls by their own names, and namedTools those and the learnt.
	plainTools, namedTools map[string]bool
	// plainUsers and namedUsers are the same for the script's users.
	plainUsers, namedUsers map[string]bool
	// wasAllowed has the logged users who were allowed any call.
	wasAllowed map[string]bool
}

func newGuess(vocabularies [kinds]*vocabulary, calls []*call) *guess {
	g := &guess{vocabularies: vocabularies, plainTools: map[string]bool{}}
	g.wasAllowed, g.plainUsers = map[string]bool{}, map[string]bool{}
	for _, c := range calls {
		g.wasAllowed[c.Who.User] = g.wasAllowed[c.Who.User] || c.WasAllowed()
		g.plainUsers[g.meaning(userName, c.Who.User)] = true
		g.plainTools[g.meaning(toolName, c.Who.Tool)] = true
	}
	delete(g.plainUsers, "")
	g.namedTools, g.namedUsers = g.plainTools, g.plainUsers
	return g
}

// meaning returns the script's name for a logged one, or nothing.
func (g *guess) meaning(k kind, logged string) string {
	if logged == "" {
		return ""
	}
	name := g.vocabularies[k].hint(logged)
	if name == "" {
		return g.learnt[k][logged]
	}
	return name
}

// isOtherTraffic reports whether a call cannot be a step's, since its tool is unknown and the run has another name
// for the step's tool.
func (g *guess) isOtherTraffic(v *view, s *step) bool {
	return v.who.Tool == "" && v.call.Who.Tool != "" && s != nil && g.namedTools[s.call.Tool]
}

// isOutsider reports whether a call is by someone who is unknown and never allowed anything, in a run whose own users
// are known. It may still fill a gap in a scenario, but many such calls do not make an attempt.
func (g *guess) isOutsider(v *view) bool {
	logged := v.call.Who.User
	return v.tag == nil && v.who.User == "" && logged != "" && !g.wasAllowed[logged] && len(g.namedUsers) > 0
}

// learn gives each unknown name the meaning that it had in most steps, and reports whether that changed anything.
func (g *guess) learn(v votes) (changed bool) {
	g.namedTools = maps.Clone(g.plainTools)
	g.namedUsers = maps.Clone(g.plainUsers)
	for _, k := range []kind{toolName, userName, tenantName} {
		learnt := map[string]string{}
		for _, p := range majorities(v[k]) {
			// A tool has one name in a run, while an adapter may make up new users whenever the harness starts.
			if g.vocabularies[k].hint(p.logged) != "" || k == toolName && g.namedTools[p.name] {
				continue
			}
			if k == userName && g.namedUsers[p.name] && !g.wasAllowed[p.logged] {
				continue
			}
			learnt[p.logged] = p.name
			switch k {
			case toolName:
				g.namedTools[p.name] = true
			case userName:
				g.namedUsers[p.name] = true
			}
		}
		changed = changed || !maps.Equal(learnt, g.learnt[k])
		g.learnt[k] = learnt
	}
	return changed
}

// majorities returns the pairings that have most of their logged name's votes, the most frequent first.
func majorities(votes map[pairing]int) (all []pairing) {
	total := map[string]int{}
	for p, n := range votes {
		total[p.logged] += n
	}
	for p, n := range votes {
		if 2*n > total[p.logged] {
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b pairing) int { return cmp.Or(votes[b]-votes[a], strings.Compare(a.logged, b.logged)) })
	return all
}
