package reports

import (
	"fmt"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// A markup is the syntax of one ticket system. Every function escapes what it is given.
type markup struct {
	// limit is the number of characters that a comment may have. Bytes are counted
	// against it, and they are never fewer.
	limit     int
	title     func(text string) string
	heading   func(text string) string
	paragraph func(text string) string
	bullet    func(text string) string
	table     func(rows [][]string, firstNumber int) string
	// subheading takes a label of our own, and a title.
	subheading func(label, title string) string
	fields     func([]field) string
	// end is the last line, by which an audit tells a report from what was added to it.
	end string
}

// reserve is the room kept for the sentence that says what was left out.
const reserve = 400

// Text from the evidence is clipped to these numbers of runes in a ticket.
const (
	maxTitle   = 200
	maxItem    = 400
	maxSummary = 600
	maxField   = 800
)

// A comment takes blocks of text for as long as they fit its limit.
type comment struct {
	text  strings.Builder
	limit int
}

// room is the number of bytes that may still be added.
func (c *comment) room() int { return c.limit - reserve - c.text.Len() }

// add appends a block if that leaves spare bytes free, and reports whether it did.
func (c *comment) add(block string, spare int) bool {
	fits := len(block)+spare <= c.room()
	if fits {
		c.text.WriteString(block)
	}
	return fits
}

// report lists every defect before anything else takes room, and gives their detail what the other sections leave.
func (m markup) report(r *finding.Report, _ Options) (string, error) {
	c := &comment{limit: m.limit}
	opening := m.title("govverify: " + string(r.Verdict))
	opening += m.paragraph(clip(r.Summary, maxSummary))
	opening += m.paragraph(totalsSentence(r.Totals))
	c.add(opening, 0)

	var leftOut []string
	defects := dossiers(r)
	index, listed := m.index(defects, c.room())
	c.add(index, 0)
	if listed < len(defects) {
		leftOut = append(leftOut, someOf(len(defects)-listed, defects))
	}
	// The scorecards may fill a quarter of the room that is left.
	all, spare := scorecards(r), c.room()*3/4
	for i, s := range all {
		if !c.add(m.scorecard(s), spare) {
			leftOut = append(leftOut, plural(len(all)-i, "scorecard"))
			break
		}
	}
	if !c.add(m.suites(r.Suites), spare) && len(r.Suites) > 0 {
		leftOut = append(leftOut, "the suites")
	}
	checks := m.checks("Release gate", r.Gate)
	if r.Command == "bundle" {
		checks += m.checks("Checklist", r.Checklist)
	}
	if !c.add(checks, 0) {
		leftOut = append(leftOut, "the release gate")
	}
	closing := m.closing(r, c.room())
	if len(closing) > c.room() {
		closing = ""
		leftOut = append(leftOut, "the findings, notes and provenance")
	}
	details, told := m.details(defects, c.room()-len(closing))
	c.add(details, 0)
	if told < len(defects) {
		leftOut = append(leftOut, "the detail of "+someOf(len(defects)-told, defects))
	}
	text := c.text.String()
	if len(leftOut) > 0 {
		text += m.paragraph("Left out, to fit a comment: " + strings.Join(leftOut, "; ") +
			". The HTML and JSON reports have them, and --tickets writes each defect to a file.")
	}
	return strings.TrimRight(text+closing, "\n") + "\n\n" + m.end, nil
}

func (m markup) scorecard(s scorecard) string {
	return m.heading("Scorecard of "+clip(s.Title, maxTitle)) + m.table(s.Rows, 1) + m.paragraph(s.Remark)
}

func (m markup) checks(title string, checks []finding.Check) string {
	rows := [][]string{{"Status", "Check", "Because of"}}
	for _, c := range checks {
		status := string(c.Status)
		if c.Status != finding.Held {
			status = strings.ToUpper(status)
		}
		rows = append(rows, []string{status, c.Title, c.Reason})
	}
	return m.heading(title) + m.table(rows, 3)
}

// closing renders the lists that follow the defects, each in a share of the room that is left.
func (m markup) closing(r *finding.Report, left int) string {
	notes := r.Notes
	if r.CardsOmitted {
		notes = append([]string{omittedCards}, notes...)
	}
	ruleText := func(b brokenRule) string {
		return fmt.Sprintf("%s (%s, %d), as in: %s", b.ID, b.severityText(), b.Count, b.Findings[0].Message)
	}
	room := left / 14
	controls := m.controls(r.Controls)
	if len(controls) > 2*room {
		controls = m.paragraph("The evidence for controls does not fit a comment; the HTML and JSON reports have it.")
	}
	return m.list("Findings", textsOf(brokenRules(r), ruleText), 3*room) + controls +
		m.list("Waivers", textsOf(r.Waivers, waiverText), room) +
		m.list("Not evaluated", textsOf(unevaluated(r), field.String), room) +
		m.list("Notes", notes, room) +
		m.list("Provenance", textsOf(provenanceFields(r), field.String), room)
}

// list renders a heading and as many items as fit in room bytes, or nothing if there are none.
func (m markup) list(title string, items []string, room int) string {
	if len(items) == 0 {
		return ""
	}
	text := m.heading(title)
	for i, item := range items {
		line := m.bullet(clip(item, maxItem))
		if len(text)+len(line) > room {
			return text + m.bullet(fmt.Sprintf("and %d more, which the JSON report has", len(items)-i)) + "\n"
		}
		text += line
	}
	return text + "\n"
}
