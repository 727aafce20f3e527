// Package suggest proposes a description for the lines of a file that gave no record.
//
// It takes a sample of those lines, and looks for the key whose values are the request IDs of the
// records that were read. Which calls the lines name then suggests their role: a log that names the
// allowed calls and hardly any denied one is the tool's. A suggestion, pasted unchanged, reads the lines.
package suggest

import (
	"context"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// The limits of a sample.
const (
	maxRows    = 1000
	maxColumns = 128
	maxDepth   = 5
	maxValue   = 512
)

// A Sample is the first lines of a file that gave no record, as a table.
type Sample struct {
	file string
	// isPartlyRead says that other lines of the file did give records, or are known to be none.
	isPartlyRead bool
	rows         int
	columns      []*column
	byPlace      map[place]*column
}

// A place is where a value stands in a line.
type place struct {
	path string
	// pattern, if set, cuts the value out of the text at the path.
	pattern string
}

// A column has a value for each row, which is empty where the row has none.
type column struct {
	place
	// key is the last of the path, and parent the one before it.
	key, parent string
	values      []string
}

var errEnough = errors.New("the sample is full")

// Take reads a file again, with the descriptions that it was read with.
func Take(ctx context.Context, item *read.Item, descriptions []*source.Description) (*Sample, error) {
	s := &Sample{file: item.Name, isPartlyRead: item.HasRecords() || item.Dismissed > 0, byPlace: map[place]*column{}}
	leftovers := source.ForLeftovers()
	descriptions = append(slices.Clone(descriptions), leftovers)
	sink := read.Sink{
		Emit: func(r *model.Record, text []byte) {
			if r.Event.Producer == &leftovers.Producer && s.rows < maxRows {
				s.addObject(text, "", "", 0)
				s.rows++
			}
		},
		Err: func() error {
			if s.rows == maxRows {
				return errEnough
			}
			return nil
		},
	}
	_, err := read.Read(ctx, []*bundle.File{item.File}, read.Options{
		Workers:  1,
		Labels:   record.NewLabels(1<<20, source.Producers(descriptions...), func(string) bool { return false }),
		Mappings: func(*bundle.File) []*source.Description { return descriptions },
		Named:    func(*bundle.File) bool { return true },
		NewSink:  func() read.Sink { return sink },
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	for _, c := range s.columns {
		c.values = append(c.values, make([]string, s.rows-len(c.values))...)
	}
	return s, nil
}

func (s *Sample) addObject(object []byte, prefix, parent string, depth int) {
	for _, m := range jsonscan.Members(object) {
		key, value := string(jsonscan.Unescape(m.Key(object))), m.Value(object)
		path := prefix + gjson.Escape(key)
		if depth == 0 {
			value = jsonscan.Embedded(value) // A table's cell may hold an object.
		}
		switch {
		case key == "" || jsonscan.IsEmpty(value) || value[0] == '[':
		case value[0] != '{':
			text := string(jsonscan.Trim(jsonscan.Text(value)))
			s.add(place{path: path}, key, parent, text)
			for pattern, token := range tokensByShape(text) {
				s.add(place{path: path, pattern: pattern}, key, parent, token)
			}
		case depth < maxDepth:
			s.addObject(value, path+".", key, depth+1)
		}
	}
}

// add gives the current row a value in a column, unless it has one.
func (s *Sample) add(at place, key, parent, value string) {
	c := s.byPlace[at]
	if c == nil && len(s.columns) < maxColumns {
		c = &column{place: at, key: key, parent: parent}
		s.columns, s.byPlace[at] = append(s.columns, c), c
	}
	if c != nil && len(c.values) <= s.rows && len(value) <= maxValue {
		c.values = append(append(c.values, make([]string, s.rows-len(c.values))...), value)
	}
}

// distinct returns a column's values in order, each once.
func (c *column) distinct() []string {
	values := slices.Compact(slices.Sorted(slices.Values(c.values)))
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// all reports whether the column has values, and each passes a test.
func (c *column) all(test func(string) bool) bool {
	values := c.distinct()
	return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return !test(value) })
}
