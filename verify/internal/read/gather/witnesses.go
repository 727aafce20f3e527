package gather

import (
	"github.com/govverify/govverify/verify/internal/model"
)

func (e *Inventory) gatherWitnesses() {
	w := &e.Witnesses
	w.BenchmarkTools = map[string]bool{}
	logs := map[int]bool{}
	for i, f := range e.Files {
		if len(f.Covers) > 0 {
			w.Declaring = append(w.Declaring, i)
			logs[f.Log] = true
			continue
		}
		for _, producer := range e.Items[i].Producers {
			if f.Records[model.Arrival] > 0 && (producer.IsNative || producer.Role == model.Arrival) {
				w.HasMCP = w.HasMCP || producer.OwnServerOnly
				w.HasGeneral = w.HasGeneral || !producer.OwnServerOnly
				logs[f.Log] = true
			}
		}
	}
	for i, f := range e.Files {
		e.Files[i].IsWitnessLog = e.Items[i].Total() == 0 && logs[f.Log] || f.Records[model.Arrival] > 0 || len(f.Covers) > 0
	}
	if e.IsBundle {
		for _, s := range e.Settings.Profile.Scenarios {
			for _, call := range s.Calls {
				w.BenchmarkTools[call.Tool] = true
			}
		}
	}
}
