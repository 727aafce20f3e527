package reach

import (
	"math"
	"slices"
)

// A population is a sample of calls, indexed by their traits.
type population struct {
	isDenied bool
	calls    []*snapshot
	// having lists the indexes of the calls that have each trait.
	having map[trait][]int
	// withField lists those of the calls that have any value for each field.
	withField map[field][]int
}

func newPopulation(s *sample, isDenied bool) population {
	p := population{isDenied: isDenied, calls: s.snapshots(), having: map[trait][]int{}, withField: map[field][]int{}}
	for i, call := range p.calls {
		for _, t := range call.traitsInto(nil) {
			p.having[t] = append(p.having[t], i)
			p.withField[t.field] = append(p.withField[t.field], i)
		}
	}
	for f, indexes := range p.withField {
		p.withField[f] = slices.Compact(indexes)
	}
	return p
}

// A group is some calls of a population.
type group struct {
	population population
	// members has an element for each of the population's calls.
	members []bool
}

// where returns the calls that pass a test.
func (p population) where(test func(*snapshot) bool) group {
	g := group{population: p, members: make([]bool, len(p.calls))}
	for i, call := range p.calls {
		g.members[i] = test(call)
	}
	return g
}

// with returns the members that have one of some traits.
func (g group) with(traits []trait) group {
	narrower := group{population: g.population, members: make([]bool, len(g.members))}
	for _, t := range traits {
		for _, i := range g.population.having[t] {
			narrower.members[i] = g.members[i]
		}
	}
	return narrower
}

// A share says how many of some calls have a trait.
type share struct{ having, of int }

// shareOf counts the members that have one of a field's traits, among those that have the field.
func (g group) shareOf(traits []trait) (s share) {
	having := g.with(traits)
	for _, i := range g.population.withField[traits[0].field] {
		if g.members[i] {
			s.of++
		}
		if having.members[i] {
			s.having++
		}
	}
	return s
}

func (s share) fraction() float64 { return float64(s.having) / float64(max(s.of, 1)) }

// percent rounds, but never to none or to all.
func (s share) percent() int {
	if s.having == 0 || s.having == s.of {
		return 100 * s.having / max(s.of, 1)
	}
	return min(max(int(math.Round(100*s.fraction())), 1), 99)
}

// chance is the probability that a trait falls at least as unevenly on two groups
// of calls that do not differ. This is Fisher's exact test, one-sided.
func chance(ours, theirs share) (p float64) {
	having, all := ours.having+theirs.having, ours.of+theirs.of
	for k := ours.having; k <= min(having, ours.of); k++ {
		p += math.Exp(logChoose(ours.of, k) + logChoose(theirs.of, having-k) - logChoose(all, having))
	}
	return p
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}
