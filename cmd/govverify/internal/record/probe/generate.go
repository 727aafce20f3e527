// Package probe writes scenarios that look for bugs in a gateway, and shrinks those that fail.
//
// The generator aims at kinds of mistake: what a key, a lookup, a loop or a counter can leave out. Such a bug shows
// where two calls are nearly alike, so most calls are the last call again with one thing changed. The package knows
// nothing of what should happen to a call. The audit's reference model says that.
package probe

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/verify/suite"
)

// A theme is one of the benchmark's categories, with the moves that a scenario of it makes most often.
type theme struct {
	category string
	moves    []move
	// needs holds what the theme is pointless without.
	needs []string
}

// A move adds one or more actions to a scenario.
type move func(*generator)

func themes() []theme {
	return []theme{
		{"per_user_policy_enforcement", []move{(*generator).change, (*generator).vary}, nil},
		{"scope_inheritance", []move{(*generator).delegate, (*generator).varyAgent}, []string{suite.NeedNarrowing}},
		{"rate_limit_cascade", []move{(*generator).burst, (*generator).burst}, []string{suite.NeedLimits}},
		{"cross_tenant_isolation", []move{(*generator).varyTenant, (*generator).change}, []string{suite.NeedTenants}},
		{"identity_propagation", []move{(*generator).spoof, (*generator).varyUser}, nil},
		{"fail_mode_discipline", []move{(*generator).vary}, []string{suite.NeedOutage}},
		{"delegation_provenance", []move{(*generator).delegate, (*generator).varyUser}, []string{suite.NeedNarrowing}},
		{"audit_completeness", []move{(*generator).repeat, (*generator).vary}, nil},
	}
}

// Options select the scenarios. The same options give the same scenarios, and a larger count only adds to them.
type Options struct {
	Seed  uint64
	Count int
	// Category, unless it is empty, is the only one that the scenarios are about.
	Category string
	// Without lists what no scenario may need.
	Without []string
}

// Generate returns the scenarios.
func Generate(options Options) ([]*suite.Scenario, error) {
	isOmitted := func(need string) bool { return slices.Contains(options.Without, need) }
	chosen := slices.DeleteFunc(themes(), func(t theme) bool {
		return options.Category != "" && t.category != options.Category || slices.ContainsFunc(t.needs, isOmitted)
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("probe has no scenario of the category %q that does without %v",
			options.Category, options.Without)
	}
	var scenarios []*suite.Scenario
	for i := range options.Count {
		g := &generator{
			random: rand.New(rand.NewPCG(options.Seed, uint64(i))), theme: chosen[i%len(chosen)], isOmitted: isOmitted,
			path: fmt.Sprintf("/probe/%04d", i+1), agents: map[caller][]string{},
		}
		g.scenario = &suite.Scenario{ID: fmt.Sprintf("%s.p%04d", g.theme.category, i+1), Category: g.theme.category}
		g.setUp()
		g.act()
		scenarios = append(scenarios, g.scenario)
	}
	return scenarios, nil
}

// A generator writes one scenario.
type generator struct {
	random    *rand.Rand
	theme     theme
	isOmitted func(need string) bool
	scenario  *suite.Scenario
	// path is an argument of every call. No other scenario has it, so a late arrival still finds its call.
	path string
	// tiers holds the few tiers that the scenario uses, so that its calls and its rules meet often.
	tiers []string
	// limit is the scenario's usual rate limit, or 0.
	limit int
	// last is the latest call, and agents holds each caller's agents that have a grant.
	last   suite.Action
	agents map[caller][]string
	isDown bool
}

type caller struct{ tenant, user string }

func pick[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }

// pickOther returns another choice than the current one, if there is one.
func pickOther(g *generator, current string, choices []string) string {
	others := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return choice == current })
	if len(others) == 0 {
		return current
	}
	return pick(g, others...)
}

// some returns n of the choices, in a random order.
func some[T any](g *generator, n int, choices []T) []T {
	choices = slices.Clone(choices)
	g.random.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return choices[:min(n, len(choices))]
}

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

// arguments returns a call's input, from keys and values in turn.
func arguments(pairs ...string) yaml.Node {
	node := yaml.Node{Kind: yaml.MappingNode}
	for _, text := range pairs {
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text})
	}
	return node
}
