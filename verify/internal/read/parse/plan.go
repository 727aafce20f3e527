package parse

import (
	"hash/maphash"
	"math/rand/v2"
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/frame"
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
	// longest is the run with the most holes, and tail is the length of the sample's text after it. It is 0 if there is no run.
	longest run
	tail    int
	// hasAnchor says that a gap has a word, such as password, which may make a secret of a hole.
	hasAnchor bool
}

// A run is some neighbouring holes.
type run struct{ first, last int }

func newPlan(template *jsonscan.Template, file *File, isDeciding []bool) *plan {
	p := &plan{Template: template, id: rand.Uint64(), file: file, isDeciding: isDeciding} //nolint:gosec // It is no secret.
	p.hasAnchor = slices.ContainsFunc(template.Gaps, secret.HasAnchor)
	for n := range template.Holes {
		if isDeciding[n] {
			p.runs = extend(p.runs, n)
		} else {
			p.free = append(p.free, n)
		}
	}
	if len(p.runs) > 0 {
		p.longest = slices.MaxFunc(p.runs, func(a, b run) int { return (a.last - a.first) - (b.last - b.first) })
		p.tail = len(template.Sample) - int(template.Holes[p.longest.last].End)
	}
	return p
}

func extend(runs []run, hole int) []run {
	if last := len(runs) - 1; last >= 0 && runs[last].last == hole-1 {
		runs[last].last = hole
		return runs
	}
	return append(runs, run{hole, hole})
}

func hashRuns(hash uint64, text []byte, holes []jsonscan.Span, runs []run) uint64 {
	for _, r := range runs {
		hash = mix(hash, maphash.Bytes(seed, text[holes[r.first].Start:holes[r.last].End]))
	}
	return hash ^ hash>>32
}

func mix(hash, next uint64) uint64 { return (hash ^ hash>>32 + next) * 0x9e3779b97f4a7c15 }

// key stands for all that decides how a line is read. Of a free hole, that is its type and whether it is empty.
func (p *plan) key(text []byte, holes []jsonscan.Span, nesting nesting) uint64 {
	key := p.id + uint64(nesting)
	for _, n := range p.free {
		// A string that is not empty is the usual kind, and leaves the key alone.
		switch first, isEmpty := text[holes[n].Start], holes[n].End-holes[n].Start == 2; {
		case first == '"' && !isEmpty:
		case first-'0' <= 9:
			key = mix(key, uint64(n)<<16|'0')
		case isEmpty:
			key = mix(key, uint64(n)<<16|1<<8|uint64(first))
		default:
			key = mix(key, uint64(n)<<16|uint64(first))
		}
	}
	return hashRuns(key, text, holes, p.runs)
}

// A planner holds one parser's plans, and the recipes and labels that they have led to.
type planner struct {
	// plans has, for each depth of wrapping, the plan that matched last and then the others.
	plans   [maxWrapping][]*plan
	recipes record.Cache[*recipe]
	parties record.Cache[*model.Party]
	events  record.Cache[*model.Event]
	// batch has whole entries, and inner an object that lay in other text.
	batch [32]plannedLine
	inner plannedLine
	// prefetched only keeps the compiler from dropping a read.
	prefetched int
	// credit falls with each line that is traced, and rises with each that takes the plain path.
	credit int
	// learnt counts the lessons that gave a record.
	learnt int
	// toolsVary says that there were too many recipes, so that they now leave the tool open.
	toolsVary bool
}

// mayUsePlans is false where the reading depends on more than the line and its file.
func (p *Parser) mayUsePlans() bool { return p.Mapped == nil && !p.hasSecret && !p.labelsMayGiveFields }

// planned returns the file that a plan for this one rests on.
func (f *File) planned() *File {
	if len(f.Descriptions)+len(f.Leftovers)+len(f.Declared.IDs)+len(f.Declared.Rules) == 0 {
		return nil
	}
	return f
}

// match returns the plan of the object that a text begins with, and the object's end. It may return nil.
func (p *Parser) match(text []byte, holes *[]jsonscan.Span) (_ *plan, end int) {
	plans, file := p.planner.plans[p.depth], p.plannedFile
	for i, candidate := range plans {
		if candidate.file != file {
			continue
		}
		*holes = slices.Grow((*holes)[:0], len(candidate.Holes))[:len(candidate.Holes)]
		end = candidate.Match(text, *holes)
		if end >= 0 {
			if i > 0 {
				plans[0], plans[i] = candidate, plans[0]
			}
			return candidate, end
		}
	}
	return nil, 0
}

// prepare finds the recipe of the object that a text begins with, and reports whether there is one.
func (p *Parser) prepare(l *plannedLine, text []byte) bool {
	plan, end := p.match(text, &l.holes)
	return plan != nil && p.findRecipe(l, plan, text[:end])
}

// prepareLikeLast is prepare for a text that is one object of the latest plan, and whose tail is as long as the sample's.
// It does not scan the longest run. A recipe is found only if an earlier line, which was scanned, had the same text there.
func (p *Parser) prepareLikeLast(l *plannedLine, text []byte) bool {
	plans := p.planner.plans[p.depth]
	if len(plans) == 0 || plans[0].file != p.plannedFile || plans[0].longest.first == plans[0].longest.last {
		return false
	}
	plan, skipped, end := plans[0], plans[0].longest, len(text)-plans[0].tail
	l.holes = slices.Grow(l.holes[:0], len(plan.Holes))[:len(plan.Holes)]
	if end < 0 || plan.MatchFrom(text, l.holes, skipped.last+1, end) != len(text) {
		return false
	}
	start := plan.MatchFrom(text[:end], l.holes[:skipped.first], 0, 0)
	l.holes[skipped.first].Start, l.holes[skipped.last].End = int32(start), int32(end)
	return start >= 0 && p.findRecipe(l, plan, text)
}

func (p *Parser) findRecipe(l *plannedLine, plan *plan, text []byte) bool {
	l.text, l.plan, l.key = text, plan, plan.key(text, l.holes, p.nesting)
	l.recipe = p.planner.recipes.Get(l.key).Label
	if l.recipe == nil {
		return false
	}
	l.partyHash = hashRuns(l.partyKey, text, l.holes, l.partyRuns)
	return true
}

// readByPlan emits the record of the object that a text begins with, and returns the object's end, or else 0.
// The text has been searched for secrets.
func (p *Parser) readByPlan(text []byte) (end int) {
	l := &p.planner.inner
	l.isSearched = true
	if !p.mayUsePlans() || !p.prepare(l, text) || !p.follow(l) {
		return 0
	}
	return len(l.text)
}

// readBatch reads the first few entries, for as long as each is one object with a recipe, and returns their number.
// It prepares them all before it looks up any party, so that the waits on memory overlap.
func (p *Parser) readBatch(c *frame.Chunk, entries []frame.Entry) (count int) {
	p.hasSecret = false
	batch := &p.planner.batch
	for ; count < min(len(batch), len(entries)) && p.mayUsePlans(); count++ {
		l, text := &batch[count], c.Text(&entries[count])
		if entries[count].Kind != frame.Content || !p.prepareLikeLast(l, text) && !p.prepare(l, text) || len(l.text) != len(text) {
			break
		}
	}
	for i := range count {
		p.planner.prefetched += p.planner.parties.Prefetch(batch[i].partyHash)
	}
	for i := range count {
		p.begin(&entries[i])
		if !p.follow(&batch[i]) {
			p.parseEntries(c, entries[i:i+1])
		}
	}
	return count
}
