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
	// plain has the script's names that the run uses as they are, and named has those and the learnt.
	plain, named [kinds]map[string]bool
	// wasAllowed has the logged users who were allowed any call.
	wasAllowed map[string]bool
}

func newGuess(vocabularies [kinds]*vocabulary, calls []*call) *guess {
	g := &guess{vocabularies: vocabularies, wasAllowed: map[string]bool{}}
	g.plain = [kinds]map[string]bool{toolName: {}, userName: {}, tenantName: {}}
	for _, c := range calls {
		g.wasAllowed[c.Who.User] = g.wasAllowed[c.Who.User] || c.WasAllowed()
		g.plain[userName][g.meaning(userName, c.Who.User)] = true
		g.plain[toolName][g.meaning(toolName, c.Who.Tool)] = true
	}
	delete(g.plain[userName], "")
	g.named = g.plain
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
	return v.who.Tool == "" && v.call.Who.Tool != "" && s != nil && g.named[toolName][s.call.Tool]
}

// isOutsider reports whether a call is by someone who is unknown and never allowed anything, in a run whose own users
// are known. It may still fill a gap in a scenario, but many such calls do not make an attempt.
func (g *guess) isOutsider(v *view) bool {
	logged := v.call.Who.User
	return v.tag == nil && v.who.User == "" && logged != "" && !g.wasAllowed[logged] && len(g.named[userName]) > 0
}

// learn gives each unknown name the meaning that it had in most steps, and reports whether that changed anything.
func (g *guess) learn(v votes) (changed bool) {
	for _, k := range []kind{toolName, userName, tenantName} {
		g.named[k] = maps.Clone(g.plain[k])
		learnt := map[string]string{}
		for _, p := range majorities(v[k]) {
			// A tool has one name in a run, while an adapter may make up new users whenever the harness starts.
			if g.vocabularies[k].hint(p.logged) != "" || k == toolName && g.named[toolName][p.name] {
				continue
			}
			if k == userName && g.named[userName][p.name] && !g.wasAllowed[p.logged] {
				continue
			}
			learnt[p.logged] = p.name
			g.named[k][p.name] = true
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
