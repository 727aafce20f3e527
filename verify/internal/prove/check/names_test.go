package check

import (
	"fmt"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

func TestOnlyAForcedRenamingIsAccepted(t *testing.T) {
	known := map[string]string{"ada": "ada", "bo": "bo", "declared": "ada"}
	for name, c := range map[string]struct {
		steps  map[Pair]int
		logged string
		want   likeness
	}{
		"one to one":              {map[Pair]int{{"ada", "x"}: 2, {"bo", "bo"}: 2}, "x", same},
		"a majority":              {map[Pair]int{{"ada", "x"}: 99, {"ada", "y"}: 1}, "x", unclear},
		"one name for two":        {map[Pair]int{{"ada", "x"}: 99, {"bo", "x"}: 1}, "x", unclear},
		"one odd step":            {map[Pair]int{{"ada", "x"}: 1, {"bo", "bo"}: 9}, "x", unclear},
		"one step, all renamed":   {map[Pair]int{{"ada", "x"}: 1, {"bo", "y"}: 9}, "x", same},
		"beside the plain name":   {map[Pair]int{{"ada", "x"}: 9, {"ada", "ada"}: 1}, "x", different},
		"another's name":          {map[Pair]int{{"ada", "bo"}: 9}, "bo", different},
		"a name that is declared": {nil, "declared", same},
	} {
		if got := newNaming("users", known, c.steps).compare(c.logged, "ada"); got != c.want {
			t.Errorf("%s: %d, want %d", name, got, c.want)
		}
	}
}

func TestEachRunOfTheHarnessMayHaveFreshNames(t *testing.T) {
	_, s := revocation()
	for name, c := range map[string]struct {
		// Each run has the user's logged name in each of its scenarios.
		runs [][]string
		want []likeness
	}{
		"two runs, each with its own name": {[][]string{{"x", "x", "x"}, {"y", "y", "y"}}, []likeness{same, same, same, same, same, same}},
		"a fresh run beside a plain one":   {[][]string{{"x", "x", "x"}, {"ada"}}, []likeness{same, same, same, same}},
		"two runs that are too short":      {[][]string{{"x", "x"}, {"y", "y"}}, []likeness{unclear, unclear, unclear, unclear}},
		"two runs that share a name":       {[][]string{{"x", "x", "x"}, {"x", "y"}}, []likeness{unclear, unclear, unclear, unclear, unclear}},
		"a plain run beside an odd name":   {[][]string{{"ada", "ada", "ada"}, {"y"}}, []likeness{same, same, same, different}},
	} {
		r := new(run)
		for _, users := range c.runs {
			for i, user := range users {
				calls := []*Call{logged(1, true), logged(2, false)}
				calls[0].setUser(user)
				calls[1].setUser(user)
				r.attempts = append(r.attempts, &Attempt{ID: fmt.Sprint("c.0", i), Scenario: s, Steps: [][]*Call{calls[:1], calls[1:]}, isKnown: true})
			}
		}
		r.nameAttempts(knownNames([]*bench.Scenario{s}, bench.Names{}), func(*Attempt) bool { return true })
		var got []likeness
		for _, a := range r.attempts {
			got = append(got, a.names[userName].compare(a.Steps[0][0].Who.User, "ada"))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestWhichStepsShowWhatANameMeans(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Attempt)
		counts bool
		want   int
	}{
		"both steps of an attempt":   {func(*Attempt) {}, true, 2},
		"a fan-out, once":            {func(a *Attempt) { a.Steps = [][]*Call{a.Calls()} }, true, 1},
		"none of a failed scenario":  {func(*Attempt) {}, false, 0},
		"none of a surplus attempt":  {func(a *Attempt) { a.IsSurplus = true }, true, 0},
		"none of a changed scenario": {func(a *Attempt) { a.isKnown = false }, true, 0},
	} {
		a := revoked().attempt
		a.isKnown = true
		c.change(a)
		if got := countPairs([]*Attempt{a}, userName, func(*Attempt) bool { return c.counts })[Pair{"ada", "ada"}]; got != c.want {
			t.Errorf("%s: %d steps count", name, got)
		}
	}
}
