package suggest

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/source"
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
			words = append(words, source.Quote(word)+": "+r.words[word])
		}
		text += fmt.Sprintf(", values: {%s: {%s}}", r.field, strings.Join(words, ", "))
	}
	if required != 0 {
		text += fmt.Sprintf(", required: [%s]", strings.Join(required.Names(), ", "))
	}
	return text + "}]"
}

// dismissal returns a configuration that dismisses a file or, if it is a log, its lines that give no record.
func dismissal(file string, isLog bool) string { return begin(file, "ignore", isLog) + "}]" }

// forArrivals returns a configuration that reads a file's other lines as arrivals, with their ID at a path.
func forArrivals(file, idPath string) string {
	return begin(file, model.Arrival.String(), true) + ", fields: {request_id: " + source.Quote(idPath) + "}}]"
}

// begin returns a configuration for a file, up to the brackets that close it.
func begin(file, role string, isOnlyForUnread bool) string {
	literal := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`).Replace(path.Base(file))
	text := fmt.Sprintf("sources: [{files: %s, role: %s", source.Quote(literal), role)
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
		return fmt.Sprintf("{path: %s, pattern: %s}", source.Quote(c.path), source.Quote(c.pattern))
	}
	return source.Quote(c.path)
}
