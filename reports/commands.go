package reports

import (
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/internal/shell"
	"github.com/govverify/govverify/verify/finding"
)

// isCommand reports whether a field's value is to be pasted into a shell, and so must stay as it is.
func (f field) isCommand() bool {
	isOfCommands := f.Name == "Retest" || f.Name == "Every call"
	return isOfCommands && (strings.HasPrefix(f.Value, "govverify ") || strings.HasPrefix(f.Value, "agentgovbench "))
}

// withCommands returns the dossier of a ticket, whose commands name the evidence as its audit did.
func (d dossier) withCommands(r *finding.Report) dossier {
	if len(r.Arguments) == 0 || d.Defect.Requests == 0 {
		return d
	}
	where := `"` + d.Defect.ID + `" in defects`
	d.everyCall = shell.Join(slices.Concat([]string{"govverify", "query"}, r.Arguments, []string{"--where", where})...)
	last, err := time.Parse(time.RFC3339Nano, d.Defect.LastSeen)
	if err == nil && r.Command == "logs" && d.Example.RequestID != "" {
		since := last.Truncate(time.Second).Add(time.Second).Format(time.RFC3339)
		d.Example.Retest = shell.Join(slices.Concat([]string{"govverify", "logs"}, r.Arguments, []string{"--since", since})...) +
			" # after you have made the call again"
	}
	return d
}
