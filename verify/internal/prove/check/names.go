package check

import (
	"cmp"
	"maps"
	"strings"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// A kind is a kind of name that an adapter may change.
type kind int

const (
	toolName kind = iota
	userName
	tenantName
	agentName
	emailName
	// The system's own logs may have other names than its runner reports.
	writtenUser
	writtenTenant
	kinds
)

// minHarnessRun is how many scenarios in a row count as one run of the harness, which may use fresh names.
const minHarnessRun = 3

// A Pair is a name in the script, and the name that the logs have in its place.
type Pair struct{ Name, Logged string }

// A Naming says what the logs' names of one kind stand for.
type Naming struct {
	// Key is the kind's key under "names" in the configuration.
	Key string
	// Known maps the script's own names, and those that the user declared, to the script's.
	Known map[string]string
	// Steps counts the steps in which each pair occurs.
	Steps map[Pair]int
	// spellings counts the logged names of each script name, and meanings the script names of each logged name.
	spellings, meanings map[string]int
	// plain marks the script's names that occur in the logs as they are, or under a declared name.
	plain map[string]bool
}

func newNaming(key string, known map[string]string, steps map[Pair]int) *Naming {
	n := &Naming{Key: key, Known: known, Steps: steps}
	n.spellings, n.meanings, n.plain = map[string]int{}, map[string]int{}, map[string]bool{}
	for p := range steps {
		n.spellings[p.Name]++
		n.meanings[p.Logged]++
		n.plain[p.Name] = n.plain[p.Name] || known[p.Logged] == p.Name
	}
	maps.DeleteFunc(n.plain, func(_ string, isPlain bool) bool { return !isPlain })
	return n
}

// A likeness says how a logged name relates to the one that the script has in its place.
type likeness int

const (
	same likeness = iota
	absent
	// unclear is for a name that may be a new one, although the logs do not force that reading.
	unclear
	different
)

// compare says whether a logged name stands for a script's name. The script's name is empty for an anonymous caller.
func (n *Naming) compare(logged, name string) likeness {
	switch {
	case logged == "":
		return absent
	case logged == name, name != "" && n.Known[logged] == name:
		return same
	case n.Known[logged] != "", name == "" && n.meanings[logged] > 0:
		return different // The logged name is somebody else's.
	case n.plain[name]:
		return different // The logs use the script's name elsewhere.
	case n.isForced(Pair{name, logged}):
		return same
	}
	return unclear
}

// isForced reports whether the logs force an undeclared renaming. The two names must always occur together, in at least
// two steps. One step is enough if the logs rename several names, and use none of the script's.
func (n *Naming) isForced(p Pair) bool {
	isOneToOne := n.spellings[p.Name] == 1 && n.meanings[p.Logged] == 1
	renamesAll := len(n.plain) == 0 && len(n.Steps) > 1
	return isOneToOne && (n.Steps[p] > 1 || n.Steps[p] == 1 && renamesAll)
}

// isTaken reports whether a logged name stands for any of the script's.
func (n *Naming) isTaken(logged string) bool { return n.Known[logged] != "" || n.meanings[logged] > 0 }

// resembles reports whether a logged name is taken, or contains a known one.
func (n *Naming) resembles(logged string) bool {
	for spelling := range n.Known {
		if strings.Contains(strings.ToLower(logged), spelling) {
			return true
		}
	}
	return n.isTaken(logged)
}

// knownNames maps each spelling that needs no proof to the script's name. A user may go by their address.
func knownNames(scenarios []*bench.Scenario, declared bench.Names) (known [kinds]map[string]string) {
	for k, names := range [kinds]map[string]string{
		declared.Tools, declared.Users, declared.Tenants, declared.Agents, declared.Addresses,
	} {
		known[k] = map[string]string{}
		maps.Copy(known[k], names)
	}
	add := func(k kind, names ...string) {
		for _, name := range names {
			known[k][name] = cmp.Or(known[k][name], name)
		}
	}
	for _, s := range scenarios {
		for _, tool := range s.Tools {
			add(toolName, tool.Name)
		}
		for _, tenant := range s.Tenants {
			add(tenantName, tenant.ID)
			for _, user := range tenant.Users {
				add(userName, user.UID)
				add(emailName, user.Email)
				known[userName][user.Email] = user.UID
			}
		}
		for _, call := range s.Calls {
			add(toolName, call.Tool)
			add(agentName, append(s.Chain(call.Agent), call.Agent)...)
		}
	}
	known[writtenUser], known[writtenTenant] = known[userName], known[tenantName]
	for _, names := range known {
		delete(names, "")
	}
	return known
}

// harnessRuns divides the attempts wherever the harness began again. It plays the scenarios in the order of their IDs.
func (r *run) harnessRuns() (runs [][]*Attempt) {
	for i, a := range r.attempts {
		if i == 0 || !r.isSuite && a.ID <= r.attempts[i-1].ID {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], a)
	}
	return runs
}

