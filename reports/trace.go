package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// WriteTrace renders a trace as Table or JSON.
func WriteTrace(w io.Writer, trace *finding.Trace, format Format, options Options) error {
	return writeModel(w, trace, format, options, layouts[*finding.Trace]{Table: tableTrace})
}

func tableTrace(trace *finding.Trace, options Options) string {
	t := newTerminal(options)
	t.styled(bold, "", fmt.Sprintf("%s: %s", trace.ID, plural(len(trace.Requests)+trace.Omitted, "request")))
	for _, request := range trace.Requests {
		t.heading(request.RequestID + prefixed(" of run ", request.RunID) + prefixed(", in ", request.ScenarioID))
		t.timeline(request.Timeline)
		t.findings(request.Findings)
		if len(request.Findings) == 0 {
			t.styled(green, "  ", "no findings")
		}
	}
	if trace.Omitted > 0 {
		t.heading(fmt.Sprintf("and %d more", trace.Omitted))
	}
	if len(trace.Findings) > 0 {
		t.heading("Further findings")
		t.findings(trace.Findings)
	}
	t.list("Notes", trace.Notes)
	return t.String()
}

func (t *terminal) timeline(steps []finding.Step) {
	indent := strings.Repeat(" ", 22)
	for _, s := range steps {
		if s.After == "" && s.Time != "" {
			t.styled(dim, "  ", s.Time)
		}
		after := padding(s.After, 8) + s.After
		role := t.paint(bold, s.Role) + padding(s.Role, 10)
		t.paragraph("  "+after+"  "+role, stepText(s))
		if len(s.Differs) > 0 {
			t.styled(boldRed, indent, "! "+differsText(s))
		}
		if len(s.Fields) > 0 {
			t.paragraph(indent, strings.Join(textsOf(s.Fields, func(f string) string { return clip(f, maxItem) }), " "))
		}
		t.styled(dim, indent, s.Location.String())
	}
}

func (t *terminal) findings(list []finding.Finding) {
	for _, f := range list {
		t.paragraph("  "+t.word(severityText(f.Severity, f.Waived), 10), f.Rule+": "+f.Message)
	}
}
