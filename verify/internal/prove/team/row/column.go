package row

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// The spans of time, in UTC, by which calls can be grouped.
const (
	hour = "hour"
	day  = "day"
)

// A Column is a value by which calls are grouped: a field, a path into arguments or fields
// such as fields.host, or the hour or day of the call.
type Column struct {
	Name  string
	field *Field
	path  string
}

// NewColumn returns the column of a name.
func NewColumn(name string) (Column, error) {
	if name == hour || name == day {
		return Column{Name: name, field: &All[Index("time")]}, nil
	}
	head, path, hasPath := strings.Cut(name, ".")
	i := Index(head)
	if i < 0 {
		return Column{}, UnknownField(head, hour, day)
	}
	field := &All[i]
	hasKeys := field.Kind == Arguments || field.Kind == Fields
	if hasPath && (!hasKeys || path == "") {
		return Column{}, fmt.Errorf("%q names nothing; only arguments and fields have keys, as in fields.host", name)
	}
	return Column{Name: name, field: field, path: path}, nil
}

// NeedsDetail reports whether the records must keep their arguments and other keys for this column.
func (c Column) NeedsDetail() bool { return c.field.JSON != nil }

// IsTime reports whether the column is the time, the hour or the day.
func (c Column) IsTime() bool { return c.field.Kind == Time }

// Append appends the column's value as JSON, and reports whether the row has it. Where it
// has none, as under a key that is absent, the value is null.
func (c Column) Append(out []byte, r *Row) (_ []byte, found bool) {
	switch c.field.Kind {
	case Text:
		return jsonscan.AppendString(out, c.field.Text(r)), true
	case List:
		return appendList(out, c.field.List(r)), true
	case Ran:
		return strconv.AppendBool(out, r.Ran()), true
	case Time:
		return c.appendTime(out, r.Time())
	}
	value := c.field.JSON(r)
	if c.path != "" {
		value = lookUp(value, c.path)
	}
	if value == nil || string(value) == "null" {
		return append(out, null...), false
	}
	return jsonscan.AppendCompact(out, value), true
}

// Absence says why a row has no value for the column.
func (c Column) Absence(r *Row) string {
	switch {
	case c.IsTime():
		return "the time is not on record"
	case c.field.Kind == Arguments && string(r.Arguments()) == "null":
		return "no record has the call's arguments in clear"
	}
	return "no such key: " + c.path + KeyHint(c.path, c.field.JSON(r))
}

func (c Column) appendTime(out []byte, ns int64) (_ []byte, found bool) {
	t := time.Unix(0, ns).UTC()
	switch {
	case ns == 0:
		return append(out, null...), false
	case c.Name == hour:
		return t.Truncate(time.Hour).AppendFormat(out, `"`+time.RFC3339+`"`), true
	case c.Name == day:
		return t.AppendFormat(out, `"`+time.DateOnly+`"`), true
	}
	return jsonscan.AppendString(out, phrase.Time(ns)), true
}

func appendList(out []byte, list []string) []byte {
	out = append(out, '[')
	for i, item := range list {
		if i > 0 {
			out = append(out, ',')
		}
		out = jsonscan.AppendString(out, item)
	}
	return append(out, ']')
}

// lookUp returns the value at a path of keys, or nil. Since a key may have dots of its own,
// as http.route has, the longest key that fits is taken at each level.
func lookUp(object []byte, path string) []byte {
	scanned := jsonscan.Scan(object)
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '.') {
		value := scanned.Get(path[:end])
		switch {
		case value == nil:
		case end == len(path):
			return value
		default:
			return lookUp(value, path[end+1:])
		}
	}
	return nil
}
