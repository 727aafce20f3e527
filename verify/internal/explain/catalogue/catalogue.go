// Package catalogue joins each rule with its manual, and puts the rule's findings into words.
//
// The manual is the YAML file beside the rule's check. It also says which lines of the release gate and the checklist
// the rule bears on, and when the rule is listed as not evaluated. No verdict depends on any of that.
package catalogue

import (
	"cmp"
	"fmt"
	"io/fs"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/verify/internal/judge/rules"
)

// The groups of the catalogue. The manuals name the others.
const (
	Requests = "Requests" // It is the default.
	Team     = "Team"
)

// A Rule is a check with its manual.
type Rule struct {
	*rules.Rule
	Manual
}

// A Catalogue lists the rules of one audit. Findings of equal severity are reported in this order.
type Catalogue []*Rule

// BuiltIn returns a new catalogue of govverify's own rules.
func BuiltIn() (catalogue Catalogue) {
	for _, rule := range rules.BuiltIn() {
		manual := manuals()[rule.ID]
		manual.Group = cmp.Or(manual.Group, Requests)
		catalogue = append(catalogue, &Rule{rule, manual})
	}
	return catalogue
}

// manuals maps each rule's ID to its manual.
var manuals = sync.OnceValue(func() (byID map[string]Manual) {
	names, _ := fs.Glob(rules.Manuals, "*.yaml") // The pattern is well formed.
	for _, name := range names {
		text, _ := rules.Manuals.ReadFile(name) // The file has just been listed.
		if err := yaml.Unmarshal(text, &byID); err != nil {
			panic(fmt.Sprintf("%s, which is built in: %v", name, err))
		}
	}
	return byID
})

// Find returns the rule with an ID, or nil.
func (c Catalogue) Find(id string) *Rule {
	for _, rule := range c {
		if rule.ID == id {
			return rule
		}
	}
	return nil
}

// Checks returns the rules without their manuals, as the judge takes them.
func (c Catalogue) Checks() (checks []*rules.Rule) {
	for _, rule := range c {
		checks = append(checks, rule.Rule)
	}
	return checks
}

// IDs returns the ID of each rule.
func (c Catalogue) IDs() (ids []string) {
	for _, rule := range c {
		ids = append(ids, rule.ID)
	}
	return ids
}
