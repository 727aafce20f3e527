package record

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// A Draft holds the JSON values that have been found for one record.
type Draft struct {
	// Keys lists the fields that are there, even as null, and Values those that have a value.
	Keys, Values model.FieldSet
	// Raw holds each field's JSON. It is stale for a field that is not in Keys.
	Raw [model.FieldCount][]byte
	// Problem says why the entry cannot be believed.
	Problem string
	// WasCompared says that two keys gave one field, and that their values were compared.
	WasCompared bool

	rank [model.FieldCount]uint8
}

// Reset empties the draft.
func (d *Draft) Reset() { d.Keys, d.Values, d.Problem, d.WasCompared = 0, 0, "", false }

// Offer gives a field a value, unless a more trusted key has given it one, and
// reports whether it was taken. Two keys of one rank must agree.
func (d *Draft) Offer(field model.Field, rank uint8, raw []byte) bool {
	bit := model.FieldSet(1) << field
	if d.Keys&bit != 0 && !d.givesWay(field, rank, raw) {
		return false
	}
	d.Keys |= bit
	d.Raw[field], d.rank[field] = raw, rank
	if !jsonscan.IsEmpty(raw) {
		d.Values |= bit
	}
	return true
}

// givesWay reports whether a field's present value yields to another.
func (d *Draft) givesWay(field model.Field, rank uint8, raw []byte) bool {
	isAnswer := (field == model.Allowed || field == model.Invoked) && !jsonscan.IsEmpty(raw) && d.Values.Has(field)
	d.WasCompared = d.WasCompared || field == model.Denied || rank == d.rank[field] || isAnswer
	if field == model.Denied {
		return !isRaised(d.Raw[field]) // Of several such flags, one that is raised counts.
	}
	if (rank == d.rank[field] || isAnswer) && !bytes.Equal(jsonscan.Text(raw), jsonscan.Text(d.Raw[field])) {
		d.Repeats(field.String())
	}
	return !jsonscan.IsEmpty(raw) && (rank < d.rank[field] || !d.Values.Has(field))
}

// Repeats notes that the entry gives a key twice, with different values.
func (d *Draft) Repeats(key string) {
	d.Problem = fmt.Sprintf("it gives %q twice, with different values", key)
}

// Set gives a field a value, whatever it had.
func (d *Draft) Set(field model.Field, raw []byte) {
	d.Drop(1 << field)
	d.Offer(field, 0, raw)
}

// Drop removes fields.
func (d *Draft) Drop(set model.FieldSet) { d.Keys, d.Values = d.Keys&^set, d.Values&^set }

// Get returns a field's JSON value, or nil.
func (d *Draft) Get(field model.Field) []byte {
	if !d.Values.Has(field) {
		return nil
	}
	return d.Raw[field]
}

// HasNative reports whether a field has a value under its native name.
func (d *Draft) HasNative(field model.Field) bool { return d.Values.Has(field) && d.rank[field] == 1 }

// Doubt drops the record's answer. Nothing that an entry with a problem says can be
// believed, except that it exists.
func (d *Draft) Doubt() {
	d.Drop(1<<model.Verdict | 1<<model.Allowed | 1<<model.Denied | 1<<model.Invoked)
	d.Keys |= doubted
}

// CheckNames refuses a flag, a list or an empty object where a name must stand.
func (d *Draft) CheckNames() {
	for _, field := range [...]model.Field{model.Tenant, model.Tool, model.Policy, model.Reason} {
		raw := d.Get(field)
		if raw == nil || raw[0] == '"' {
			continue
		}
		isHollow := len(raw) == 2 && (raw[0] == '[' || raw[0] == '{')
		if field == model.Reason && isHollow {
			d.Drop(1 << model.Reason)
		} else if isHollow || raw[0] == 't' || raw[0] == 'f' || raw[0] == '[' && field != model.Reason {
			d.Problem = fmt.Sprintf("its %s is a flag, a list or an empty object, where a name belongs", field)
		}
	}
}

// MaxID is the length past which an ID is abridged.
const MaxID = 512

// ID returns the request ID, or nil.
func (d *Draft) ID() []byte {
	raw := d.Get(model.RequestID)
	if raw == nil {
		return nil
	}
	if raw[0] == '{' || raw[0] == '[' || raw[0] == 't' || raw[0] == 'f' {
		d.Problem = "its request ID is neither a string nor a number"
		return nil
	}
	return KeptID(jsonscan.Trim(jsonscan.Text(raw)))
}

// KeptID returns a request ID as a record keeps it.
func KeptID(id []byte) []byte {
	switch {
	case len(id) > MaxID:
		return []byte(abridge(id))
	case IsPlaceholder(id):
		return nil
	}
	return id
}

var placeholders = words["no id"]

// IsPlaceholder reports whether a request ID is what a program writes where it has none.
func IsPlaceholder(id []byte) bool {
	return slices.ContainsFunc(placeholders, func(word string) bool { return word == string(id) })
}

// Holds reports whether a field that is not shared has this very stretch of text as its value.
func (d *Draft) Holds(value []byte) bool {
	for set := d.Keys & model.AllFields &^ SharedFields; set != 0; set &= set - 1 {
		raw := d.Raw[bits.TrailingZeros32(uint32(set))]
		if len(raw) == len(value) && &raw[0] == &value[0] {
			return true
		}
	}
	return false
}
