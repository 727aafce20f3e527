package reports

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

var (
	//go:embed html/report.html
	htmlSource string
	//go:embed html/defects.html
	htmlDefects string
	//go:embed html/report.css
	htmlStyle string
	//go:embed html/report.js
	htmlScript string
)

// maxHTMLFindings is the number of findings that the page lists for each rule.
const maxHTMLFindings = 200

// An htmlPage is what the template is given.
type htmlPage struct {
	Report      *finding.Report
	Defects     []dossier
	Traffic     *strip // This is nil if the page has no pictures.
	Axis        axis
	Scorecards  []scorecard
	BrokenRules []brokenRule
	Unevaluated []field
	Provenance  []field
	CardRules   []string // The filter offers these rules.
	assets
}

func htmlReport(r *finding.Report, _ Options) (string, error) {
	page := htmlPage{
		Report:      r,
		Defects:     dossiers(r),
		Scorecards:  scorecards(r),
		BrokenRules: brokenRules(r),
		Unevaluated: unevaluated(r),
		Provenance:  provenanceFields(r),
		assets:      newAssets(htmlStyle, htmlScript),
	}
	activity := drawnActivity(r)
	if activity != nil {
		page.Traffic, page.Axis = newStrip(activity.Calls, activity), newAxis(activity)
	}
	for _, c := range r.Cards {
		if !slices.Contains(page.CardRules, c.Rule) {
			page.CardRules = append(page.CardRules, c.Rule)
		}
	}
	return renderPage(htmlSource+htmlDefects, htmlFuncs(r), page)
}

func renderPage(source string, funcs template.FuncMap, page any) (string, error) {
	t, err := template.New("").Funcs(funcs).Parse(source)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	// The mark is written here, since a template drops comments.
	out.WriteString("<!doctype html>\n" + reportMark)
	err = t.Execute(&out, page)
	return out.String(), err
}

// assets are what a page has beside its markup.
type assets struct {
	Style  template.CSS
	Script template.JS
	Policy string // This is the Content-Security-Policy.
}

// newAssets lets a page apply its own style and run its own script, if it has one, and fetch nothing.
func newAssets(style, script string) assets {
	digest := func(s string) string {
		sum := sha256.Sum256([]byte(s))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	policy := "default-src 'none'; style-src " + digest(style)
	if script != "" {
		policy += "; script-src " + digest(script)
	}
	return assets{Style: template.CSS(style), Script: template.JS(script), Policy: policy}
}

// htmlFuncs are the functions that the template calls.
func htmlFuncs(r *finding.Report) template.FuncMap {
	listed := func(b brokenRule) []finding.Finding { return b.Findings[:min(len(b.Findings), maxHTMLFindings)] }
	return template.FuncMap{
		"plain":          plain,
		"plural":         plural,
		"strip":          func(counts []int) *strip { return newStrip(counts, drawnActivity(r)) },
		"totals":         totalsSentence,
		"severity":       severityText,
		"waiver":         waiverText,
		"finding":        findingText,
		"step":           stepText,
		"differs":        differsText,
		"quote":          quoteText,
		"listed":         listed,
		"unlisted":       func(b brokenRule) int { return b.Count - len(listed(b)) },
		"omittedCards":   func() string { return omittedCards },
		"fields":         func(c finding.Card) []field { return cardFields(c, r.Provenance.Commit) },
		"ticket":         func(c finding.Card) string { return cardTicket(c, r.Provenance.Commit) },
		"cell":           func(s finding.Scenario) cell { return newCell(s, r.Cards) },
		"scriptRows":     scriptRows,
		"sequence":       sequence,
		"suiteRows":      suiteRows,
		"suiteRemarks":   suiteRemarks,
		"stepRows":       stepRows,
		"stepsRemark":    func() string { return stepsRemark },
		"controlRows":    controlRows,
		"controlsRemark": func() string { return controlsRemark },
		"categoryRow":    func(s scorecard, category int) []string { return s.Rows[category+1] },
		"totalRow":       func(s scorecard) []string { return s.Rows[len(s.Rows)-1] },
	}
}

// A cell is one scenario in the grid.
type cell struct {
	ID     string
	Number string // This is the scenario's number within its category.
	Label  string
	Mark   string
	Card   string // This is the ID of the scenario's first card, if it has one.
}

func newCell(s finding.Scenario, cards []finding.Card) cell {
	_, name, _ := strings.Cut(s.ID, ".")
	number, _, _ := strings.Cut(name, "_")
	c := cell{ID: plain(s.ID), Number: plain(number), Label: string(s.Status)}
	switch {
	case s.Contradicted:
		c.Label = "contradicted"
	case s.Unwitnessed:
		c.Label = "unproven"
	case s.Proven:
		c.Label = "proven"
	}
	c.Mark = markOf(c.Label)
	if c.Label == string(finding.Passed) {
		c.Mark = markOf("proven") // The grid has no sign of its own for a pass that was not replayed.
	}
	i := slices.IndexFunc(cards, func(card finding.Card) bool { return card.Scenario == s.ID })
	if i >= 0 {
		c.Card = cards[i].ID
	}
	return c
}
