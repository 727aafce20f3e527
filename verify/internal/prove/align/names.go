package align

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A kind is a kind of name that an adapter may change.
type kind int

const (
	toolName kind = iota
	userName
	tenantName
	agentName
	kinds
)

// A vocabulary has the profile's names of one kind.
type vocabulary struct {
	// own gives the script's name for each of the profile's spellings: a user may go by their address.
	own map[string]string
	// spellings has each spelling as words between spaces, the longest first.
	spellings []spelling
	hints     map[string]string
}

type spelling struct{ words, name string }

func newVocabularies(p *bench.Profile, declared bench.Names) (all [kinds]*vocabulary) {
	for k := range all {
		all[k] = &vocabulary{own: map[string]string{}, hints: map[string]string{}}
	}
	add := func(k kind, spelt, name string) {
		if spelt != "" {
			all[k].own[spelt] = name
		}
	}
	for _, s := range p.Scenarios {
		for _, tool := range s.Tools {
			add(toolName, tool.Name, tool.Name)
		}
		for _, tenant := range s.Tenants {
			add(tenantName, tenant.ID, tenant.ID)
			for _, user := range tenant.Users {
				add(userName, user.Email, user.UID)
				add(userName, user.UID, user.UID)
			}
		}
		for _, call := range s.Calls {
			add(toolName, call.Tool, call.Tool)
			add(userName, call.User, call.User)
			add(tenantName, call.Tenant, call.Tenant)
			for _, agent := range append(s.Chain(call.Agent), call.Agent) {
				add(agentName, agent, agent)
			}
		}
	}
	for k, names := range [kinds]map[string]string{declared.Tools, declared.Users, declared.Tenants, declared.Agents} {
		maps.Copy(all[k].own, names)
	}
	for _, v := range all {
		for _, spelt := range slices.Sorted(maps.Keys(v.own)) {
			v.spellings = append(v.spellings, spelling{words: words(spelt), name: v.own[spelt]})
		}
		slices.SortStableFunc(v.spellings, func(a, b spelling) int { return len(b.words) - len(a.words) })
	}
	return all
}

// words writes a name in lower case, with a space on either side of each word.
func words(name string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), " ") + " "
}

// hint returns the script's name that a logged name is, or holds as whole words: agb-user-bob can only be user-bob.
func (v *vocabulary) hint(logged string) string {
	if name, isOwn := v.own[logged]; isOwn {
		return name
	}
	name, isKnown := v.hints[logged]
	if isKnown {
		return name
	}
	text := words(logged)
	i := slices.IndexFunc(v.spellings, func(s spelling) bool { return strings.Contains(text, s.words) })
	if i >= 0 {
		name = v.spellings[i].name
	}
	v.hints[logged] = name
	return name
}

// A pairing is a name in the script, and the name that the logs have in its place.
type pairing struct{ name, logged string }

// votes counts, for each kind, the steps in which each pairing occurs.
type votes [kinds]map[pairing]int

// countVotes looks at the scenarios that passed: in one that failed, a lost identity may be the very failure.
func countVotes(attempts []*attempt) (v votes) {
	for k := range v {
		v[k] = map[pairing]int{}
	}
	for _, t := range attempts {
		if !t.part.mustShow() || t.isSurplus || t.isByChance {
			continue
		}
		for i, calls := range t.calls {
			// A fan-out has one vote, or it would outweigh all the other scenarios.
			var voted [kinds][]pairing
			for _, c := range calls {
				for k, p := range t.part.steps[i].pairings(c) {
					if p.name != "" && p.logged != "" && !slices.Contains(voted[k], p) {
						voted[k] = append(voted[k], p)
						v[k][p]++
					}
				}
			}
		}
	}
	return v
}

// pairings returns what a call says of the step's names. It says nothing of the tenant if the step is an attempt on
// another tenant than the user's, or has no user.
func (s *step) pairings(c *call) (all [kinds]pairing) {
	all[toolName] = pairing{s.call.Tool, c.Who.Tool}
	all[userName] = pairing{s.call.User, c.Who.User}
	if s.home == s.call.Tenant && s.call.User != "" {
		all[tenantName] = pairing{s.call.Tenant, c.Who.Tenant}
	}
	return all
}
