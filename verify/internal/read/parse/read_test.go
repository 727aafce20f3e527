package parse

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// A reading is all that came of one text.
type reading struct {
	record.Tally
	records, digests []string
	lines            []int
}

func (r reading) String() string { return strings.Join(r.records, "\n") }

func describe(r *model.Record) string {
	text := fmt.Sprintf("%s %s %s", r.Event.Role, r.ID, [...]string{"?", "yes", "no", "hold", "no-objection"}[r.Event.Effect])
	for _, part := range []string{phrase.Time(r.Time), r.Event.Run, r.Party.Tenant, r.Party.Actor, r.Event.Tool, r.Event.Reason, r.Event.Status, strings.Join(r.Event.Chain, ">"), strings.Join(r.Event.Scopes, "+")} {
		if part != "" {
			text += " " + part
		}
	}
	return text
}

// read also passes each record through its packed form.
func read(text string, mappings ...*source.Description) reading {
	return readWith(text, false, mappings)
}

func readWith(text string, slowly bool, mappings []*source.Description) (got reading) {
	labels := record.NewLabels(4000, source.Producers(mappings...), func(string) bool { return false })
	parser := NewParser(labels)
	parser.Unread = func(model.Place, []byte) {}
	parser.KeepFields = len(text)%2 == 0 // Either way, a text is read alike with plans and without.
	if slowly {
		parser.Mapped = func(model.Role, model.Field, string) {}
	}
	parser.Emit = func(r *model.Record, _ []byte) {
		var unpacked model.Record
		labels.Unpack(labels.Append(nil, r), &unpacked, new(model.Buffer))
		got.records, got.lines = append(got.records, describe(&unpacked)), append(got.lines, unpacked.Place.Line)
		detail := fmt.Sprintf("%s %s %v", unpacked.Fields, unpacked.ClearArguments, unpacked.Abridged)
		got.digests = append(got.digests, fmt.Sprintf("%d %x %s", unpacked.Digest, unpacked.Arguments, detail))
	}
	for range 2 { // The second time, its plans and labels are familiar.
		got = reading{}
		reader := frame.NewReader(strings.NewReader(text), frame.Options{Name: "log", IsDescribed: len(mappings) > 0})
		for chunk := new(frame.Chunk); reader.Next(chunk); {
			got.Add(parser.Parse(chunk, &File{Descriptions: mappings}))
		}
		reader.Close()
	}
	return got
}

type readCase struct{ name, text, want string }

func checkAll(t *testing.T, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		if got := read(c.text).String(); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

// asName returns a JSON value as a record would hold it in a field that takes a name.
func asName(value string) string {
	var d record.Draft
	d.Set(model.Tenant, []byte(strings.TrimSpace(value)))
	return record.NewLabels(0, nil, func(string) bool { return false }).NewInterner().Party(&d).Label.Tenant
}

func describedAs(t *testing.T, text string) *source.Description {
	t.Helper()
	var spec source.Spec
	if err := json.Unmarshal([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	d, mistakes := source.Compile(&spec)
	if mistakes != nil {
		t.Fatal(mistakes)
	}
	return d
}
