package reports

import (
	"fmt"
	"slices"
	"strings"
)

// commentCards is how many of a defect's further cards a comment lists.
const commentCards = 5

// index lists as many defects as fit in room bytes, and returns their number. It
// gives up a column before it gives up a defect.
func (m markup) index(all []dossier, room int) (text string, listed int) {
	if len(all) == 0 {
		return "", 0
	}
	rows := [][]string{{"Severity", "ID", "Defect", "Reach"}}
	for _, d := range all {
		reach := joinPresent("; ", append([]string{d.Reach(), d.Seen()}, d.Traits()...)...)
		rows = append(rows, []string{d.Severity(), d.Defect.ID, clip(d.Defect.Title, maxTitle), clip(reach, maxItem)})
	}
	render := func(defects, columns int) string {
		var narrower [][]string
		for _, row := range rows[:1+defects] {
			narrower = append(narrower, row[:columns])
		}
		return m.heading(plural(len(all), "defect")) + m.table(narrower, columns)
	}
	const leastColumns = 2
	for columns := len(rows[0]); columns >= leastColumns; columns-- {
		text = render(len(all), columns)
		if len(text) <= room {
			return text, len(all)
		}
	}
	for listed = len(all); len(text) > room && listed > 0; {
		listed = listed * 9 / 10
		text = render(listed, leastColumns)
	}
	return text, listed
}

// detail tells of one defect, with its worked example.
func (m markup) detail(d dossier) string {
	example := d.Example
	text := m.subheading(d.Severity(), d.Defect.Title)
	text += m.fields(slices.Concat(
		[]field{{Name: "Defect", Value: d.Defect.ID}}, d.Fields(),
		[]field{{Name: "Example", Value: example.Title}}, d.ExampleFields(),
	))
	if len(example.Script) > 0 {
		text += m.table(scriptRows(example.Script), 4)
	}
	if len(example.Timeline) > 0 {
		text += m.table(timelineRows(example.Timeline), 4)
	}
	if len(d.Others) > 0 {
		text += m.paragraph("Where else it shows:") + m.bullets(d.otherCards(commentCards))
	}
	return text
}

func (m markup) bullets(lines []string) string {
	return strings.Join(textsOf(lines, m.bullet), "") + "\n"
}

// details tells of the worst defects, as far as they fit in room bytes, and returns their number.
func (m markup) details(all []dossier, room int) (text string, told int) {
	for _, d := range all {
		block := m.detail(d)
		if told == 0 {
			block = m.heading("Defects in detail") + block
		}
		if len(text)+len(block) > room {
			break
		}
		text += block
		told++
	}
	return text, told
}

// someOf words a part of the defects.
func someOf(part int, all []dossier) string {
	return fmt.Sprintf("%d of the %s", part, plural(len(all), "defect"))
}
