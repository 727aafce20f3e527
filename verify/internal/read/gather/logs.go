package gather

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// numberLogs gives the parts of one log one number, and the name that the user has given any of them.
// It then counts the decisions that may have been lost.
func (e *Inventory) numberLogs() {
	numbers, names, decides := map[string]int{}, map[int]string{}, map[int]bool{}
	for i := range e.Files {
		f, name := &e.Files[i], logName(e.Files[i].Name)
		if _, isKnown := numbers[name]; !isKnown {
			numbers[name] = len(numbers)
		}
		f.Log = numbers[name]
		names[f.Log] = cmp.Or(names[f.Log], f.Source)
		decides[f.Log] = decides[f.Log] || f.Records[model.Decision] > 0
	}
	pages := e.exportedRows()
	for i, item := range e.Items {
		f := &e.Files[i]
		f.Source = cmp.Or(f.Source, names[f.Log])
		f.MayHoldDecisions = decides[f.Log] || item.Total() == 0 && item.Kind == read.Data
		switch {
		case decides[f.Log] && (item.Fault != nil || item.IsPartial || pages[item.HitsTotal] < item.HitsTotal):
			e.LostDecisions = math.MaxInt32
		case decides[f.Log]:
			e.LostDecisions += item.Nameless
		}
	}
}

var (
	// rotation matches a date with its time, any other number, and what packing or rotating appends.
	rotation = regexp.MustCompile(`\d{4}[-_.]?\d\d[-_.]?\d\dt[-_.:\d]+z?|\d+|\.(?:gz|zst|bz2|zip|tar|tgz|old|bak)\b`)
	// punctuation matches what sets a number or a word apart.
	punctuation = regexp.MustCompile(`[-_.: ()]+`)
)

// logName is a file's path without its numbers, its dates and its rotation's suffix.
func logName(file string) string {
	var steps []string
	for step := range strings.SplitSeq(rotation.ReplaceAllString(strings.ToLower(file), " "), "/") {
		steps = append(steps, strings.TrimSpace(punctuation.ReplaceAllString(step, " ")))
	}
	// An archive repeats the name of the file that it holds.
	return strings.Join(slices.Compact(slices.DeleteFunc(steps, func(step string) bool { return step == "" })), "/")
}

// gatherSides finds who gives records their request IDs. A format that anybody may write is no product.
func (e *Inventory) gatherSides() {
	e.Deciders = map[string]bool{}
	for _, item := range e.Items {
		for _, p := range item.Producers {
			isProduct := !p.IsNative && p.Name != source.Unnamed
			e.Deciders[p.Name] = e.Deciders[p.Name] || isProduct && (p.Role == model.Decision || p.SkipsAllows)
		}
	}
	// allowing has the names of the logs, the sources and the products that allow some call.
	allowing := map[string]bool{}
	for i, item := range e.Items {
		for _, namer := range item.Namers {
			if e.addSide(i, namer.Producer, namer.Role).Decides {
				allowing[e.writerOf(i, namer.Producer)] = true
			}
		}
	}
	for i, item := range e.Items {
		allows := func(p *model.Producer) bool { return allowing[e.writerOf(i, p)] }
		if len(allowing) > 0 && item.Named[model.Decision] > 0 && !slices.ContainsFunc(item.Producers, allows) {
			e.Files[i].HasOnlyDenials = true
			e.addSide(i, item.Producers[0], model.Decision)
		}
	}
}

func (e *Inventory) addSide(file int, p *model.Producer, role model.Role) evidence.Side {
	side := e.SideIn(&e.Files[file], p, role)
	if !slices.Contains(e.Sides, side) {
		e.Sides = append(e.Sides, side)
	}
	return side
}

// writerOf names who wrote a producer's decisions in a file: the user's name for it, or its product, or its log.
func (e *Inventory) writerOf(file int, p *model.Producer) string {
	f := &e.Files[file]
	if f.Source == "" && e.Deciders[p.Name] {
		return p.Name
	}
	return cmp.Or(f.Source, "log #"+strconv.Itoa(f.Log))
}
