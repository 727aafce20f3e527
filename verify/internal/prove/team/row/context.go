package row

import (
	"cmp"
	"fmt"

	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/gather"
)

// A Source is what the evidence has of one source of context.
type Source struct {
	// Absence says why the source tells nothing of any call. An empty log does tell: nothing happened.
	Absence string
	// Loss says why some of its records may be missing.
	Loss string
}

// Sources returns the configuration's sources of context, by name.
func Sources(e *gather.Inventory) map[string]Source {
	sources := map[string]Source{}
	for _, name := range e.Config.ContextNames() {
		sources[name] = sourceNamed(e, name)
	}
	return sources
}

func sourceNamed(e *gather.Inventory, name string) (s Source) {
	var hasFile, hasRecords bool
	var barren string
	for _, file := range e.Items {
		if !e.Config.IsContext(file.Name, name) {
			continue
		}
		hasFile = true
		hasRecords = hasRecords || file.Tally.Context > 0
		if file.Tally.Context+file.Tally.Total() == 0 && !file.IsEmpty {
			barren = cmp.Or(barren, fmt.Sprintf("no line of %s has a request ID", file.Name))
		}
		switch {
		case file.Fault != nil:
			s.Loss = cmp.Or(s.Loss, file.Name+" cannot be read whole")
		case file.Tally.Unreadable > 0:
			lines := phrase.Plural(file.Tally.Unreadable, "unreadable line")
			s.Loss = cmp.Or(s.Loss, file.Name+" has "+lines)
		}
	}
	s.Loss = cmp.Or(s.Loss, barren)
	switch {
	case !hasFile:
		s.Absence = "the evidence has no file of the context source " + name
	case !hasRecords:
		s.Absence = s.Loss
	}
	return s
}
