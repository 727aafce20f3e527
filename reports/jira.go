package reports

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/govverify/govverify/verify/finding"
)

var jira = markup{
	limit:     32_767,
	title:     func(text string) string { return "h2. " + escapeJira(text) + "\n\n" },
	heading:   func(text string) string { return "h3. " + escapeJira(text) + "\n\n" },
	paragraph: func(text string) string { return escapeJira(text) + "\n\n" },
	bullet:    func(text string) string { return "* " + escapeJira(text) + "\n" },
	table:     jiraTable,
	card:      jiraCard,
}

func jiraReport(r *finding.Report, _ Options) (string, error) { return jira.report(r), nil }

// escapeJira leaves a hyphen or an underscore alone inside a word, where it is no
// markup, unless the word could be an issue's key.
func escapeJira(text string) string {
	runes := []rune(" " + plain(text) + " ")
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		switch {
		case (r == '-' || r == '_') && isWord(before) && isWord(after) && !unicode.IsUpper(before):
			out.WriteRune(r)
		case strings.ContainsRune(`\&@<>`, r), (r == ':' || r == ';') && after != ' ' && !unicode.IsDigit(after), r == '.' && i == 3 && after == ' ':
			fmt.Fprintf(&out, "&#%d;", r) // links, emoticons, and "h1." at the start
		case strings.ContainsRune("{}[]|*_-+^~!?#", r), r == '(' && i+2 < len(runes) && (runes[i+2] == ')' || !isWord(after)):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func jiraTable(rows [][]string, _ int) string {
	var out strings.Builder
	bar := "||"
	for _, row := range rows {
		for _, cell := range row {
			out.WriteString(bar + cmp.Or(escapeJira(cell), " "))
		}
		out.WriteString(bar + "\n")
		bar = "|"
	}
	return out.String() + "\n"
}

func jiraCard(c finding.Card, commit string) string {
	t := newTerminal(Options{Width: 100})
	fields := cardFields(c, commit)
	for i := range fields {
		fields[i].Value = clip(fields[i].Value, 800)
	}
	t.fields("", fields)
	// Nothing is markup inside the block, except its own end.
	body := t.String()
	for _, opening := range []string{"{n", "{N"} {
		body = strings.ReplaceAll(body, opening, "{ "+opening[1:])
	}
	return fmt.Sprintf("h4. %s: %s\n{noformat}\n%s{noformat}\n\n", severityOf(c.Severity, c.Waived), escapeJira(clip(c.Title, 200)), body)
}
