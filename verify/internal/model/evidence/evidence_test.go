package evidence

import (
	"testing"
	"time"

	"github.com/govverify/govverify/verify/internal/model"
)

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

func TestARecordWithoutATimeIsInEveryWindow(t *testing.T) {
	e := &Evidence{Settings: Settings{Since: time.Unix(10, 0), Until: time.Unix(20, 0)}}
	for second, want := range map[int64]bool{0: true, 9: false, 10: true, 20: true, 21: false} {
		if got := e.InWindow(&model.Record{Time: second * 1e9}); got != want {
			t.Errorf("second %d is in the window: %t", second, got)
		}
	}
}

func TestAWitnessCoversNoUnknownTime(t *testing.T) {
	coverage := Coverage{To: 20}
	if coverage.Includes(0) || !coverage.Includes(20) || coverage.Includes(21) {
		t.Error("a witness covers the known times up to its last line")
	}
}

func TestACommitNeedsEverySourceToAgree(t *testing.T) {
	e := &Evidence{Commits: []Claim{{Value: "a"}, {Value: "a"}}}
	agreed := e.Commit()
	e.Commits = append(e.Commits, Claim{Value: "b"})
	if agreed != "a" || e.Commit() != "" {
		t.Errorf("got %q, and then %q", agreed, e.Commit())
	}
}

func TestChoosingARunKeepsTheCallsThatNameNone(t *testing.T) {
	e := &Evidence{Settings: Settings{Run: "a"}}
	if e.IsOtherRun("a") || e.IsOtherRun("") || !e.IsOtherRun("b") {
		t.Error("only a call of another run is left out")
	}
}
