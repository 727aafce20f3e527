package reach

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// A field sets a defect's calls apart if at most maxValues of its values cover
// leastCover of them, if their like have those values at most mostRatio as often,
// and if that is as unlikely as mostChance to be an accident.
const (
	maxValues  = 3
	leastCover = 0.9
	mostRatio  = 0.75
	mostChance = 0.001
	// maxCommon is how many fields a defect names.
	maxCommon = 3
)

// A contrast holds the calls of one defect against their like.
type contrast struct {
	affected group
	// shared has the traits that every call of the defect has, sampled or not.
	shared []trait
	// like has the other calls that were decided as the defect's were.
	like []group
	// ran has the other allowed calls, if the defect's calls ran although they were denied.
	// A receipt or an arrival that looks like theirs shows only that the call ran.
	ran []group
}

func newContrast(defect string, t *tally, populations []population) *contrast {
	affected := newPopulation(t.sample, false)
	c := &contrast{affected: affected.where(func(*snapshot) bool { return true }), shared: t.shared}
	isUsual := func(test func(*snapshot) bool) bool {
		return float64(calls.Count(affected.calls, test)) > (1-leastCover)*float64(len(affected.calls))
	}
	for _, p := range populations {
		// Leaks are compared with the denials that held, and not with other leaks.
		isLeak := func(call *snapshot) bool { return call.isDenied && call.ran }
		others := p.where(func(call *snapshot) bool { return !slices.Contains(call.defects, defect) && !isLeak(call) })
		switch {
		case isUsual(func(call *snapshot) bool { return call.isDenied == p.isDenied }):
			c.like = append(c.like, others)
		case !p.isDenied && isUsual(func(call *snapshot) bool { return call.ran }):
			c.ran = append(c.ran, others)
		}
	}
	return c
}

// A candidate is the values of one field that cover the defect's calls.
type candidate struct {
	traits []trait
	ours   share
	// theirs is the share in the group of their like that has it most.
	theirs share
	others group
	// isAgainstRan says that allowed calls stood in for the denials that held.
	isAgainstRan bool
}

// isLastResort is true of a candidate that is named only if there is no other.
func (k candidate) isLastResort() bool { return k.isAgainstRan || k.traits[0].field.origin == ofFile }

// common returns the traits that set the calls apart. A second field must tell
// more than the first did, or fall on the very same calls.
func (c *contrast) common() (common []finding.Trait) {
	var chosen []candidate
	for _, next := range c.candidates() {
		name := next.traits[0].field.name
		isNamed := slices.ContainsFunc(chosen, func(k candidate) bool { return k.traits[0].field.name == name })
		if len(chosen) == 0 || len(chosen) < maxCommon && !isNamed && !next.isLastResort() && next.addsTo(chosen) {
			chosen = append(chosen, next)
			common = append(common, c.describe(next)...)
		}
	}
	return common
}

// candidates returns those that set the calls apart, the most telling first.
func (c *contrast) candidates() (all []candidate) {
	byField := map[field][]trait{}
	for t := range c.affected.population.having {
		byField[t.field] = append(byField[t.field], t)
	}
	for _, traits := range byField {
		k := c.cover(traits)
		if k.ours.fraction() < leastCover || !k.standsOut(k.theirs) || slices.ContainsFunc(k.traits, isSecret) {
			continue
		}
		ran, _ := c.amongRan(k.traits)
		if ran.fraction() <= mostRatio*k.ours.fraction() {
			k.isAgainstRan = len(c.ran) > 0 && !k.others.population.isDenied
			all = append(all, k)
		}
	}
	rank := func(k candidate) int { return calls.Count([]candidate{k}, candidate.isLastResort) }
	slices.SortFunc(all, func(a, b candidate) int {
		f, g := a.traits[0].field, b.traits[0].field
		return cmp.Or(
			rank(a)-rank(b),
			cmp.Compare(b.ours.fraction()-b.theirs.fraction(), a.ours.fraction()-a.theirs.fraction()),
			cmp.Compare(len(a.traits), len(b.traits)),
			cmp.Compare(f.origin, g.origin),
			strings.Compare(f.name, g.name),
		)
	})
	return all
}

