package prove

import (
	"fmt"
	"maps"
	"slices"

	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// names has a renaming for each kind of name.
type names [kinds]*renaming

// A renaming is what an adapter calls the profile's names of one kind. It is one to one.
type renaming struct {
	vocabulary *vocabulary
	// usual gives the logs' name for each of the script's names that has one.
	usual map[string]string
	// owners gives the script's names for each new name, the most frequent first. Only a name with one owner is sound.
	owners map[string][]string
}

// newRenaming accepts a new name if the logs never use the profile's own, and use the new one in most steps.
func newRenaming(v *vocabulary, votes map[pairing]int) *renaming {
	r := &renaming{vocabulary: v, usual: map[string]string{}, owners: map[string][]string{}}
	total := map[string]int{}
	for p, n := range votes {
		total[p.name] += n
		if v.own[p.logged] == p.name {
			r.usual[p.name] = p.name
		}
	}
	var candidates []pairing
	for p, n := range votes {
		hint := v.hint(p.logged)
		if r.usual[p.name] == "" && 2*n > total[p.name] && (hint == "" || hint == p.name) {
			candidates = append(candidates, p)
		}
	}
	// One strange name in one step is no sign of an adapter that renames.
	if !slices.ContainsFunc(candidates, func(p pairing) bool { return votes[p] > 1 }) {
		return r
	}
	slices.SortFunc(candidates, func(a, b pairing) int {
		if votes[a] != votes[b] {
			return votes[b] - votes[a]
		}
		return slices.Compare([]string{a.name, a.logged}, []string{b.name, b.logged})
	})
	for _, p := range candidates {
		r.usual[p.name] = p.logged
		r.owners[p.logged] = append(r.owners[p.logged], p.name)
	}
	return r
}

// A likeness says how a logged name stands to the one that the script has in its place.
type likeness int

const (
	same likeness = iota
	absent
	// unclear is for a name that may be a new one, although the logs do not show it to be one to one.
	unclear
	different
)

func (r *renaming) compare(logged, name string) likeness {
	owners, hint := r.owners[logged], r.vocabulary.hint(logged)
	switch {
	case logged == "":
		return absent
	case logged == name, r.vocabulary.own[logged] == name && name != "", len(owners) == 1 && owners[0] == name:
		return same
	case len(owners) > 0 && owners[0] == name, hint == name && name != "":
		return unclear
	case len(owners) > 0, hint != "", r.usual[name] != "":
		return different
	}
	return unclear
}

// isTaken reports whether a logged name stands for any of the script's.
func (r *renaming) isTaken(logged string) bool {
	return len(r.owners[logged]) > 0 || r.vocabulary.hint(logged) != ""
}

// whyUnclear says what keeps a logged name from standing for one of the script's.
func (r *renaming) whyUnclear(logged, name string) string {
	switch {
	case len(r.owners[logged]) > 1:
		return fmt.Sprintf("the logs use %s for each of %s", logged, phrase.List(r.owners[logged]))
	case r.usual[name] != "":
		return fmt.Sprintf("the logs call %s both %s and %s", name, r.usual[name], logged)
	}
	return fmt.Sprintf("nothing shows that %s is the logs' one name for %s", logged, name)
}

// learnNames gives each take its run's renamings. An adapter may make up fresh names whenever the harness starts, so
// a sweep that shares no name of some kind with the run has a renaming of its own.
func learnNames(vocabularies [kinds]*vocabulary, takes []*take) *names {
	ofRun := new(names)
	for k, votes := range countVotes(takes) {
		ofRun[k] = newRenaming(vocabularies[k], votes)
	}
	for _, sweep := range sweeps(takes) {
		ofSweep := *ofRun
		for k, votes := range countVotes(sweep) {
			isShared := func(p pairing) bool {
				return len(ofRun[k].owners[p.logged]) > 0 || vocabularies[k].own[p.logged] != ""
			}
			if len(sweep) >= minSweep && !slices.ContainsFunc(slices.Collect(maps.Keys(votes)), isShared) {
				ofSweep[k] = newRenaming(vocabularies[k], votes)
			}
		}
		for _, t := range sweep {
			t.names = &ofSweep
		}
	}
	return ofRun
}

// sweeps cuts takes, which are in order of time, wherever the script starts again.
func sweeps(takes []*take) (all [][]*take) {
	start := 0
	for i := range takes {
		if i+1 == len(takes) || takes[i+1].part.index <= takes[i].part.index {
			all = append(all, takes[start:i+1])
			start = i + 1
		}
	}
	return all
}
