package verify

import (
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain"
)

// Rules returns the catalogue, and after it the rules of the options' configuration.
func Rules(options Options) ([]finding.Rule, error) {
	s, err := newSetup(Options{Config: options.Config})
	if err != nil {
		return nil, err
	}
	return explain.Described(s.catalogue), nil
}