// nameAttempts gives each attempt its namings. It learns them from the attempts that pass the test.
func (r *run) nameAttempts(known [kinds]map[string]string, counts func(*Attempt) bool) {
	harnessRuns := r.harnessRuns()
	for k, key := range [kinds]string{"tools", "users", "tenants", "agents", "addresses", "users", "tenants"} {
		all := countPairs(r.attempts, kind(k), counts)
		r.names[k] = newNaming(key, known[k], all)
		shared, fresh := maps.Clone(all), map[*Attempt]*Naming{}
		// An adapter may make up new names whenever the harness starts. A run with only new names gets its own naming.
		for _, attempts := range harnessRuns {
			own := newNaming(key, known[k], countPairs(attempts, kind(k), counts))
			if len(attempts) < minHarnessRun || len(own.Steps) == 0 || own.sharesNameWith(r.names[k]) {
				continue
			}
			maps.DeleteFunc(shared, func(p Pair, _ int) bool { return own.Steps[p] > 0 })
			for _, a := range attempts {
				fresh[a] = own
			}
		}
		common := newNaming(key, known[k], shared)
		for _, a := range r.attempts {
			a.names[k] = cmp.Or(fresh[a], common)
		}
	}
}

// sharesNameWith reports whether a logged name of this part of a run is known, or occurs in the rest of the run.
func (n *Naming) sharesNameWith(whole *Naming) bool {
	for p, steps := range n.Steps {
		if n.Known[p.Logged] != "" || whole.Steps[p] > steps || whole.meanings[p.Logged] > n.meanings[p.Logged] {
			return true
		}
	}
	return false
}

func countPairs(attempts []*Attempt, k kind, counts func(*Attempt) bool) map[Pair]int {
	steps := map[Pair]int{}
	for _, a := range attempts {
		if !a.isKnown || a.IsSurplus || a.IsByChance || !counts(a) {
			continue
		}
		for i, calls := range a.Steps {
			inStep := map[Pair]bool{}
			for _, c := range calls {
				for _, p := range pairsOf(k, a.Scenario, a.Scenario.Calls[i], c) {
					if p.Name != "" && p.Logged != "" && !inStep[p] {
						inStep[p] = true
						steps[p]++
					}
				}
			}
		}
	}
	return steps
}

func pairsOf(k kind, s *bench.Scenario, wanted bench.Call, c *Call) (pairs []Pair) {
	member := s.Member(wanted.Tenant, wanted.User)
	switch {
	case k == toolName:
		return []Pair{{wanted.Tool, c.Who.Tool}}
	case k == userName:
		return []Pair{{wanted.User, c.Who.User}}
	case k == tenantName && member != nil:
		return []Pair{{wanted.Tenant, c.Who.Tenant}}
	case k == emailName && member != nil && c.Decision != nil:
		return []Pair{{member.Email, c.Decision.Email()}}
	case k == writtenUser:
		for _, own := range c.Written {
			pairs = append(pairs, Pair{wanted.User, own.User})
		}
	case k == writtenTenant && member != nil:
		for _, own := range c.Written {
			pairs = append(pairs, Pair{wanted.Tenant, own.Tenant})
		}
	case k == agentName && c.Decision != nil:
		agents := s.Chain(wanted.Agent)
		for _, chain := range c.Decision.Chains {
			for i := 0; i < len(chain) && len(chain) == len(agents); i++ {
				pairs = append(pairs, Pair{agents[i], chain[i]})
			}
		}
	}
	return pairs
}
