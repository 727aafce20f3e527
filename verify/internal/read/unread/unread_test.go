package unread

import (
	"fmt"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

type mentioned struct{ ids []string }

func (m *mentioned) Add(r *model.Record) { m.ids = append(m.ids, string(r.ID)) }
func (m *mentioned) Flush() error        { return nil }

func TestALineIsSearchedForTheDenialsOfEveryWorker(t *testing.T) {
	search := NewSearch(record.NewLabels(1<<20, source.Producers(), func(string) bool { return false }))
	denier, reader := search.NewCollector(), search.NewCollector()
	denial := &model.Event{Role: model.Decision, Effect: model.No, Producer: source.Native}
	for n := range maxPending + 2 {
		denier.Record(&model.Record{ID: fmt.Appendf(nil, "call-%06d", n), Event: denial})
	}
	want := []string{"call-000000", fmt.Sprintf("call-%06d", maxPending-1), fmt.Sprintf("call-%06d", maxPending+1)}
	for line, id := range append(want, "call-999999") {
		reader.Line(model.Place{Line: line + 1}, []byte("served "+id))
	}
	found := new(mentioned)
	if err := search.Run(t.Context(), func() Sink { return found }); err != nil || !slices.Equal(found.ids, want) {
		t.Errorf("found %v, want %v; error %v", found.ids, want, err)
	}
	if err := search.Close(); err != nil {
		t.Error(err)
	}
}
