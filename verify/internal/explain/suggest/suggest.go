package suggest

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// maxKeys is how many keys a suggestion lists.
const maxKeys = 24

// The names of the keys that give other fields, the likeliest first.
const (
	idNames = "requestid xrequestid reqid rid toolcallid tooluseid callid correlationid corrid corr cid " +
		"request req call uuid traceid txid ref id"
	timeNames = "timestamp time ts at when date datetime"
)

var fieldNames = map[model.Field]string{
	model.Tool:   "tool toolname op operation function fn action method command cmd capability verb",
	model.Actor:  "actor user userid username uid who whoid principal principalid subject sub caller login account",
	model.Tenant: "tenant tenantid org orgid organization workspace customer",
	model.Reason: "reason reasoncode why rule",
	model.Policy: "policyversion policy",
}

// A Suggestion says how the lines of a sample might be read.
type Suggestion struct {
	// Keys has the first paths that the lines have.
	Keys []string
	// IDKey is the path of the request IDs. If it is empty, none was found and nothing below is set.
	IDKey string
	// IsConfirmed says that its values are the IDs of records that were read.
	IsConfirmed bool
	// IsShared says that its values are in another sample too.
	IsShared bool
	// NamesDenial says that one of those was denied.
	NamesDenial bool
	Role        model.Role
	// Reason says what suggests the role.
	Reason string
	// Config is a configuration, in one line.
	Config string
	// NeedsOnlyRole says that --fixture and its kin would do as well.
	NeedsOnlyRole bool
}

// A guess is the work on one sample.
type guess struct {
	sample  *Sample
	overlap *Overlap
	ids     *column

	isConfirmed, isShared bool
}

func (g *guess) suggest() *Suggestion {
	s := g.sample
	result := &Suggestion{IsConfirmed: g.isConfirmed, IsShared: g.isShared}
	for _, c := range s.columns {
		if c.pattern == "" && len(result.Keys) < maxKeys {
			result.Keys = append(result.Keys, c.path)
		}
	}
	if g.ids == nil {
		return result
	}
	r := g.findRole()
	mappings := g.mappings(r)
	result.IDKey, result.Role, result.Reason = g.ids.path, r.role, r.reason
	result.NamesDenial = g.isConfirmed && g.overlap.tally(g.ids).denied > 0
	required := s.required(r, mappings)
	result.Config = s.config(r, mappings, required)
	isNative := len(r.words) == 0 && required == 0 && !slices.ContainsFunc(mappings, isNeeded)
	result.NeedsOnlyRole = isNative && !s.isPartlyRead
	return result
}

// required returns what to ask of the decisions of a log that never writes some field of a native one, and
// otherwise nothing. No decision can do without its time and its answer.
func (s *Sample) required(r reading, mappings []mapping) model.FieldSet {
	if r.role != model.Decision {
		return 0
	}
	var required model.FieldSet = 1<<model.Timestamp | 1<<model.Verdict
	for field := range model.FieldCount {
		isMapped := slices.ContainsFunc(mappings, func(m mapping) bool { return m.field == field })
		isSpelled := slices.ContainsFunc(s.columns, func(c *column) bool { return c.spells(field) })
		if source.Native.Required.Has(field) && (isMapped || isSpelled) {
			required |= 1 << field
		}
	}
	if required == source.Native.Required {
		return 0
	}
	return required
}

// sharedIDs returns the column that names the most calls, or nil. A counter or a status may equal
// a short ID by chance, so those count only under the name of an ID.
func (g *guess) sharedIDs() (best *column) {
	most := 0
	for _, c := range g.sample.columns {
		isLong := slices.ContainsFunc(c.distinct(), func(id string) bool {
			return len(id) >= shortestToken && g.overlap.of(id).isKnown
		})
		score := 2 * g.overlap.tally(c).known
		switch {
		case score > 0 && c.rank(idNames) >= 0:
			score++
		case !isLong && (score < 2*len(c.distinct()) || c.all(isNumber)):
			score = 0
		}
		if score > most {
			best, most = c, score
		}
	}
	return best
}

// A mapping gives a field its column, or none if the key that has its name must not be read.
type mapping struct {
	field  model.Field
	column *column
}

// isNeeded reports whether the field would not be found under its own names.
func isNeeded(m mapping) bool { return m.column == nil || !m.column.spells(m.field) }

func (c *column) spells(field model.Field) bool {
	spelled, isField := record.FieldNamed(c.key)
	return isField && spelled == field && c.parent == "" && c.pattern == ""
}

func (g *guess) mappings(r reading) []mapping {
	list := []mapping{{model.RequestID, g.ids}}
	areTimes := func(c *column) bool { return c != g.ids && c.pattern == "" && c.all(isTime) }
	times := g.sample.named(timeNames, areTimes)
	first := slices.IndexFunc(g.sample.columns, areTimes)
	if times == nil && first >= 0 {
		times = g.sample.columns[first]
	}
	if times != nil || slices.ContainsFunc(g.sample.columns, func(c *column) bool { return c.spells(model.Timestamp) }) {
		list = append(list, mapping{model.Timestamp, times})
	}
	fields := []model.Field{model.Tool, model.Actor, model.Tenant}
	if r.role == model.Decision {
		fields = append(fields, model.Reason, model.Policy)
	}
	for _, field := range fields {
		c := g.columnOf(field, r.answer)
		if c != nil {
			list = append(list, mapping{field, c})
		}
	}
	if r.answer != nil {
		list = append(list, mapping{r.field, r.answer})
	}
	return list
}

// columnOf prefers the column that agrees with the other logs. Where they give the field and none
// does, a guess by name would only make every call a mismatch.
func (g *guess) columnOf(field model.Field, answer *column) (best *column) {
	isFree := func(c *column) bool {
		return c != g.ids && c != answer && !c.all(record.IsFlag) && !c.all(record.IsDecisionWord)
	}
	most, isGiven := 0, false
	for _, c := range g.sample.columns {
		agreeing := 0
		for row, id := range g.ids.values {
			known := g.overlap.of(id)
			isGiven = isGiven || known.gives(field)
			if c.values[row] != "" && known.names[name{field, c.values[row]}] {
				agreeing++
			}
		}
		if agreeing > most && isFree(c) {
			best, most = c, agreeing
		}
	}
	if isGiven {
		return best
	}
	return g.sample.named(fieldNames[field], isFree)
}
