package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
)

// A source is one product's log, across its rotated files and its replicas.
// Sources that report one event make one event.
type source struct {
	product string
	// side tells apart what the product itself keeps apart, such as inbound and outbound.
	side string
	// layer is 0, unless the record's log is a second account of calls that another log has too.
	layer int
}

func (c *Call) sourceOf(r *model.Record) source {
	s := source{product: r.Event.Producer.Name, side: r.Event.Source}
	if len(c.Assumed.Layers) > 0 && c.Assumed.Layers[c.logOf(r)] {
		s.layer = 1 + c.logOf(r).Log
	}
	return s
}

// A roleSource is one source's records of one role.
type roleSource struct {
	role   model.Role
	source source
}

func (c *Call) roleSourceOf(r *model.Record) roleSource {
	return roleSource{role: r.Event.Role, source: c.sourceOf(r)}
}

func (c *Call) compareSources(a, b *model.Record) int {
	s, t := c.sourceOf(a), c.sourceOf(b)
	return cmp.Or(strings.Compare(s.product, t.product), strings.Compare(s.side, t.side), s.layer-t.layer)
}

// SameSource reports whether one source wrote both records.
func (c *Call) SameSource(a, b *model.Record) bool {
	isPlainly := a.Place.File == b.Place.File && a.Event.Producer == b.Event.Producer && a.Event.Source == b.Event.Source
	return isPlainly || c.compareSources(a, b) == 0
}

// bySource returns the records with those of each source together, and
// otherwise in their order. It may use the scratch list.
func (c *Call) bySource(scratch *[]*model.Record, records []*model.Record) []*model.Record {
	for i := 1; i < len(records); i++ {
		if !c.SameSource(records[0], records[i]) {
			*scratch = append((*scratch)[:0], records...)
			slices.SortStableFunc(*scratch, c.compareSources)
			return *scratch
		}
	}
	return records
}

// cutSource splits the first source's records from a list that bySource made.
func (c *Call) cutSource(records []*model.Record) (own, rest []*model.Record) {
	n := 1
	for n < len(records) && c.SameSource(records[0], records[n]) {
		n++
	}
	return records[:n], records[n:]
}
