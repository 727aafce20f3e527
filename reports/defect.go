package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/finding"
)

// maxNamed is how many users, tenants, tools or scenarios a defect names before it only counts them.
const maxNamed = 6

// A dossier is a defect with its cards, which is all that its ticket needs.
type dossier struct {
	Defect  finding.Defect
	Example finding.Card
	// Others has the cards but for the example, those of the defect's own rule first.
	Others []finding.Card
	// siblings has the IDs of the defects that break the same rule for another cause.
	siblings   []string
	provenance finding.Provenance
	// everyCall is the command that lists the defect's calls, or "".
	everyCall string
}

// dossiers returns one for each defect. In a report of the first release, each card stands for a defect.
func dossiers(r *finding.Report) []dossier {
	cards := map[string]finding.Card{}
	var all []dossier
	for _, c := range r.Cards {
		cards[c.ID] = c
		if len(r.Defects) == 0 {
			all = append(all, dossier{Defect: defectOfCard(c), Example: c, provenance: r.Provenance})
		}
	}
	for _, defect := range r.Defects {
		d := dossier{Defect: defect, provenance: r.Provenance}
		for _, other := range r.Defects {
			if other.ID != defect.ID && rootRule(other) == rootRule(defect) {
				d.siblings = append(d.siblings, other.ID)
			}
		}
		for i, id := range defect.Cards {
			if i == 0 {
				d.Example = cards[id]
			} else {
				d.Others = append(d.Others, cards[id])
			}
		}
		all = append(all, d)
	}
	return all
}

func rootRule(d finding.Defect) string {
	if len(d.Rules) == 0 {
		return ""
	}
	return d.Rules[0]
}

func defectOfCard(c finding.Card) finding.Defect {
	return finding.Defect{
		ID: c.ID, Title: c.Title, Severity: c.Severity, Waived: c.Waived, Rules: []string{c.Rule},
		Owner: c.FixOwner, Cards: []string{c.ID}, Findings: c.Findings,
	}
}

// Severity is the defect's, or "waived".
func (d dossier) Severity() string { return severityText(d.Defect.Severity, d.Defect.Waived) }

// Reach counts what the defect touches, as in "9 calls, 3 users, 6 scenarios".
func (d dossier) Reach() string {
	defect := d.Defect
	calls := ""
	if defect.Requests > 0 {
		calls = plural(defect.Requests, "call")
	}
	users := d.count("actors", defect.Actors, "user")
	if defect.Users > 0 {
		users = plural(defect.Users, "user")
	}
	counts := joinPresent(", ", calls, users, d.count("scenarios", defect.Scenarios, "scenario"))
	return cmp.Or(counts, plural(defect.Findings, "finding"))
}

// count counts one of the defect's lists, and is empty if that is.
func (d dossier) count(list string, names []string, noun string) string {
	switch {
	case len(names) == 0:
		return ""
	case slices.Contains(d.Defect.Truncated, list):
		return "over " + plural(len(names), noun)
	}
	return plural(len(names), noun)
}

// name lists the first few of one of the defect's lists.
func (d dossier) name(list string, names []string) string {
	if len(names) <= maxNamed {
		return strings.Join(names, ", ")
	}
	more := fmt.Sprint(len(names) - maxNamed + 1)
	if list == "actors" && d.Defect.Users > 0 {
		more = fmt.Sprint(d.Defect.Users - maxNamed + 1)
	} else if slices.Contains(d.Defect.Truncated, list) {
		more = "over " + more
	}
	return strings.Join(names[:maxNamed-1], ", ") + " and " + more + " more"
}

// Seen says when the defect's first and last calls were made, if they have a time.
func (d dossier) Seen() string {
	first, errFirst := time.Parse(time.RFC3339Nano, d.Defect.FirstSeen)
	last, errLast := time.Parse(time.RFC3339Nano, d.Defect.LastSeen)
	if errFirst != nil || errLast != nil {
		return ""
	}
	from, to := first.UTC().Format(time.DateTime), last.UTC().Format(time.DateTime)
	switch {
	case from == to:
		return from + " UTC"
	case first.UTC().Format(time.DateOnly) == last.UTC().Format(time.DateOnly):
		to = last.UTC().Format(time.TimeOnly)
	}
	return from + " to " + to + " UTC"
}

