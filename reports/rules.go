package reports

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/govverify/govverify/verify/finding"
)

// WriteRules renders the catalogue as Table, Markdown or JSON. A table of one
// rule, or with Verbose, explains each in full.
func WriteRules(w io.Writer, rules []finding.Rule, format Format, options Options) error {
	return writeModel(w, rules, format, options, layouts[[]finding.Rule]{Table: tableRules, Markdown: markdownRules})
}

func ruleFields(r finding.Rule) []field {
	first, size := utf8.DecodeRuneInString(r.Fix)
	return []field{
		{"Holds if", r.Summary + "."},
		{"Raised", r.When},
		{"Why", r.Why},
		{"Fix", string(unicode.ToUpper(first)) + r.Fix[size:] + "."},
	}
}

func tableRules(rules []finding.Rule, options Options) string {
	t := newTerminal(options)
	for i, r := range rules {
		if len(rules) == 1 || t.verbose {
			t.line("")
			t.line(t.paint(bold, r.ID) + " (" + t.word(string(r.Severity), 0) + ")")
			t.fields("  ", ruleFields(r))
			continue
		}
		if i == 0 || r.Group != rules[i-1].Group {
			t.heading(r.Group)
		}
		t.paragraph("  "+r.ID+" "+padding(r.ID, 25)+t.word(string(r.Severity), 9), r.Summary)
	}
	return strings.TrimPrefix(t.String(), "\n")
}

func markdownRules(rules []finding.Rule, _ Options) string {
	var out strings.Builder
	if len(rules) > 1 {
		out.WriteString("# Rules\n\nThis is the output of `govverify rules --format markdown`. " +
			"A critical finding or an error gives FAIL,\n" +
			"a gap gives INCOMPLETE, and a warning leaves the verdict alone.\n\n")
	}
	for i, r := range rules {
		if i == 0 || r.Group != rules[i-1].Group {
			fmt.Fprintf(&out, "## %s\n\n", r.Group)
		}
		fmt.Fprintf(&out, "### %s\n\n- **Severity:** %s\n", r.ID, r.Severity)
		for _, f := range ruleFields(r) {
			fmt.Fprintf(&out, "- **%s:** %s\n", f.Name, escapeMarkdown(f.Value))
		}
		out.WriteString("\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}
