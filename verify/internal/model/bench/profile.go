// Package bench holds AgentGovBench's scenarios and results as types, and scores an assertion from what was observed.
//
// Nothing changes a Profile or a Result once it is made, so goroutines may share both.
package bench

import (
	"path"
	"slices"
	"strings"
)

// A Profile is the facts of the benchmark's scenarios at one commit.
type Profile struct {
	Commit string `json:"commit"`
	// Scenarios are in order of their IDs, which is the order in which the harness runs them.
	Scenarios []*Scenario `json:"scenarios"`

	byKey  map[string]*Scenario
	scopes map[string]bool
}

// NewProfile sorts the scenarios of one commit, and indexes them.
func NewProfile(commit string, scenarios []*Scenario) *Profile {
	p := &Profile{Commit: commit, Scenarios: scenarios}
	slices.SortFunc(p.Scenarios, func(a, b *Scenario) int { return strings.Compare(a.ID, b.ID) })
	p.byKey = map[string]*Scenario{}
	p.scopes = map[string]bool{}
	for _, s := range p.Scenarios {
		p.byKey[Key(s.ID)] = s
		for _, scope := range s.scopes() {
			p.scopes[scope] = true
		}
	}
	return p
}

// Key cuts a scenario's ID down to its category and number, which stay when a
// later commit renames it. It takes the path of the scenario's file too. An ID of
// any other form stays whole.
func Key(id string) string {
	id = ScenarioID(id)
	dot := strings.IndexByte(id, '.')
	underscore := strings.IndexByte(id[dot+1:], '_')
	if dot < 0 || underscore <= 0 {
		return id
	}
	key := id[:dot+1+underscore]
	isNumbered := key[dot+1] >= '0' && key[dot+1] <= '9' && !strings.Contains(id[dot+1:], ".")
	if isNumbered {
		return key
	}
	return id
}

// ScenarioID returns the ID that a log's tag stands for, which may be the path of the scenario's file.
func ScenarioID(tag string) string {
	if !strings.ContainsAny(tag, `/\`) {
		return tag
	}
	folder, file := path.Split(strings.ReplaceAll(tag, `\`, "/"))
	return path.Base(folder) + "." + strings.TrimSuffix(strings.TrimSuffix(file, ".yaml"), ".yml")
}

// CategoryOf returns the category that a scenario's ID names.
func CategoryOf(id string) string {
	category, _, _ := strings.Cut(id, ".")
	return category
}

// Find returns the scenario that an ID means, or nil.
func (p *Profile) Find(id string) *Scenario { return p.byKey[Key(id)] }

// Categories lists the categories in order.
func (p *Profile) Categories() (names []string) {
	for _, s := range p.Scenarios {
		if !slices.Contains(names, s.Category) {
			names = append(names, s.Category)
		}
	}
	return names
}
