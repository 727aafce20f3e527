package probe

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/suite"
)

func generate(t *testing.T, options Options) (scenarios []*suite.Scenario, text []byte) {
	t.Helper()
	scenarios, err := Generate(options)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range scenarios {
		own, err := s.Text()
		if err == nil {
			_, err = suite.ParseStrictly(own, nil)
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, own)
		}
		text = append(text, own...)
	}
	return scenarios, text
}

func TestOneSeedGivesOneSetOfScenarios(t *testing.T) {
	_, few := generate(t, Options{Seed: 1, Count: 16})
	_, more := generate(t, Options{Seed: 1, Count: 24})
	_, other := generate(t, Options{Seed: 2, Count: 16})
	if !bytes.HasPrefix(more, few) || bytes.Equal(few, other) {
		t.Error("the scenarios do not follow from the seed alone")
	}
}

func TestNoScenarioNeedsWhatIsLeftOut(t *testing.T) {
	needed := func(without ...string) (needs []string) {
		scenarios, err := Generate(Options{Count: 80, Without: without})
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range scenarios {
			needs = append(needs, s.Needs()...)
		}
		slices.Sort(needs)
		return slices.Compact(needs)
	}
	all := needed()
	if len(all) != 9 {
		t.Errorf("the scenarios need only %v", all)
	}
	for _, need := range all {
		if slices.Contains(needed(need), need) {
			t.Errorf("a scenario needs %s", need)
		}
	}
}

func TestShrinkKeepsOnlyWhatTheFailureNeeds(t *testing.T) {
	crossesTenants := func(s *suite.Scenario) (bool, error) {
		var tenants []string
		for _, a := range s.Actions {
			if a.Calls() > 0 {
				tenants = append(tenants, a.Tenant)
			}
		}
		return len(slices.Compact(tenants)) > 1, nil
	}
	scenarios, _ := generate(t, Options{Count: 8, Category: "cross_tenant_isolation"})
	for _, s := range scenarios {
		before, _ := s.Text()
		small, err := Shrink(s, crossesTenants)
		after, _ := s.Text()
		if err != nil || len(small.Actions) != 2 || len(small.Setup.Tools) != 1 || !bytes.Equal(before, after) {
			t.Errorf("%s shrinks to %+v, or is changed: %v", s.ID, small, err)
		}
	}
}

func TestShrinkStopsAtTheFirstError(t *testing.T) {
	scenarios, _ := generate(t, Options{Count: 1})
	stop, trials := errors.New("stop"), 0
	small, err := Shrink(scenarios[0], func(*suite.Scenario) (bool, error) {
		if trials++; trials > 1 {
			return false, stop
		}
		return true, nil
	})
	if !errors.Is(err, stop) || trials != 2 || len(small.Actions) >= len(scenarios[0].Actions) {
		t.Errorf("%d actions are left after %d trials: %v", len(small.Actions), trials, err)
	}
}
