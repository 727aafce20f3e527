package verify

import (
	"github.com/govverify/govverify/verify/finding"
)

// Rules returns the catalogue, and after it the rules of the options' configuration.
func Rules(options Options) ([]finding.Rule, error) {
	s, err := newSetup(Options{Config: options.Config})
	if err != nil {
		return nil, err
	}
	var all []finding.Rule
	for _, rule := range s.catalogue {
		all = append(all, rule.Described())
	}
	return all, nil
}
