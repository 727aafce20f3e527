package source

import "github.com/govverify/govverify/verify/internal/read/jsonscan"

// maxNames is how many lists one description may go through.
const maxNames = 4

// An item is one element of a list, or one member of an object with its key as JSON.
type item struct{ key, value []byte }

// A loop goes through some lists side by side.
type loop []list

// A list is what one name under each goes through.
type list struct {
	path Path
	// name is the index of its item in an Entry.
	name int
	// isMembers says that it goes through an object's members.
	isMembers bool
}

func (d *Description) walk(e *Entry, loops []loop, visit func()) {
	if len(loops) == 0 {
		if d.where.holds(e) {
			visit()
		}
		return
	}
	var items [maxNames][]item
	longest := 0
	for i := range loops[0] {
		items[i] = loops[0][i].items(e)
		longest = max(longest, len(items[i]))
	}
	for n := range longest {
		for i, l := range loops[0] {
			e.items[l.name] = item{}
			if n < len(items[i]) {
				e.items[l.name] = items[i][n]
			}
		}
		d.walk(e, loops[1:], visit)
	}
}

// items takes a value that is no list for a list of one.
func (l *list) items(e *Entry) (items []item) {
	raw, _ := l.path.find(e)
	e.Trace.Inspect(raw)
	raw = jsonscan.Embedded(raw)
	switch {
	case raw == nil:
	case l.isMembers:
		for _, m := range jsonscan.Members(raw) {
			items = append(items, item{raw[m.KeyStart-1 : m.KeyEnd+1], m.Value(raw)})
		}
	case raw[0] == '[':
		for _, element := range jsonscan.Elements(raw) {
			items = append(items, item{value: element})
		}
	default:
		items = append(items, item{value: raw})
	}
	return items
}
