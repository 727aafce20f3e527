package source

import (
	"bytes"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// A Path is a gjson path. Where it begins with a plain key, the scan has found
// that member already, and gjson need only search inside it.
type Path struct {
	whole     string
	key, rest string
	flat      string // the path as one key, as a table's header spells it
	// signatures are those of key and flat.
	signatures [2]uint8
	// item is the index of the list's item in which the path begins, or -1 for the entry.
	item int
	// isItemKey says that the path means the item's key.
	isItemKey bool
}

// newPath takes $name for the item of one of the named lists, and $$name for its key.
func newPath(whole string, names []string) Path {
	head, rest, _ := strings.Cut(whole, ".")
	for i, name := range names {
		if head == "$"+name || whole == "$$"+name {
			return Path{whole: whole, item: i, rest: rest, isItemKey: head != "$"+name}
		}
	}
	p := Path{item: -1, whole: whole, flat: strings.ReplaceAll(whole, `\`, "")}
	p.key, p.rest = cutPlainKey(whole)
	p.signatures = [2]uint8{signature([]byte(p.key)), signature([]byte(p.flat))}
	return p
}

// cutPlainKey returns a path's first key and what follows it, or nothing if the path begins with gjson's syntax.
func cutPlainKey(whole string) (first, rest string) {
	var key strings.Builder
	for i := 0; i < len(whole); i++ {
		switch c := whole[i]; {
		case c == '\\' && i+1 < len(whole):
			i++
			key.WriteByte(whole[i])
		case c == '.':
			return key.String(), whole[i+1:]
		case strings.IndexByte("*?#|@![{", c) >= 0 && whole != "@timestamp":
			return "", ""
		default:
			key.WriteByte(c)
		}
	}
	return key.String(), ""
}

// Find returns the JSON at the path, or nil.
func (p *Path) Find(e *Entry) []byte {
	raw, _ := p.find(e)
	return raw
}

// find returns the JSON at the path, and whether a repeated key makes it doubtful.
func (p *Path) find(e *Entry) (raw []byte, repeated bool) {
	if p.item >= 0 {
		return p.findInItem(&e.items[p.item]), false
	}
	if e.Trace != nil {
		e.Trace.follow(p.whole, e.object.Text)
	}
	raw, repeated = p.findInObject(e)
	if raw == nil && len(e.Labels.Members) > 0 {
		raw = e.Labels.Get(p.flat)
	}
	return raw, repeated
}

func (p *Path) findInObject(e *Entry) (raw []byte, repeated bool) {
	o := &e.object
	if p.key == "" {
		raw = search(o.Text, p.whole)
		if raw == nil {
			raw = o.Get(p.flat)
		}
		return raw, false
	}
	if !e.mayHave[p.signatures[0]] {
		if !e.mayHave[p.signatures[1]] {
			return nil, false
		}
		return o.Get(p.flat), false
	}
	for _, m := range o.Members {
		if string(m.Key(o.Text)) == p.key {
			repeated = repeated || raw != nil && !bytes.Equal(raw, m.Value(o.Text))
			raw = m.Value(o.Text)
		}
	}
	switch {
	case p.rest == "":
		return raw, repeated
	case raw == nil:
		return o.Get(p.flat), false
	}
	inner := search(jsonscan.Embedded(raw), p.rest)
	if inner == nil {
		return o.Get(p.flat), false
	}
	return inner, repeated
}

func (p *Path) findInItem(item *item) []byte {
	switch {
	case p.isItemKey:
		return item.key
	case p.rest == "":
		return item.value
	}
	return search(jsonscan.Embedded(item.value), p.rest)
}

// passesRepeatedKey reports whether the member that the path goes into gives some key twice.
// It looks closely only where the text of the path's last key occurs twice.
func (p *Path) passesRepeatedKey(e *Entry) bool {
	if p.rest == "" || p.item >= 0 {
		return false
	}
	parent := e.object.Get(p.key)
	if bytes.Count(parent, []byte(p.rest[strings.LastIndexByte(p.rest, '.')+1:]+`"`)) < 2 {
		return false
	}
	_, at := jsonscan.RepeatedKey(parent)
	return at >= 0
}

// search gives gjson a view of the text, since GetBytes copies what it finds.
// Nothing writes to the text while the result is in use.
func search(text []byte, path string) []byte {
	result := gjson.Get(unsafe.String(unsafe.SliceData(text), len(text)), path)
	raw := unsafe.Slice(unsafe.StringData(result.Raw), len(result.Raw))
	if !jsonscan.IsValue(raw) {
		return nil
	}
	return raw
}
