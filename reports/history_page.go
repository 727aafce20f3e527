package reports

import (
	_ "embed"
	"html/template"

	"github.com/govverify/govverify/verify/finding"
)

var (
	//go:embed html/history.html
	historySource string
	//go:embed html/history.css
	historyStyle string
)

// A historyPage is what the template of a history is given.
type historyPage struct {
	History *finding.History
	Last    finding.Run
	Plot    *plot
	// Rows has a header, and then the cells of each run.
	Rows   [][]string
	Events [][]string
	assets
}

func htmlHistory(h *finding.History) (string, error) {
	page := historyPage{
		History: h,
		Last:    h.Runs[len(h.Runs)-1],
		Plot:    newPlot(h),
		Rows:    runRows(h),
		Events:  runEvents(h),
		assets:  newAssets(htmlStyle+historyStyle, ""),
	}
	return renderPage(historySource, template.FuncMap{"plain": plain, "next": func(i int) int { return i + 1 }}, page)
}
