package bench

import (
	"slices"
	"testing"
)

func TestAProfileHasTheOrderOfTheHarness(t *testing.T) {
	first, second, third := &Scenario{ID: "a.01_x", Category: "a"}, &Scenario{ID: "a.02_x", Category: "a"}, &Scenario{ID: "b.01_x", Category: "b"}
	p := NewProfile("", []*Scenario{third, second, first})
	if !slices.Equal(p.Scenarios, []*Scenario{first, second, third}) || !slices.Equal(p.Categories(), []string{"a", "b"}) {
		t.Errorf("the scenarios are %v, in the categories %v", p.Scenarios, p.Categories())
	}
	if p.Find("a.02_renamed") != second || p.Find("b.02_x") != nil {
		t.Error("a scenario must be found by its category and number")
	}
}

func TestAScenarioIsKnownByItsCategoryAndNumber(t *testing.T) {
	for id, want := range map[string]string{
		"audit.03_old_name": "audit.03", `scenarios\audit\03_new_name.yaml`: "audit.03",
		"audit.own_scenario": "audit.own_scenario", "plain_name": "plain_name",
	} {
		if got := Key(id); got != want {
			t.Errorf("%s has the key %s", id, got)
		}
	}
}
