package settings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// An Edit replaces some bytes of a file.
type Edit struct {
	start, end int
	text       string
}

// Apply makes edits that do not overlap. It fails if the result does not parse.
func (f *File) Apply(edits ...Edit) error {
	slices.SortStableFunc(edits, func(a, b Edit) int { return b.start - a.start })
	for _, edit := range edits {
		f.Text = slices.Concat(f.Text[:edit.start], []byte(edit.text), f.Text[edit.end:])
	}
	return f.parse()
}

// Quote spells a string for JSON and TOML alike.
func Quote(text string) string {
	var spelt strings.Builder
	encoder := json.NewEncoder(&spelt)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string can always be encoded.
	return strings.ReplaceAll(strings.TrimSpace(spelt.String()), "\x7f", `\u007f`)
}

// Replace gives a value another spelling.
func Replace(v *Value, spelling string) Edit { return Edit{v.start, v.end, spelling} }

// Prepend puts elements at the front of an array.
func (f *File) Prepend(array *Value, spellings []string) Edit {
	if len(array.items) == 0 {
		return Edit{array.start + 1, array.start + 1, strings.Join(spellings, ", ")}
	}
	first := array.items[0]
	separator := "," + f.spaceBefore(first)
	return Edit{first.start, first.start, strings.Join(spellings, separator) + separator}
}

// DropFirst takes elements from the front of an array.
func DropFirst(array *Value, count int) Edit {
	if count == len(array.items) {
		return Replace(array, "[]")
	}
	return Edit{start: array.items[0].start, end: array.items[count].start}
}

// AddAfter adds a member to an object, after another one.
func (f *File) AddAfter(member *Value, key, spelling string) Edit {
	text := Quote(key) + ": " + spelling
	if f.isTOML() {
		text = string(f.Text[member.keyStart:member.nameStart]) + key + " = " + spelling
	}
	if member.isOnOwnLine {
		end := f.lineEnd(member.end)
		return Edit{end, end, f.newline() + f.indentAt(member.keyStart) + text}
	}
	return Edit{member.end, member.end, "," + f.spaceBefore(member) + text}
}

// Append adds a last item to an object or an array of JSON. The key is empty for an array.
func (f *File) Append(container *Value, key, spelling string) Edit {
	if key != "" {
		spelling = Quote(key) + ": " + spelling
	}
	if len(container.items) > 0 {
		last := container.items[len(container.items)-1]
		return Edit{last.end, last.end, "," + f.spaceBefore(last) + spelling}
	}
	margin := f.newline() + f.indentAt(container.start)
	return Edit{container.start + 1, container.start + 1, margin + "  " + spelling + margin}
}

// Remove takes an item out with its comma, and leaves the comments around it.
func (f *File) Remove(item *Value) []Edit {
	whole := Edit{start: len(bytes.TrimRight(f.Text[:item.keyStart], " \t\r\n")), end: item.end}
	rest := bytes.TrimLeft(f.Text[item.end:], " \t\r\n")
	next := len(f.Text) - len(rest)
	if item.isOnOwnLine {
		return []Edit{whole}
	}
	parent := item.Parent
	switch {
	case f.Text[whole.start-1] == ',':
		whole.start--
	case bytes.HasPrefix(rest, []byte(",")):
		whole.end = next + 1
	case whole.start == parent.start+1 && next == parent.end-1:
		whole.end = next
	default:
		// A comment may stand before the item, and its line must still end.
		whole.start = item.keyStart
		if at := slices.Index(parent.items, item); at > 0 {
			after := parent.items[at-1].end
			comma := after + bytes.IndexByte(f.Text[after:], ',')
			return []Edit{whole, {start: comma, end: comma + 1}}
		}
	}
	return []Edit{whole}
}

// spaceBefore returns what parts an item from the one before it: a new line with its indent, or a space.
func (f *File) spaceBefore(item *Value) string {
	indent := f.indentAt(item.keyStart)
	if bytes.HasSuffix(f.Text[:item.keyStart], []byte("\n"+indent)) {
		return f.newline() + indent
	}
	return " "
}

// indentAt returns the spaces that begin the line of an offset.
func (f *File) indentAt(offset int) string {
	line := f.Text[bytes.LastIndexByte(f.Text[:offset], '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (f *File) lineEnd(offset int) int {
	length := bytes.IndexAny(f.Text[offset:], "\r\n")
	if length < 0 {
		return len(f.Text)
	}
	return offset + length
}

func (f *File) newline() string {
	if bytes.Contains(f.Text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
