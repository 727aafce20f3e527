package reports

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

var (
	//go:embed html/report.html
	htmlSource string
	//go:embed html/report.css
	htmlStyle string
	//go:embed html/report.js
	htmlScript string
)

const maxHTMLFindings = 200 // listed for each rule

type htmlPage struct {
	*finding.Report
	Scorecards []scorecard
	Broken     []brokenRule
	Unchecked  []field
	Facts      []field
	CardRules  []string
	Style      template.CSS
	Script     template.JS
	Policy     string
}

// A cell is one scenario in the grid.
type cell struct{ ID, Number, Mark, Label, Card string }

func htmlReport(r *finding.Report, _ Options) (string, error) {
	digest := func(s string) string {
		sum := sha256.Sum256([]byte(s))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	page := htmlPage{
		Report: r, Scorecards: scorecards(r), Broken: brokenRules(r), Unchecked: unevaluated(r), Facts: provenance(r),
		Style: template.CSS(htmlStyle), Script: template.JS(htmlScript),
		// The page may run its own script and style, and fetch nothing.
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s", digest(htmlStyle), digest(htmlScript)),
	}
	for _, c := range r.Cards {
		if !slices.Contains(page.CardRules, c.Rule) {
			page.CardRules = append(page.CardRules, c.Rule)
		}
	}
	t, err := template.New("").Funcs(template.FuncMap{
		"plain": plain, "totals": totals, "severity": severityOf, "waiver": waiverText, "line": findingText,
		"step": stepText, "differs": differs, "quote": quote, "omitted": func() string { return omittedCards },
		"fields": func(c finding.Card) []field { return cardFields(c, r.Provenance.Commit) },
		"ticket": func(c finding.Card) string { return ticket(c, r.Provenance.Commit) },
		"cell":   func(s finding.Scenario) cell { return newCell(s, r.Cards) },
		"first":  func(list []finding.Finding) []finding.Finding { return list[:min(len(list), maxHTMLFindings)] },
		"beyond": func(b brokenRule) int { return b.Count - min(len(b.Findings), maxHTMLFindings) },
		"row":    func(s scorecard, category int) []string { return s.Rows[category+1] },
		"total":  func(s scorecard) []string { return s.Rows[len(s.Rows)-1] },
	}).Parse(htmlSource)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	out.WriteString("<!doctype html>\n" + markdownMark) // a template drops comments
	err = t.Execute(&out, page)
	return out.String(), err
}

func newCell(s finding.Scenario, cards []finding.Card) cell {
	_, name, _ := strings.Cut(s.ID, ".")
	number, _, _ := strings.Cut(name, "_")
	c := cell{ID: plain(s.ID), Number: plain(number), Label: string(s.Status)}
	if s.Contradicted {
		c.Label = "contradicted"
	} else if s.Unwitnessed {
		c.Label = "unwitnessed"
	}
	c.Mark = map[string]string{"pass": "✓", "fail": "✗", "contradicted": "!", "unwitnessed": "?", "declined": "–", "error": "E", "missing": "∅"}[c.Label]
	if i := slices.IndexFunc(cards, func(card finding.Card) bool { return card.Scenario == s.ID }); i >= 0 {
		c.Card = cards[i].ID
	}
	return c
}
