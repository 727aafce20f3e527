package row

import (
	"bytes"
	"slices"

	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/source"
)

var (
	null        = []byte("null")
	emptyObject = []byte("{}")
)

// jsonScratch holds the JSON that a row builds.
type jsonScratch struct {
	fields, context []byte
	members         []jsonscan.Member
	keys            keySet
}

// Fields returns the keys of the call's records that gave no other field, as a JSON object.
func (r *Row) Fields() []byte {
	hasFields := func(rec *model.Record) bool { return len(rec.Fields) > 0 }
	i := slices.IndexFunc(r.believed, hasFields)
	if i < 0 {
		return emptyObject
	}
	first := r.believed[i].Fields
	mayAddKeys := func(rec *model.Record) bool { return hasFields(rec) && !bytes.Equal(rec.Fields, first) }
	if !isOwn(r.believed[i]) && !slices.ContainsFunc(r.believed[i+1:], mayAddKeys) {
		return first
	}
	return r.json.merge(r.believed[i:])
}

// bookkeeping has the keys by which govverify marks and chains its own lines. They say nothing of a call.
var bookkeeping = []string{
	ownlog.WitnessKey, ownlog.PreviousKey, ownlog.ChecksumKey, ownlog.OriginKey, ownlog.HookKey, ownlog.InputKey,
	source.RunKey,
}

// IsBookkeeping reports whether a key of a record is one of those.
func IsBookkeeping(rec *model.Record, key string) bool {
	return isOwn(rec) && slices.Contains(bookkeeping, key)
}

// isOwn reports whether govverify wrote a record.
func isOwn(rec *model.Record) bool {
	producer := rec.Event.Producer
	return producer == source.Witness || producer == source.Hook || producer == source.Prompt ||
		producer != nil && producer.OfRun
}

// merge makes one object of the records' fields. Of several values for a key it takes the first.
func (s *jsonScratch) merge(records []*model.Record) []byte {
	out := s.fields[:0]
	out = append(out, '{')
	s.keys.reset()
	for _, rec := range records {
		if len(rec.Fields) == 0 {
			continue
		}
		// The parser wrote the object, so it is well formed.
		s.members = s.members[:0]
		jsonscan.Object(rec.Fields, 0, &s.members)
		for _, m := range s.members {
			key := jsonscan.Unescape(m.Key(rec.Fields))
			if IsBookkeeping(rec, string(key)) {
				continue
			}
			if s.keys.add(key) {
				out = append(out, rec.Fields[m.KeyStart-1:m.End]...)
				out = append(out, ',')
			}
		}
	}
	s.fields = append(bytes.TrimSuffix(out, []byte(",")), '}')
	return s.fields
}

// A keySet is a list while it has few keys, which is nearly always, and a map after that.
type keySet struct {
	few  [][]byte
	many map[string]bool
}

func (s *keySet) reset() {
	s.few = s.few[:0]
	s.many = nil
}

// add reports whether the key is new.
func (s *keySet) add(key []byte) bool {
	const mostFew = 32
	if s.many[string(key)] || slices.ContainsFunc(s.few, func(other []byte) bool { return bytes.Equal(key, other) }) {
		return false
	}
	if len(s.few) < mostFew {
		s.few = append(s.few, key)
		return true
	}
	if s.many == nil {
		s.many = map[string]bool{}
	}
	s.many[string(key)] = true
	return true
}

// ContextKeys are the keys of each element of the field context.
var ContextKeys = []string{"source", "time", "fields"}

// Context returns the call's context records as a JSON array of objects with ContextKeys.
func (r *Row) Context() []byte {
	out := r.json.context[:0]
	out = append(out, '[')
	for i, rec := range r.Call.Context {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, `{"source":`...)
		out = jsonscan.AppendString(out, rec.Event.Source)
		out = append(out, `,"time":`...)
		if rec.Time == 0 {
			out = append(out, null...)
		} else {
			out = jsonscan.AppendString(out, phrase.Time(rec.Time))
		}
		out = append(out, `,"fields":`...)
		out = append(out, FieldsOf(rec)...)
		out = append(out, '}')
	}
	out = append(out, ']')
	r.json.context = out
	return out
}

// FieldsOf returns one record's other keys as a JSON object.
func FieldsOf(rec *model.Record) []byte {
	if len(rec.Fields) == 0 {
		return emptyObject
	}
	return rec.Fields
}

// IsAbridged reports whether something larger than record.MaxFields was left out of any of the records.
func IsAbridged(records []*model.Record) bool {
	return slices.ContainsFunc(records, func(rec *model.Record) bool { return rec.Abridged })
}
