package evidence

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

func TestTheSourceOfARecord(t *testing.T) {
	e := &Evidence{Files: []File{{}, {Source: "edge"}}}
	for name, c := range map[string]struct {
		file     int
		producer model.Producer
		want     Source
	}{
		"a product":           {0, model.Producer{Name: "opa"}, Source{Product: "opa", Stream: "in"}},
		"a named file":        {1, model.Producer{Name: "opa"}, Source{Name: "edge", Stream: "in"}},
		"a named description": {1, model.Producer{Name: "dlp", IsDeclared: true}, Source{Name: "dlp", Stream: "in"}},
	} {
		r := &model.Record{Place: model.Place{File: c.file}, Event: &model.Event{Producer: &c.producer, Source: "in"}}
		if got := e.SourceOf(r); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTheSideOfARecord(t *testing.T) {
	e := &Evidence{Files: []File{{}, {Log: 4, HasOnlyDenials: true}}, Deciders: map[string]bool{"agent": true}}
	for name, c := range map[string]struct {
		file     int
		producer string
		role     model.Role
		want     Side
	}{
		"a decision":                    {0, "opa", model.Decision, Side{"opa", model.Decision, true, 0}},
		"a proxy's receipt":             {0, "proxy", model.Receipt, Side{"proxy", model.Receipt, false, 0}},
		"a receipt of one that decides": {0, "agent", model.Receipt, Side{"agent", model.Decision, true, 0}},
		"an arrival of that product":    {0, "agent", model.Arrival, Side{"agent", model.Arrival, false, 0}},
		"a log of denials":              {1, "opa", model.Decision, Side{"", model.Decision, true, 5}},
		"a receipt in that log":         {1, "proxy", model.Receipt, Side{"proxy", model.Receipt, false, 0}},
	} {
		r := &model.Record{Place: model.Place{File: c.file}, Event: &model.Event{Role: c.role, Producer: &model.Producer{Name: c.producer}}}
		if got := e.SideOf(r); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAPlaceIsCitedByFileAndLine(t *testing.T) {
	e := &Evidence{Files: []File{{Name: "a.jsonl"}, {Name: "b.jsonl"}}}
	if got := e.Locate(model.Place{File: 1, Line: 7}).String(); got != "b.jsonl:7" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheUserOrTheProductTellsSourcesApart(t *testing.T) {
	e := &Evidence{Files: []File{{Name: "dlp.jsonl"}, {Name: "gateway.jsonl"}, {Name: "gateway.jsonl", Source: "edge"}}}
	sourceOf := func(file int, product string) Source {
		event := &model.Event{Producer: &model.Producer{Name: product}}
		return e.SourceOf(&model.Record{Place: model.Place{File: file}, Event: event})
	}
	if sourceOf(0, "opa") != sourceOf(1, "opa") {
		t.Error("a file's name made a source")
	}
	if sourceOf(1, "opa") == sourceOf(2, "opa") || sourceOf(1, "opa") == sourceOf(1, "cerbos") {
		t.Error("a declared name or a product made no source")
	}
}

func TestAWitnessCoversNoUnknownTime(t *testing.T) {
	coverage := Coverage{To: 20}
	if coverage.Includes(0) || !coverage.Includes(20) || coverage.Includes(21) {
		t.Error("a witness covers the known times up to its last line")
	}
}
