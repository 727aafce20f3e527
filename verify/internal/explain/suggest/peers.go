package suggest

import (
	"cmp"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// All suggests a reading of each sample. It takes an overlap that has seen every record.
//
// Where no record was read, the samples tell of each other: they share their IDs, and what one
// seems to say of a call then shows which keys of the others say the same.
func All(samples []*Sample, overlap *Overlap) []*Suggestion {
	var guesses []*guess
	for _, s := range samples {
		g := &guess{sample: s, overlap: overlap}
		g.ids = g.sharedIDs()
		g.isConfirmed = g.ids != nil
		g.ids = cmp.Or(g.ids, s.idsAmong(samples))
		g.isShared = g.ids != nil
		g.ids = cmp.Or(g.ids, s.named(idNames, s.mayHoldIDs))
		guesses = append(guesses, g)
	}
	suggestions := make([]*Suggestion, len(samples))
	decides := func(g *guess) bool {
		return !overlap.hasDecisions() && g.ids != nil && g.findRole().role == model.Decision
	}
	if i := slices.IndexFunc(guesses, decides); i >= 0 {
		suggestions[i] = guesses[i].suggest()
		guesses[i].teach()
	}
	for i, g := range guesses {
		if suggestions[i] == nil {
			suggestions[i] = g.suggest()
		}
	}
	return suggestions
}

func (s *Sample) mayHoldIDs(c *column) bool { return c.all(couldBeID) && 4*len(c.distinct()) >= s.rows }

// idsAmong returns the column that has the most values in common with the other samples, or nil.
func (s *Sample) idsAmong(samples []*Sample) (best *column) {
	elsewhere := map[string]int{}
	for _, other := range samples {
		for _, c := range other.columns {
			if other == s || !other.mayHoldIDs(c) {
				continue
			}
			for _, value := range c.distinct() {
				elsewhere[foldID(value)]++
			}
		}
	}
	most := 0
	for _, c := range s.columns {
		// A counter, a time or a word may be in two logs by chance, unless it has the name of an ID.
		isByChance := func(value string) bool { return isWord(value) || isNumber(value) && (len(value) < 6 || isTime(value)) }
		if !s.mayHoldIDs(c) || c.all(isByChance) && c.rank(idNames) < 0 {
			continue
		}
		shared := 0
		for _, value := range c.distinct() {
			shared += elsewhere[foldID(value)]
		}
		if shared > most {
			best, most = c, shared
		}
	}
	return best
}

// teach adds the decisions of a sample to the overlap, as if they had been read.
func (g *guess) teach() {
	r := g.findRole()
	mappings := g.mappings(r)
	for row, id := range g.ids.values {
		var values [model.FieldCount]string
		for _, m := range mappings {
			if m.column != nil {
				values[m.field] = m.column.values[row]
			}
		}
		answer := cmp.Or(r.words[values[model.Verdict]], values[model.Verdict])
		g.overlap.Add(&model.Record{
			ID:    []byte(id),
			Event: &model.Event{Role: model.Decision, Effect: record.EffectOf(answer), Tool: values[model.Tool]},
			Party: &model.Party{Actor: values[model.Actor], Tenant: values[model.Tenant]},
		})
	}
}
