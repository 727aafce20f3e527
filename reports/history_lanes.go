package reports

import (
	"cmp"
	"strings"

	"github.com/govverify/govverify/verify/finding"
)

// A lane is one scenario or defect across the runs.
type lane struct {
	// Plot is the one whose columns the lane has.
	Plot         *plot
	Name, Detail string
	IsUnsteady   bool
	Boxes        []box
	Marks        []label
}

type laneGroup struct {
	Name  string
	Lanes []lane
}

// filled gives the part of a lane's height that a state fills, so that colour is not the only cue.
var filled = map[string]float64{
	"fail": 0.75, "INCOMPLETE": 0.5, "unproven": 0.5, "declined": 0.5, "error": 0.5, "missing": 0.5, "gap": 0.5,
	"waived": 0.25, "pass": 0.25,
}

func (p *plot) lane(name string, states []string, inWords func(string) string) lane {
	l := lane{Plot: p, Name: name}
	for i, state := range states {
		if state == "" {
			continue
		}
		b := p.box(i, state, inWords(state))
		b.fill(cmp.Or(filled[state], 1))
		l.Boxes = append(l.Boxes, b)
	}
	return l
}

// fill makes a box take a part of its lane's height, from the bottom up.
func (b *box) fill(share float64) {
	b.Height = laneHeight * share
	b.Y = laneHeight - b.Height
}

// mark fills every box, and writes a text in each run's column.
func (l *lane) mark(states []string, text func(string) string) {
	for i := range l.Boxes {
		l.Boxes[i].fill(1)
	}
	for i, state := range states {
		l.Marks = append(l.Marks, label{X: l.Plot.at(i, 0.5), Class: state, Text: text(state)})
	}
}

func verbatim(state string) string { return state }

// defectLane draws the severity error as a failure, unlike a scenario's error, which leaves it in doubt.
func (p *plot) defectLane(name string, states []string) lane {
	l := p.lane(name, states, verbatim)
	for i, b := range l.Boxes {
		if b.Class == string(finding.Error) {
			l.Boxes[i].Class = "fail"
			l.Boxes[i].fill(filled["fail"])
		}
	}
	return l
}

// scenarioLane has a mark in each box, where there is room.
func (p *plot) scenarioLane(name string, states []string) lane {
	l := p.lane(name, states, stateName)
	if len(p.runs) <= mostMarked {
		l.mark(states, markOf)
	}
	return l
}

func (p *plot) addScenarios(scenarios []finding.ScenarioTrack) {
	for _, s := range scenarios {
		category, name, _ := strings.Cut(s.ID, ".")
		if len(p.Categories) == 0 || p.Categories[len(p.Categories)-1].Name != category {
			p.Categories = append(p.Categories, laneGroup{Name: category})
		}
		l := p.scenarioLane(cmp.Or(name, s.ID), s.States)
		l.IsUnsteady = s.Unsteady
		group := &p.Categories[len(p.Categories)-1]
		group.Lanes = append(group.Lanes, l)
	}
	for _, state := range statesIn(scenarios) {
		p.Legend = append(p.Legend, p.scenarioLane(stateName(state.Name), []string{state.Name}))
	}
}
