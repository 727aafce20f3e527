package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// WriteInspection renders an inspection as Table or JSON.
func WriteInspection(w io.Writer, in *finding.Inspection, format Format, options Options) error {
	return writeModel(w, in, format, options, layouts[*finding.Inspection]{Table: tableInspection})
}

func tableInspection(in *finding.Inspection, options Options) string {
	t := newTerminal(options)
	t.styled(bold, "", in.File)
	t.fields("  ", inspectionFields(in))
	if in.Result != nil {
		t.scorecard(newScorecard(*in.Result, nil))
	}
	if len(in.Mapping) > 0 {
		t.mapping(in.Mapping)
	}
	t.list("First problems", textsOf(in.Problems, problemText))
	t.list("First records (--format jsonl gives all)", textsOf(in.Records, recordText))
	if len(in.Keys) > 0 && (in.Suggestion != "" || len(in.Records) == 0) {
		t.suggestion(in)
	}
	return t.String()
}

func (t *terminal) suggestion(in *finding.Inspection) {
	t.heading("Lines that gave no record")
	t.paragraph("  ", "They have the keys "+strings.Join(in.Keys, ", ")+".")
	if in.Suggestion == "" {
		t.paragraph("  ", "None of these seems to hold a request ID.")
		return
	}
	t.paragraph("  ", "To read them, save this as a YAML file and pass it with --config. Check its role, "+
		"which is suggested because "+in.SuggestionReason+":")
	t.line("")
	// The suggestion is not wrapped, so that it can be copied.
	t.line(plain(in.Suggestion))
}

func inspectionFields(in *finding.Inspection) []field {
	fields := []field{{"Kind", in.Kind}, {"Size", plural(int(in.Bytes), "byte")}, {"SHA-256", in.SHA256}}
	if in.Log != nil {
		fields = append(fields, logFields(in.Log)...)
	}
	if in.Result != nil {
		fields = append(fields, field{"Role", string(in.Result.Role)}, field{"Shape", in.Result.Shape})
	}
	return fields
}

func logFields(log *finding.Log) []field {
	records := []string{
		plural(log.Decisions, "decision"),
		plural(log.Receipts, "receipt"),
		plural(log.Arrivals, "fixture arrival"),
	}
	fields := []field{
		{"Format", log.Format},
		{"Producer", cmp.Or(strings.Join(log.Producers, ", "), "none recognised")},
		{"Lines", fmt.Sprintf("%d read, %d ignored, %d unreadable", log.Read, log.Ignored, log.Unreadable)},
		{"Records", strings.Join(records, ", ")},
	}
	if log.FirstTime != "" {
		fields = append(fields, field{"Times", log.FirstTime + " to " + log.LastTime})
	}
	return fields
}

func (t *terminal) mapping(mappings []finding.Mapping) {
	const firstColumns = 29 // The role and the field take this width.
	rows := [][]string{{"Role", "Field", "Read from"}}
	for _, m := range mappings {
		from := clip(cmp.Or(m.From, "(derived)"), max(t.width-firstColumns, 10))
		rows = append(rows, []string{m.Role, m.Field, from})
	}
	t.heading("Mapping")
	t.table(rows, 3)
}

func problemText(p finding.Problem) string { return p.Location.String() + ": " + p.Cause }

func recordText(r finding.Record) string {
	outcome := r.Decision
	if r.Invoked != nil {
		outcome = fmt.Sprint("invoked ", *r.Invoked)
	}
	parts := joinPresent(", ", r.Role, r.RequestID, r.Timestamp, r.ReceivedAt, r.ActorUID, r.Tool, outcome)
	return fmt.Sprintf("line %d: %s", r.Line, parts)
}
