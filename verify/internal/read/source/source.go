// Package source describes logs: each product that is read without configuration, and
// each log that the user has described. Both are written in the one schema of sources.
//
// A Description tells its own entries from others, and finds the native fields in them.
// It knows nothing of framing or wrappers, and is not changed once it is made.
package source

import (
	"math/bits"
	"regexp"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

const nativeRequired = 1<<model.Timestamp | 1<<model.Verdict | 1<<model.Tenant | 1<<model.Tool |
	1<<model.Reason | 1<<model.Policy

// Native is the producer of records in our own format.
var Native = &model.Producer{Name: "native", IsNative: true, Required: nativeRequired}

// A Description says how one log writes one role.
type Description struct {
	Producer model.Producer
	// Ignores says that the entries are no records.
	Ignores bool
	// InheritsAll says that the entry's own keys count under their native names.
	InheritsAll bool
	// Mapped lists the fields that the description says how to find.
	Mapped model.FieldSet
	// Worded lists the fields for whose values it gives meanings.
	Worded model.FieldSet
	// IsForLeftovers says that it is tried only on what would otherwise give no record.
	IsForLeftovers bool
	// ReadsText says that it cuts the ID out of a message, as which a line of plain text then counts.
	ReadsText bool
	// IsBare says that the description gives a role, and nothing more.
	IsBare bool

	// IDs has the paths of the other IDs that an entry has for its call.
	IDs []Path
	// Noise has the keys that say nothing of a call. They are kept only for a query or a team's rule.
	Noise []string

	// ofEntry are the conditions that need no item of a list, and where are all of them.
	ofEntry, where condition
	loops          []loop
	inherit        *Path
	copyID         *Path
	choices        [model.FieldCount][]choice
	words          [model.FieldCount]map[string][]byte
}

// IsSelective reports whether the description has a condition.
func (d *Description) IsSelective() bool { return d.where != nil }

// Visit calls visit for each record that the description finds in an entry, having moved the entry to it.
func (d *Description) Visit(e *Entry, visit func()) {
	switch {
	case !d.ofEntry.holds(e):
	case len(d.loops) == 0:
		visit()
	default:
		d.walk(e, d.loops, visit)
	}
}

// Selects reports whether the description finds any record in an entry.
func (d *Description) Selects(e *Entry) (found bool) {
	d.Visit(e, func() { found = true })
	return found
}

// Inherited returns the member whose keys count under their native names, and its path. It may be nil.
func (d *Description) Inherited(e *Entry) (raw []byte, path string) {
	if d.inherit == nil {
		return nil, ""
	}
	raw, _ = d.inherit.find(e)
	return raw, d.inherit.whole
}

// CopyID returns what is equal in repeats of one entry, or nil.
func (d *Description) CopyID(e *Entry) []byte {
	if d.copyID == nil {
		return nil
	}
	raw, _ := d.copyID.find(e)
	return raw
}

// Fill gives a draft, which holds what was inherited, the fields that are mapped. It notes the path of each.
func (d *Description) Fill(e *Entry, draft *record.Draft, from *[model.FieldCount]string) {
	if d.Mapped.Has(model.Verdict) {
		draft.Drop(1<<model.Allowed | 1<<model.Denied&^d.Mapped)
	}
	for field := range model.FieldCount {
		if d.Mapped.Has(field) {
			d.choose(e, draft, field, &from[field])
		}
		meaning, isListed := d.meaningOf(draft, field)
		if isListed {
			e.Trace.Inspect(draft.Get(field))
			draft.Set(field, meaning)
		}
	}
}

func (d *Description) meaningOf(draft *record.Draft, field model.Field) (meaning []byte, isListed bool) {
	if d.words[field] == nil {
		return nil, false
	}
	word := jsonscan.Text(draft.Get(field))
	meaning, isListed = d.words[field][string(word)]
	if !isListed {
		meaning, isListed = d.words[field][string(usualSpelling(word))]
	}
	return meaning, isListed
}

// Rewords reports whether the description gives a meaning to the value of one of some fields.
func (d *Description) Rewords(draft *record.Draft, fields model.FieldSet) bool {
	for set := fields & d.Worded & draft.Values; set != 0; set &= set - 1 {
		if _, isListed := d.meaningOf(draft, model.Field(bits.TrailingZeros32(uint32(set)))); isListed {
			return true
		}
	}
	return false
}

// choose takes the first choice that gives a value. Failing that, a key without a value counts as there.
func (d *Description) choose(e *Entry, draft *record.Draft, field model.Field, from *string) {
	var inherited []byte
	if draft.Keys.Has(field) {
		inherited = draft.Raw[field]
	}
	inheritedFrom := *from
	draft.Drop(1 << field)
	for i := range d.choices[field] {
		c := &d.choices[field][i]
		if !c.where.holds(e) {
			continue
		}
		raw, origin := inherited, inheritedFrom
		if !c.isInherited {
			raw, origin = c.find(e, draft, field)
		}
		if raw != nil {
			draft.Set(field, raw)
			*from = origin
		}
		if c.value != nil || !jsonscan.IsEmpty(raw) {
			return
		}
	}
}

// A choice is one way to a field's value.
type choice struct {
	where condition
	// value is a constant, as JSON.
	value []byte
	// isUnknownRule says that the path gives the name of a rule, and that the answer depends on what that rule means.
	isUnknownRule bool
	// isInherited takes what the field's native names gave.
	isInherited bool
	path        Path
	// pattern, if set, cuts its first group out of the text at the path.
	pattern *regexp.Regexp
}

func (c *choice) find(e *Entry, draft *record.Draft, field model.Field) (raw []byte, origin string) {
	if c.value != nil {
		return c.value, "(implied)"
	}
	raw, repeated := c.path.find(e)
	if c.isUnknownRule {
		draft.Problem = e.Declared.askMeaning(string(jsonscan.Text(raw)))
		return []byte(`"unknown"`), c.path.whole
	}
	if repeated || field == model.Verdict && raw != nil && c.path.passesRepeatedKey(e) {
		draft.Repeats(c.path.whole)
	}
	if c.pattern == nil {
		return raw, c.path.whole
	}
	e.Trace.Inspect(raw)
	match := c.pattern.FindSubmatch(jsonscan.Text(raw))
	if match == nil {
		return nil, ""
	}
	return jsonscan.AppendString(nil, match[min(1, len(match)-1)]), c.path.whole
}
