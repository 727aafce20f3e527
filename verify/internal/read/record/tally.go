package record

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// A Tally counts what was read from one file.
type Tally struct {
	Read, Ignored, Unreadable int
	Records                   [model.LogRoles]int
	Context                   int // records of role Context, which Total leaves out
	// Named counts the records that have a request ID.
	Named [model.LogRoles]int
	// Chatter counts the arrivals for which IsChatter is true.
	Chatter int
	// Namers has each producer and role whose request IDs another log should have too.
	Namers []Namer
	// Aliased counts the records that give a second ID, and OwnAliased those of them in which it is an engine's own.
	Aliased, OwnAliased int
	// TracesAsID counts the records whose request ID is that of their trace.
	TracesAsID int
	// Nameless counts the broken records in which no request ID can be made out.
	Nameless int
	// HasHashes says that some record has a hash of its arguments, and not the arguments.
	HasHashes bool
	// IsPartial says that the file is an export which says that it lacks entries.
	IsPartial bool
	// HasErrorAnswer says that an object is a store's error, and stands where a page of its answer should.
	HasErrorAnswer bool
	Producers      []*model.Producer
	Wrappers       []string

	// First and Last are the earliest and the latest time of a record, or 0.
	First, Last int64

	// Required is what the file's decisions must have; Keys and Values are what
	// at least one has.
	Required, Keys, Values model.FieldSet

	// Dismissed counts the ignored entries that are known to be no record.
	Dismissed int

	// Objects counts the JSON objects that gave no record, and ObjectLine is that of the first.
	Objects, ObjectLine int

	Hits, HitsTotal int // the rows of an Elasticsearch export, and how many it says there are
}

// A Namer is a producer in one role.
type Namer struct {
	Producer *model.Producer
	Role     model.Role
}

// Total is the number of records.
func (t *Tally) Total() int {
	return t.Records[model.Decision] + t.Records[model.Receipt] + t.Records[model.Arrival]
}

// LogsDenials reports whether the file is of a product that would have written any denial there.
func (t *Tally) LogsDenials() bool {
	return slices.ContainsFunc(t.Producers, func(p *model.Producer) bool { return p.LogsDenials })
}

// Add merges in the tally of another chunk, in whichever order they come.
func (t *Tally) Add(u *Tally) {
	t.Read, t.Ignored, t.Unreadable = t.Read+u.Read, t.Ignored+u.Ignored, t.Unreadable+u.Unreadable
	for role, n := range u.Records {
		t.Records[role] += n
		t.Named[role] += u.Named[role]
	}
	t.Context, t.Dismissed = t.Context+u.Context, t.Dismissed+u.Dismissed
	t.Chatter += u.Chatter
	t.AddTime(u.First)
	t.AddTime(u.Last)
	t.Objects, t.Nameless, t.IsPartial = t.Objects+u.Objects, t.Nameless+u.Nameless, t.IsPartial || u.IsPartial
	t.Namers = include(t.Namers, u.Namers...)
	t.HasHashes, t.HasErrorAnswer = t.HasHashes || u.HasHashes, t.HasErrorAnswer || u.HasErrorAnswer
	t.Aliased, t.OwnAliased, t.TracesAsID = t.Aliased+u.Aliased, t.OwnAliased+u.OwnAliased, t.TracesAsID+u.TracesAsID
	t.Producers, t.Wrappers = include(t.Producers, u.Producers...), include(t.Wrappers, u.Wrappers...)
	t.Required, t.Keys, t.Values = t.Required|u.Required, t.Keys|u.Keys, t.Values|u.Values
	if u.ObjectLine > 0 && (t.ObjectLine == 0 || u.ObjectLine < t.ObjectLine) {
		t.ObjectLine = u.ObjectLine
	}
	t.Hits, t.HitsTotal = t.Hits+u.Hits, max(t.HitsTotal, u.HitsTotal)
}

// AddTime widens the span of the records' times. An unknown time does not.
func (t *Tally) AddTime(ns int64) {
	if ns != 0 && (t.First == 0 || ns < t.First) {
		t.First = ns
	}
	t.Last = max(t.Last, ns)
}

func include[T comparable](set []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}
