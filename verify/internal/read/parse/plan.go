package parse

import (
	"hash/maphash"
	"math/rand/v2"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// This is the fast path, for native lines, products and the user's descriptions alike.
//
// The plain path reads a line with a trace, which shows the values on which the reading depended.
// A later line that has the same template and the same such values must be read in the same way.
// So it needs only a recipe, which says where the remaining fields lie. The fast path decides
// nothing of its own: a line that gives it any doubt goes to the plain path.

const (
	// maxPlans suits a file that mixes the three roles, each with some optional keys.
	maxPlans = 16
	// maxSample is the longest line from which a template is made.
	maxSample = 16 << 10
)

// seed keys the hashes, so that no log can be written to make two collide.
var seed = maphash.MakeSeed()

// A plan is a template, with the holes on which the reading of a line depends. It is never changed.
type plan struct {
	*jsonscan.Template
	// id tells the plan's recipes from those of any other.
	id uint64
	// file is the one whose descriptions the plan rests on, or nil if it serves every file that has none.
	file *File
	// isDeciding has an element for each hole, runs has the neighbours among those that are, and free has the others.
	isDeciding []bool
	runs       []run
	free       []int
	// hasAnchor says that a gap has a word, such as password, which may make a secret of a hole.
	hasAnchor bool
}

// A run is some neighbouring holes.
type run struct{ first, last int }

func newPlan(template *jsonscan.Template, file *File, isDeciding []bool) *plan {
	p := &plan{Template: template, id: rand.Uint64(), file: file, isDeciding: isDeciding} //nolint:gosec // It is no secret.
	p.hasAnchor = slices.ContainsFunc(template.Gaps, secret.HasAnchor)
	for n := range template.Holes {
		switch {
		case !isDeciding[n]:
			p.free = append(p.free, n)
		case n > 0 && isDeciding[n-1]:
			p.runs[len(p.runs)-1].last = n
		default:
			p.runs = append(p.runs, run{n, n})
		}
	}
	return p
}

func mix(hash, next uint64) uint64 { return (hash ^ hash>>32 + next) * 0x9e3779b97f4a7c15 }

// key stands for all that decides how a line is read. Of a free hole, that is its type and whether it is empty.
func (p *plan) key(text []byte, holes []jsonscan.Span, standing standing) uint64 {
	key := p.id + uint64(standing)
	for _, n := range p.free {
		kind := uint64(text[holes[n].Start])
		if kind-'0' <= 9 {
			kind = '0'
		} else if holes[n].End-holes[n].Start == 2 {
			kind += 256
		}
		key = mix(key, kind)
	}
	for _, r := range p.runs {
		key = mix(key, maphash.Bytes(seed, text[holes[r.first].Start:holes[r.last].End]))
	}
	return key ^ key>>32
}

// A planner holds one parser's plans, and the recipes and labels that they have led to.
type planner struct {
	// plans has, for each depth of wrapping, the plan that matched last and then the others.
	plans   [maxWrapping][]*plan
	recipes record.Cache[*recipe]
	parties record.Cache[*model.Party]
	events  record.Cache[*model.Event]
	// holes has those of the line that matched last.
	holes []jsonscan.Span
	// credit is how many lines may still be traced. Lines that are read by plan, and time, earn more.
	credit int
}

// mayUsePlans is false where the reading depends on more than the line and its file.
func (p *Parser) mayUsePlans() bool { return p.Mapped == nil && !p.hasSecret && !p.labelsMayGiveFields }

// planned returns the file that a plan for the current one rests on.
func (p *Parser) planned() *File {
	f := p.file
	if len(f.Descriptions)+len(f.Leftovers)+len(f.Declared.IDs)+len(f.Declared.Rules) == 0 {
		return nil
	}
	return f
}

// match returns the plan of the object that a text begins with, and the object's end. It may return nil.
func (p *Parser) match(text []byte) (_ *plan, end int) {
	plans, file := p.planner.plans[p.depth], p.planned()
	for i, candidate := range plans {
		if candidate.file != file {
			continue
		}
		p.planner.holes = slices.Grow(p.planner.holes[:0], len(candidate.Holes))[:len(candidate.Holes)]
		end = candidate.Match(text, p.planner.holes)
		if end >= 0 {
			plans[0], plans[i] = candidate, plans[0]
			return candidate, end
		}
	}
	return nil, 0
}

// readByPlan emits the record of the object that a text begins with, and returns the object's end, or else 0.
// If the text has not been searched for secrets, it must be that object and no more.
func (p *Parser) readByPlan(text []byte, isSearched bool) (end int) {
	if !p.mayUsePlans() {
		return 0
	}
	plan, end := p.match(text)
	if plan == nil || !isSearched && end != len(text) {
		return 0
	}
	line := plannedLine{text: text[:end], holes: p.planner.holes, plan: plan, isSearched: isSearched}
	key := plan.key(text, line.holes, p.standing)
	line.recipe = p.planner.recipes.Get(key).Label
	if line.recipe == nil || !p.follow(&line, key) {
		return 0
	}
	return end
}
