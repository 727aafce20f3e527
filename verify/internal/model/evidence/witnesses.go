package evidence

import (
	"github.com/govverify/govverify/verify/internal/model"
)

// A Coverage is what a witness declares that it watched, and when.
type Coverage struct {
	// From and To are nanoseconds since 1970. If the log was never closed, To is the time of its last line.
	From, To int64
	Tools    []string
	AllTools bool
	// Server is the MCP server's name, if the witness knows it.
	Server string
	// Post is equal where a file's witnesses stood before the same tools.
	Post string
}

// Includes reports whether the witness was there at a time. An unknown time is not included.
func (c *Coverage) Includes(at int64) bool {
	return at != 0 && c.From <= at && at <= c.To
}

// PostAt returns the Post of the witness that was writing a file at a time, or "".
func (f *File) PostAt(at int64) string {
	for i := range f.Covers {
		if f.Covers[i].Includes(at) {
			return f.Covers[i].Post
		}
	}
	return ""
}

// Witnesses sums up the logs that say what really arrived.
type Witnesses struct {
	// HasGeneral says that some log of arrivals declares nothing, and is not one MCP server's.
	HasGeneral bool
	// HasMCP says that some MCP server's log declares nothing.
	HasMCP bool
	// Declaring has the indexes of the files that declare what they cover.
	Declaring []int
	// BenchmarkTools has the tools that any witness in a bundle is taken to cover.
	BenchmarkTools map[string]bool

	// logs says, by a family's number, that it is a witness's.
	logs map[int]bool
}

// HasWitness reports whether any log says what arrived, even if nothing did.
func (e *Evidence) HasWitness() bool { return e.Has(model.Arrival) || len(e.Witnesses.Declaring) > 0 }

// HasLog reports whether the log of a role is there. A witness that saw nothing has left one too.
func (e *Evidence) HasLog(role model.Role) bool {
	return e.Has(role) || role == model.Arrival && e.HasWitness()
}

// IsWitnessLog reports whether a file is a witness's own log, or a rotated part of one.
func (e *Evidence) IsWitnessLog(f *File) bool {
	isPart := f.Tally.Total() == 0 && e.Witnesses.logs[f.Family]
	return isPart || f.Tally.Records[model.Arrival] > 0 || len(f.Covers) > 0
}

func (e *Evidence) gatherWitnesses() {
	w := &e.Witnesses
	w.logs, w.BenchmarkTools = map[int]bool{}, map[string]bool{}
	for i, f := range e.Files {
		if len(f.Covers) > 0 {
			w.Declaring = append(w.Declaring, i)
			w.logs[f.Family] = true
			continue
		}
		for _, producer := range f.Tally.Producers {
			isNative := producer.Name == "native"
			if f.Tally.Records[model.Arrival] > 0 && (isNative || producer.Role == model.Arrival) {
				w.HasMCP = w.HasMCP || producer.OwnServerOnly
				w.HasGeneral = w.HasGeneral || !producer.OwnServerOnly
				w.logs[f.Family] = true
			}
		}
	}
	if e.IsBundle {
		for _, s := range e.Settings.Profile.Scenarios {
			for _, call := range s.Calls {
				w.BenchmarkTools[call.Tool] = true
			}
		}
	}
}
