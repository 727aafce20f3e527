package suggest

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/govverify/govverify/verify/internal/model"
)

// config writes a description as one line of YAML.
func (s *Sample) config(r reading, mappings []mapping, required model.FieldSet) string {
	var fields []string
	for _, m := range mappings {
		fields = append(fields, m.field.String()+": "+m.column.choice())
	}
	text := fmt.Sprintf("%s, fields: {%s}", begin(s.file, r.role.String(), true), strings.Join(fields, ", "))
	if len(r.words) > 0 {
		var words []string
		for _, word := range slices.Sorted(maps.Keys(r.words)) {
			words = append(words, quote(word)+": "+r.words[word])
		}
		text += fmt.Sprintf(", values: {%s: {%s}}", r.field, strings.Join(words, ", "))
	}
	if required != 0 {
		text += fmt.Sprintf(", required: [%s]", strings.Join(required.Names(), ", "))
	}
	return text + "}]"
}

// Dismissal returns a configuration that dismisses a file or, if it is a log, its lines that give no record.
func Dismissal(file string, isLog bool) string { return begin(file, "ignore", isLog) + "}]" }

// ForArrivals returns a configuration that reads a file's other lines as arrivals, with their ID at a path.
func ForArrivals(file, idPath string) string {
	return begin(file, model.Arrival.String(), true) + ", fields: {request_id: " + quote(idPath) + "}}]"
}

// begin returns a configuration for a file, up to the brackets that close it.
func begin(file, role string, isOnlyForUnread bool) string {
	literal := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`).Replace(path.Base(file))
	text := fmt.Sprintf("sources: [{files: %s, role: %s", quote(literal), role)
	if isOnlyForUnread {
		text += ", only_unread: true"
	}
	return text
}

// choice writes the way to a column's values. A nil column gives none.
func (c *column) choice() string {
	switch {
	case c == nil:
		return "{value: null}"
	case c.pattern != "":
		return fmt.Sprintf("{path: %s, pattern: %s}", quote(c.path), quote(c.pattern))
	}
	return quote(c.path)
}

// quote writes a string of YAML. Single quotes leave a path's backslashes as they are.
func quote(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
