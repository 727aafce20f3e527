package reach

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
)

// These bound what is kept of one call.
const (
	maxRecords = 8
	maxFields  = 2048 // A record's other fields are left out if they have more bytes.
	maxDepth   = 4
)

// An origin says where in a call a field is found.
type origin int

// The origins, from the one that tells most of a cause.
const (
	ofCall origin = iota // It is a native field.
	ofDecision
	ofReceipt
	ofArrival
	ofFile // It is the name of the file that holds the call's outcome.
)

// A field has the name that query gives it or, if it is not native, the log's own.
type field struct {
	origin origin
	name   string
}

// A trait is a field with its value.
type trait struct {
	field field
	value string
}

// nativeFields are in the order of a snapshot's values.
var nativeFields = [...]field{
	{ofCall, "tenant"}, {ofCall, "actor"}, {ofCall, "agent"}, {ofCall, "tier"}, {ofCall, "tool"},
	{ofCall, "reason"}, {ofCall, "policy"}, {ofCall, "session"}, {ofCall, "run"}, {ofFile, "file"},
}

// A snapshot is what a sample keeps of a call. Its JSON is read only if a defect needs it.
type snapshot struct {
	rank     uint64
	id       []byte
	place    model.Place
	defects  []string
	isDenied bool
	ran      bool
	native   [len(nativeFields)]string
	// objects has each record's other fields, as a value that is JSON.
	objects []trait
}

// take fills a snapshot. It shares memory with the call and its defects until it is cloned.
func (p *snapshot) take(c *calls.Call, rank uint64, defects []string) {
	first, who := c.Outcome(), c.Who()
	if first == nil {
		first = c.Records[0]
	}
	*p = snapshot{
		rank: rank, id: c.ID, place: first.Place, defects: defects,
		isDenied: isDenied(c), ran: c.Ran(), objects: p.objects[:0],
	}
	// A lab's runs and files go by category, which says nothing of a cause.
	var run, file string
	if !c.Evidence.IsBundle {
		run = c.Run
	}
	if !c.Evidence.IsBundle && first.Event.Role == model.Decision {
		file = c.Evidence.FileOf(first).Name
	}
	p.native = [...]string{
		who.Tenant, who.User, who.Agent, who.Tier, who.Tool,
		first.Event.Reason, first.Event.Policy, first.Party.Session, run, file,
	}
	for _, r := range c.Records[:min(len(c.Records), maxRecords)] {
		from := originOf(r)
		if len(r.Fields) > 0 && len(r.Fields) <= maxFields {
			p.objects = append(p.objects, trait{field{origin: from}, string(r.Fields)})
		}
	}
}

func (p *snapshot) clone() *snapshot {
	own := *p
	own.id, own.defects, own.objects = slices.Clone(p.id), slices.Clone(p.defects), slices.Clone(p.objects)
	return &own
}

func originOf(r *model.Record) origin {
	switch r.Event.Role {
	case model.Receipt:
		return ofReceipt
	case model.Arrival:
		return ofArrival
	default:
		return ofDecision
	}
}

// traitsInto lists each of the call's traits once, in a buffer that it reuses.
func (p *snapshot) traitsInto(buffer []trait) []trait {
	traits := buffer[:0]
	for i, value := range p.native {
		if value != "" {
			traits = append(traits, trait{nativeFields[i], value})
		}
	}
	for _, object := range p.objects {
		traits = appendMembers(traits, object.field, gjson.Parse(object.value), 1)
	}
	return traits
}

// appendMembers gives a nested member a name with dots, as in host.name.
func appendMembers(traits []trait, parent field, object gjson.Result, depth int) []trait {
	for key, value := range object.ForEach {
		t := trait{field{parent.origin, parent.name + key.Str}, value.Str}
		if value.Type != gjson.String {
			t.value = value.Raw
		}
		switch {
		case value.IsObject() && depth < maxDepth:
			traits = appendMembers(traits, field{parent.origin, t.field.name + "."}, value, depth+1)
		case value.Type == gjson.JSON, value.Type == gjson.Null, t.value == "", slices.Contains(traits, t):
		default:
			traits = append(traits, t)
		}
	}
	return traits
}
