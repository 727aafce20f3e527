package verify

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/judge/rules"
)

// RulesWith returns the catalogue, and after it the rules of a configuration file, if one is named.
func RulesWith(config string) ([]finding.Rule, error) {
	s := &setup{catalogue: rules.BuiltIn()}
	if config != "" {
		if err := s.loadConfig(config); err != nil {
			return nil, err
		}
	}
	return s.catalogue.Described(), nil
}
