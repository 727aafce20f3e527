package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/govverify/govverify/internal/atomicfile"
	"github.com/govverify/govverify/verify/finding"
)

// ticketCards is how many of a defect's further cards its ticket lists.
const ticketCards = 50

// WriteTickets saves each defect in a folder, as a Markdown file named by the defect's ID.
func WriteTickets(dir string, report *finding.Report) error {
	return writeEach(dir, dossiers(report), func(d dossier) (string, string) {
		return d.Defect.ID, d.withCommands(report).Ticket()
	})
}

// WriteCards saves each card in a folder, as a Markdown file named by the card's ID.
func WriteCards(dir string, report *finding.Report) error {
	return writeEach(dir, report.Cards, func(c finding.Card) (string, string) {
		return c.ID, cardTicket(c, report.Provenance.Commit)
	})
}

func writeEach[T any](dir string, items []T, render func(T) (id, text string)) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var files []atomicfile.File
	for _, item := range items {
		id, text := render(item)
		name := filepath.Join(dir, filepath.Base(id)+".md")
		if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a plain file, and nothing was written in %s", name, dir)
		}
		files = append(files, atomicfile.File{Name: name, Text: []byte(reportMark + text), Mode: 0o644})
	}
	return atomicfile.Write(files...)
}

// Ticket is the defect in Markdown that stands alone.
func (d dossier) Ticket() string {
	example := d.Example
	text := markdownHeading("#", d.Severity(), d.Defect.Title) + markdownFields(d.AllFields())
	text += markdownHeading("##", "Example", example.Title) + markdownFields(d.ExampleFields())
	text += markdownCalls("###", example)
	if len(d.Others) > 0 {
		text += "## Where else it shows\n\n" + markdown.bullets(d.otherCards(ticketCards))
	}
	return text + closingLine("Defect", d.Defect.ID, d.Defect.Findings, example.Rule)
}

// cardTicket is a card in Markdown that stands alone, with its timeline and the lines that it cites.
func cardTicket(c finding.Card, commit string) string {
	return markdownHeading("#", severityText(c.Severity, c.Waived), c.Title) +
		markdownFields(cardFields(c, commit)) +
		markdownCalls("##", c) +
		closingLine("Card", c.ID, c.Findings, c.Rule)
}

func closingLine(kind, id string, findings int, rule string) string {
	return fmt.Sprintf("%s %s, from %s. %s says more.\n",
		kind, escapeMarkdown(id), plural(findings, "finding"), codeSpan("govverify explain "+plain(rule)))
}

// markdownCalls renders a card's script, its timeline and the records that it cites, under headings of some level.
func markdownCalls(level string, c finding.Card) (text string) {
	if len(c.Script) > 0 {
		text += markdownTable(scriptRows(c.Script), 4)
	}
	if len(c.Timeline) > 0 {
		text += level + " Timeline\n\n" + markdownTable(timelineRows(c.Timeline), 4)
	}
	return text + markdownQuotes(level, c.Timeline)
}

// timelineRows lays out a timeline as a header and rows.
func timelineRows(steps []finding.Step) [][]string {
	rows := [][]string{{"After", "Record", "What it says", "Where"}}
	for _, s := range steps {
		says := clip(stepText(s), maxItem) + prefixed("; ", differsText(s))
		rows = append(rows, []string{strings.TrimPrefix(s.After, "+"), s.Role, says, s.Location.String()})
	}
	return rows
}

func markdownQuotes(level string, steps []finding.Step) string {
	quotes := ""
	for _, s := range steps {
		if s.Quote != "" {
			quotes += plain(s.Location.String()) + "\n" + quoteText(s) + "\n"
		}
	}
	if quotes == "" {
		return ""
	}
	fence := fenceFor(quotes, "```")
	return level + " Cited records\n\n" + fence + "\n" + quotes + fence + "\n\n"
}
