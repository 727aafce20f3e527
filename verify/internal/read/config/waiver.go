package config

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

func (c *Config) checkWaivers() error {
	var errs []error
	for i, w := range c.Waivers {
		at := []string{"waivers", strconv.Itoa(i)}
		w.Line = c.line(at)
		if w.Rule == "" && w.Scenario == "" && w.Fingerprint == "" {
			errs = append(errs, c.Errorf(at, "a waiver needs a rule, a scenario or a fingerprint"))
		}
		if strings.TrimSpace(w.Owner) == "" || strings.TrimSpace(w.Reason) == "" {
			errs = append(errs, c.Errorf(at, "a waiver needs an owner and a reason"))
		}
		if _, err := time.Parse(time.DateOnly, w.Expires); err != nil {
			const format = "expires is %q, which is no date of the form YYYY-MM-DD"
			errs = append(errs, c.Errorf(append(at, "expires"), format, w.Expires))
		}
	}
	return errors.Join(errs...)
}