// Traits has a sentence for each value that sets the defect's calls apart.
func (d dossier) Traits() []string {
	return textsOf(d.Defect.Common, func(t finding.Trait) string {
		ours := fmt.Sprintf("%d%% of them", t.Percent)
		if t.Percent == 100 {
			ours = fmt.Sprint("all ", d.Defect.Requests)
		}
		theirs := fmt.Sprintf("%d%% of the", t.OthersPercent)
		if t.OthersPercent == 0 {
			theirs = fmt.Sprint("none of ", t.OthersCompared)
		}
		return fmt.Sprintf("%s is %s on %s, and on %s other %s", t.Field, t.Value, ours, theirs, t.Others)
	})
}

// system says which version of the system shows the defect. The calls' own word comes before the evidence's.
func (d dossier) system() string {
	p := d.provenance
	version := cmp.Or(p.SystemVersion, d.name("versions", d.Defect.Versions), "version not recorded")
	return suffixed(p.Runner, " ") + version + prefixed(", policy ", d.name("policies", d.Defect.Policies))
}

// AllFields has what the list of defects says of this one, and then its Fields.
func (d dossier) AllFields() []field {
	fields := []field{{"Reach", d.Reach()}, {"Seen", d.Seen()}, {"In common", strings.Join(d.Traits(), "; ")}}
	return append(slices.DeleteFunc(fields, field.isEmpty), d.Fields()...)
}

// Fields are about the defect as a whole. With ExampleFields they hold the ten fields of a card.
func (d dossier) Fields() []field {
	defect := d.Defect
	var events []field
	for _, e := range defect.Events {
		events = append(events, field{"Event", fmt.Sprintf("%s, %s: %s (%s)", e.Source, e.When, e.Text, e.Location)})
	}
	return slices.DeleteFunc(append(events, []field{
		{"Users", d.name("actors", defect.Actors)},
		{"Tenants", d.name("tenants", defect.Tenants)},
		{"Tools", d.name("tools", defect.Tools)},
		{"System", d.system()},
		{"Root cause", d.Example.RootCause},
		{"Also breaks", strings.Join(defect.Rules[min(1, len(defect.Rules)):], ", ")},
		{"See also", d.name("", d.siblings)},
		{"Fix owner", defect.Owner},
		{"Fix", d.Example.Fix},
		{"Retest", d.Example.Retest},
		{"Every call", d.everyCall},
	}...), field.isEmpty)
}

// ExampleFields are those of the worked example that Fields does not have.
func (d dossier) ExampleFields() []field {
	return slices.DeleteFunc(cardFields(d.Example, d.provenance.Commit), func(f field) bool {
		return slices.Contains([]string{"Root cause", "Fix owner", "Fix", "Retest"}, f.Name)
	})
}

// otherCards has a line for each of the first cards after the example, and counts the rest. The passes that the
// defect contradicts share one line, since their cards only repeat its own.
func (d dossier) otherCards(most int) (lines []string) {
	isRepeat := func(c finding.Card) bool { return c.Rule == "pass-contradicted" && c.Rule != d.Example.Rule }
	passes, cards := partition(d.Others, isRepeat)
	for _, c := range cards[:min(len(cards), most)] {
		about := []string{c.Rule}
		if c.Findings > 1 {
			about = append(about, plural(c.Findings, "finding"))
		}
		if len(c.Evidence) > 0 {
			about = append(about, c.Evidence[0].String())
		}
		lines = append(lines, fmt.Sprintf("%s (%s)", clip(c.Title, maxItem), strings.Join(about, ", ")))
	}
	if len(cards) > most {
		lines = append(lines, fmt.Sprintf("and %d more, which the HTML report has", len(cards)-most))
	}
	if len(passes) > 0 {
		scenarios := textsOf(passes, func(c finding.Card) string { return c.Scenario })
		lines = append(lines, "It contradicts the benchmark's PASS of "+d.name("", scenarios)+" (pass-contradicted)")
	}
	return lines
}