// cover takes the most frequent of one field's values until they cover the calls.
func (c *contrast) cover(traits []trait) (k candidate) {
	having, calls := c.affected.population.having, len(c.affected.members)
	slices.SortFunc(traits, func(a, b trait) int {
		return cmp.Or(len(having[b])-len(having[a]), strings.Compare(a.value, b.value))
	})
	for _, t := range traits[:min(len(traits), maxValues)] {
		ours := share{len(having[t]), calls}
		theirs, _ := c.amongLike([]trait{t})
		if k.ours.fraction() >= leastCover || theirs.fraction() > mostRatio*ours.fraction() {
			break
		}
		k.traits = append(k.traits, t)
		k.ours = share{c.affected.shareOf(k.traits).having, calls}
		k.theirs, k.others = c.amongLike(k.traits)
	}
	return k
}

// amongLike returns the greatest share that some values have in a group of the calls' like. Only
// where none of those has the field, as no denial that held has an arrival, do the allowed calls stand in.
func (c *contrast) amongLike(traits []trait) (most share, others group) {
	most, others = greatestShare(c.like, traits)
	if most.of == 0 {
		return c.amongRan(traits)
	}
	return most, others
}

// amongRan is amongLike for the allowed calls that ran, and for a field of a receipt or an arrival.
func (c *contrast) amongRan(traits []trait) (most share, others group) {
	if traits[0].field.origin != ofReceipt && traits[0].field.origin != ofArrival {
		return most, others
	}
	return greatestShare(c.ran, traits)
}

func greatestShare(groups []group, traits []trait) (most share, others group) {
	for _, g := range groups {
		s := g.shareOf(traits)
		if s.of > 0 && (most.of == 0 || s.fraction() > most.fraction()) {
			most, others = s, g
		}
	}
	return most, others
}

// standsOut leaves one call for each value out of the test, since the values were
// chosen for being there.
func (k candidate) standsOut(theirs share) bool {
	ours := share{k.ours.having - len(k.traits), k.ours.of - len(k.traits)}
	return theirs.fraction() <= mostRatio*k.ours.fraction() && chance(ours, theirs) <= mostChance
}

func (k candidate) addsTo(chosen []candidate) bool {
	rest := k.others
	for _, earlier := range chosen {
		own := k.others.with(earlier.traits)
		if k.theirs.having > 0 && slices.Equal(own.members, k.others.with(k.traits).members) {
			return true
		}
		rest = rest.with(earlier.traits)
	}
	// No other call has the value, so it may be the cause as well as any that came before.
	return k.theirs.having == 0 && len(k.traits) == 1 || k.standsOut(rest.shareOf(k.traits))
}

func (c *contrast) describe(k candidate) (traits []finding.Trait) {
	others := "allowed calls"
	if k.others.population.isDenied {
		others = "denied calls"
	}
	for _, t := range k.traits {
		percent := share{len(c.affected.population.having[t]), k.ours.of}.percent()
		if !slices.Contains(c.shared, t) {
			percent = min(percent, 99)
		}
		theirs := k.others.shareOf([]trait{t})
		traits = append(traits, finding.Trait{
			Field: t.field.name, Value: t.value, Percent: percent,
			OthersPercent: theirs.percent(), Others: others, OthersCompared: theirs.of,
		})
	}
	return traits
}

// isSecret looks at the value beside its key, by which alone a password is known.
func isSecret(t trait) bool {
	key := t.field.name[strings.LastIndexByte(t.field.name, '.')+1:]
	member := fmt.Sprintf("{%q:%q}", key, t.value)
	return secret.Mask(member) != member
}
