package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/govverify/govverify/verify/finding"
)

// The sizes of a history's pictures, in pixels. Across, every place is a percentage, so that they
// fit any page and their text keeps its size.
const (
	widestRun   = 96
	chartTop    = 18
	chartHeight = 140
	laneHeight  = 16
)

// The numbers of runs up to which a narrow page has room for a text on each.
const (
	mostNamed  = 4
	mostMarked = 20
	// mostScored is for a wide page.
	mostScored = 60
)

// A plot is the pictures of a history. They share their columns, one for each run.
type plot struct {
	runs []finding.Run
	// Width is the most that a picture may take. BoxWidth is that of a run's box in it.
	Width    int
	BoxWidth string
	// Ticks number the runs, and Names give their versions if there are few.
	Ticks, Names []label
	// Commits are the places at which the benchmark changed.
	Commits []string

	// Total is the top of the chart. It is 0 if no run has a result.
	Total  int
	Bars   []box
	Scores []label
	// HasUnreplayed says that some run has a claim and no proven score.
	HasUnreplayed bool
	Verdicts      lane
	Defects       []lane
	DefectLegend  []lane
	// Categories have the lanes of the scenarios.
	Categories []laneGroup
	Legend     []lane
}

// A box is a rectangle in a run's column.
type box struct {
	X            string
	Y, Height    float64
	Class, Title string
}

type label struct {
	X           string
	Y           float64
	Class, Text string
}

// boxShare is the part of a column that its box fills.
const boxShare = 0.88

// at returns the place that lies so far across a run's column.
func (p *plot) at(run int, share float64) string {
	return strconv.FormatFloat((float64(run)+share)*100/float64(len(p.runs)), 'f', 3, 64) + "%"
}

func (p *plot) box(run int, class, what string) box {
	title := fmt.Sprintf("Run %d, %s: %s", run+1, cmp.Or(p.runs[run].SystemVersion, p.runs[run].Source), what)
	return box{X: p.at(run, (1-boxShare)/2), Class: class, Title: plain(title)}
}

func newPlot(h *finding.History) *plot {
	p := &plot{runs: h.Runs, Width: widestRun * len(h.Runs)}
	p.BoxWidth = p.at(0, boxShare)
	var verdicts []string
	for i, run := range h.Runs {
		verdicts = append(verdicts, string(run.Verdict))
		p.Total = max(p.Total, run.Counts.Total())
		if run.CommitChanged {
			p.Commits = append(p.Commits, p.at(i, 0))
		}
	}
	p.addTicks()
	p.addChart()
	p.Verdicts = p.lane("Verdict", verdicts, verbatim)
	if len(verdicts) <= mostNamed {
		p.Verdicts.mark(verdicts, verbatim)
	}
	for _, d := range h.Defects {
		l := p.defectLane(d.ID, d.States)
		l.Detail = d.Title
		p.Defects = append(p.Defects, l)
	}
	for _, state := range []string{"critical", "error", "gap", "waived"} {
		p.DefectLegend = append(p.DefectLegend, p.defectLane(state, []string{state}))
	}
	p.addScenarios(h.Scenarios)
	return p
}

func (p *plot) addTicks() {
	step := 1
	for _, factor := range slices.Repeat([]int{5, 2}, 4) {
		if len(p.runs)/step > mostMarked {
			step *= factor
		}
	}
	for i, run := range p.runs {
		// The last number would be cut by the edge of a narrow page.
		if step == 1 || (i+1)%step == 0 && len(p.runs)-i > step/4+1 {
			p.Ticks = append(p.Ticks, label{X: p.at(i, 0.5), Text: strconv.Itoa(i + 1)})
		}
		if len(p.runs) <= mostNamed {
			p.Names = append(p.Names, label{X: p.at(i, 0.5), Text: clip(plain(run.SystemVersion), 12)})
		}
	}
}

// addChart gives each run a bar for its proven score, and above that one for the rest of its claim.
func (p *plot) addChart() {
	for i, run := range p.runs {
		if run.Claimed == nil || p.Total == 0 {
			continue
		}
		if run.Proven == nil {
			p.HasUnreplayed = true
			what := fmt.Sprintf("%d claimed, and no proven score", *run.Claimed)
			p.addBar(p.box(i, "unreplayed", what), 0, *run.Claimed)
			continue
		}
		what := fmt.Sprintf("%d of %d proven, %d claimed", *run.Proven, run.Counts.Total(), *run.Claimed)
		p.addBar(p.box(i, "score", what), 0, *run.Proven)
		p.addBar(p.box(i, "claim", what), *run.Proven, *run.Claimed)
		p.addScore(i, *run.Proven)
	}
}

// level returns how far down the chart a score lies, in whole pixels.
func (p *plot) level(score int) float64 {
	return float64(chartTop + chartHeight - min(max(score, 0), p.Total)*chartHeight/p.Total)
}

func (p *plot) addBar(b box, from, to int) {
	if to > from {
		b.Y = p.level(to)
		b.Height = p.level(from) - b.Y
		p.Bars = append(p.Bars, b)
	}
}

// addScore writes a number in the top of its bar or, if that is too low, above it. Among many, only a change has one.
func (p *plot) addScore(run, proven int) {
	score := label{X: p.at(run, 0.5), Y: p.level(proven) + 13, Class: "within", Text: strconv.Itoa(proven)}
	if score.Y > p.level(0) {
		score = label{X: score.X, Y: p.level(proven) - 4, Class: "above", Text: score.Text}
	}
	if len(p.runs) > mostMarked {
		score.Class += " wide"
	}
	isRepeat := len(p.Scores) > 0 && p.Scores[len(p.Scores)-1].Text == score.Text
	if len(p.runs) <= mostMarked || len(p.runs) <= mostScored && !isRepeat {
		p.Scores = append(p.Scores, score)
	}
}
