package expression

import (
	"reflect"
	"slices"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// fromJSON returns a well-formed JSON value as a CEL value. A number is an int if it can be.
func (s *Scope) fromJSON(raw []byte) ref.Val {
	switch raw[0] {
	case '{':
		return &object{scope: s, scanned: s.scan(raw)}
	case '[':
		var list []ref.Val
		for _, element := range jsonscan.Elements(raw) {
			list = append(list, s.fromJSON(element))
		}
		return types.NewRefValList(types.DefaultTypeAdapter, list)
	case '"':
		return types.String(jsonscan.Text(raw))
	case 't':
		return types.True
	case 'f':
		return types.False
	case 'n':
		return types.NullValue
	}
	if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
		return types.Int(n)
	}
	// A number beyond the range of a double comes back as an infinity, which compares rightly.
	x, _ := strconv.ParseFloat(string(raw), 64)
	return types.Double(x)
}

// scan takes the memory for an object's members from the scope, which has it back with the next row.
func (s *Scope) scan(raw []byte) jsonscan.Scanned {
	start := len(s.members)
	jsonscan.Object(raw, 0, &s.members)
	return jsonscan.Scanned{Text: raw, Members: slices.Clip(s.members[start:])}
}

// mostSearches is how often an object is searched for a key before all of it is converted.
const mostSearches = 8

// An object is a JSON object as a CEL map. Most conditions read one or two of its keys, so
// it converts only the values that are asked for.
type object struct {
	scope    *Scope
	scanned  jsonscan.Scanned
	searches int
	// converted has every member, once something has needed them all.
	converted traits.Mapper
}

// repeated is the value of a key that an object has twice. Which of the two a tool took is not known.
func repeated(key []byte) ref.Val { return types.NewErr("the key %q is given twice", key) }

// Find implements traits.Mapper.
func (o *object) Find(key ref.Val) (ref.Val, bool) {
	name, isText := key.(types.String)
	if !isText {
		return nil, false
	}
	var value ref.Val
	if o.searches < mostSearches {
		o.searches++
		value = o.search(string(name))
	} else {
		value, _ = o.whole().Find(name)
	}
	if value == nil {
		o.scope.miss = miss{key: string(name), object: o.scanned.Text}
	}
	return value, value != nil
}

// search returns the value of a key, or nil.
func (o *object) search(name string) (value ref.Val) {
	for _, m := range o.scanned.Members {
		key := o.key(m)
		if string(key) != name {
			continue
		}
		if value != nil {
			return repeated(key)
		}
		value = o.scope.fromJSON(m.Value(o.scanned.Text))
	}
	return value
}

func (o *object) key(m jsonscan.Member) []byte { return jsonscan.Unescape(m.Key(o.scanned.Text)) }

func (o *object) whole() traits.Mapper {
	if o.converted != nil {
		return o.converted
	}
	members := make(map[ref.Val]ref.Val, len(o.scanned.Members))
	for _, m := range o.scanned.Members {
		key := types.String(o.key(m))
		if members[key] != nil {
			members[key] = repeated(o.key(m))
		} else {
			members[key] = o.scope.fromJSON(m.Value(o.scanned.Text))
		}
	}
	o.converted = types.NewRefValMap(types.DefaultTypeAdapter, members)
	return o.converted
}

// Iterator gives the keys in the order in which they were written, so that a result never
// depends on the order of a Go map.
func (o *object) Iterator() traits.Iterator {
	var keys []string
	for _, m := range o.scanned.Members {
		keys = append(keys, string(o.key(m)))
	}
	return types.NewStringList(types.DefaultTypeAdapter, keys).Iterator()
}

// The other methods of traits.Mapper are those of the whole map.

func (o *object) Contains(key ref.Val) ref.Val                { return o.whole().Contains(key) }
func (o *object) Get(key ref.Val) ref.Val                     { return o.whole().Get(key) }
func (o *object) Size() ref.Val                               { return o.whole().Size() }
func (o *object) Equal(other ref.Val) ref.Val                 { return o.whole().Equal(other) }
func (o *object) ConvertToType(t ref.Type) ref.Val            { return o.whole().ConvertToType(t) }
func (o *object) ConvertToNative(t reflect.Type) (any, error) { return o.whole().ConvertToNative(t) }
func (o *object) Value() any                                  { return o.whole().Value() }
func (o *object) Type() ref.Type                              { return types.MapType }
