package config

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A Waiver accepts the findings that fit all of its rule, scenario and fingerprint.
type Waiver struct {
	Rule        string `json:"rule"`
	Scenario    string `json:"scenario"`
	Fingerprint string `json:"fingerprint"`
	Owner       string `json:"owner"`
	Reason      string `json:"reason"`
	Expires     string `json:"expires"`

	// Line is where the waiver begins in the file.
	Line int `json:"-"`
}

// Expired reports whether the waiver's last day lies before a time, in UTC.
func (w *Waiver) Expired(at time.Time) bool { return w.Expires < at.UTC().Format(time.DateOnly) }

// Covers reports whether the waiver's rule and scenario fit a finding's. It leaves the fingerprint to the caller.
func (w *Waiver) Covers(rule, scenario string) bool {
	return (w.Rule == "" || w.Rule == rule) &&
		(w.Scenario == "" || scenario != "" && Patterns{w.Scenario}.Match(scenario))
}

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
