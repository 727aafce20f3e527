package verify_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/explain/sample"
)

const skew = 2000

// A story is the times of one call's records, in milliseconds, all different. Its
// methods are the rules as the manual words them, with no thought for speed.
type story struct {
	outer, inner               layer
	holds                      []int
	arrivals, invoked, blocked []int
}

// A layer is one source's decisions.
type layer struct{ allows, denials []int }

func randomStory(random *rand.Rand) (s story) {
	times := random.Perm(16)
	fill := func(counts []int, lists ...*[]int) {
		for _, list := range lists {
			for range counts[random.IntN(len(counts))] {
				*list, times = append(*list, 550*times[0]), times[1:]
			}
			slices.Sort(*list)
		}
	}
	fill([]int{0, 0, 1, 1, 2}, &s.outer.allows, &s.outer.denials, &s.arrivals, &s.invoked, &s.blocked)
	if s.isDecided() {
		fill([]int{0, 0, 0, 0, 1, 2}, &s.inner.allows, &s.inner.denials, &s.holds)
	}
	return s
}

func (s story) isDecided() bool { return len(s.outer.allows)+len(s.outer.denials) > 0 }

func (s story) allows() []int {
	return slices.Sorted(slices.Values(slices.Concat(s.outer.allows, s.inner.allows)))
}

func (s story) stops() []int { return slices.Concat(s.outer.denials, s.inner.denials, s.holds) }

func upTo(times []int, limit int) []int {
	return slices.DeleteFunc(slices.Clone(times), func(t int) bool { return t > limit })
}

func between(times []int, from, to int) bool { return len(upTo(times, to)) > len(upTo(times, from)) }

// ran is the arrivals, and the receipts that are left when each arrival has taken one.
func (s story) ran() []int {
	free, left := slices.Clone(s.arrivals), []int{}
	for _, at := range s.invoked {
		if n := len(upTo(free, at)); n > 0 {
			free = slices.Delete(free, n-1, n)
		} else {
			left = append(left, at)
		}
	}
	return slices.Sorted(slices.Values(slices.Concat(s.arrivals, left[min(len(free), len(left)):])))
}

// stood says whether the layer's denial stood against an execution, or may have.
func (l layer) stood(ran, invoked []int) (surely, perhaps bool) {
	if len(l.allows) == 0 {
		return len(ran) > 0 && len(upTo(l.denials, slices.Max(ran)+skew)) > 0, false
	}
	for i, at := range ran {
		denials := upTo(l.denials, at)
		if len(denials) > 0 && !between(l.allows, slices.Max(denials), at) {
			free := l.freeAllows(ran[i+1:])
			isReportedAllowed := len(invoked) == len(ran) && at-invoked[i] <= skew && l.allowsAt(min(invoked[i], at))
			isOpen := between(free, at, at+skew) || isReportedAllowed && len(upTo(free, at+skew)) > 0
			surely, perhaps = surely || !isOpen, perhaps || isOpen
		}
	}
	return surely, perhaps
}

// allowsAt reports whether the layer's last answer up to a time is an allow.
func (l layer) allowsAt(at int) bool {
	return between(l.allows, slices.Max(append(upTo(l.denials, at), -1)), at)
}

// freeAllows returns the allows that are left once each later execution has taken the last one that it can.
func (l layer) freeAllows(later []int) []int {
	free := slices.Clone(l.allows)
	for _, other := range slices.Backward(later) {
		if n := len(upTo(free, other+skew)); n > 0 {
			free = slices.Delete(free, n-1, n)
		}
	}
	return free
}

// held says whether the call ran between a hold and any layer's next allow, or may have.
func (s story) held() (surely, perhaps bool) {
	for _, at := range s.ran() {
		holds := upTo(s.holds, at)
		if len(holds) > 0 && !between(s.allows(), slices.Max(holds), at) {
			isNear := between(s.allows(), at, at+skew)
			surely, perhaps = surely || !isNear, perhaps || isNear
		}
	}
	return surely, perhaps
}

// mayHaveBypassedHold says that the outer layer's last hold is never lifted and may precede the last execution, or that
// the call ran more often than that layer was asked.
func (s story) mayHaveBypassedHold() bool {
	ran := s.ran()
	if len(s.holds) == 0 || len(ran) == 0 {
		return false
	}
	hold := slices.Max(s.holds)
	isOpen := hold <= slices.Max(ran)+skew && len(s.outer.allows) == 0 && !between(s.inner.allows, hold, 1<<30)
	return isOpen || len(ran) > len(s.holds)+len(s.outer.allows)
}

// cover is 0 if the layer allowed each execution in time, 1 if too seldom, and 2 if too late.
func (l layer) cover(ran []int) int {
	if len(l.allows) == 0 || l.allows[0] > ran[0]+skew {
		return 2
	}
	for i, at := range ran {
		if i+1 > len(upTo(l.allows, at+skew)) {
			return 1
		}
	}
	return 0
}

func (l layer) endsInDenial() bool {
	return len(l.denials) > 0 && (len(l.allows) == 0 || slices.Max(l.denials) > slices.Max(l.allows))
}

func (s story) isExplained() bool {
	last := slices.Max(s.allows())
	return between(s.blocked, last-skew-1, 1<<30) || between(s.stops(), last, 1<<30) ||
		s.outer.endsInDenial() || s.inner.endsInDenial()
}

func (s story) rule() string {
	ran, allows := s.ran(), s.allows()
	outer, outerPerhaps := s.outer.stood(ran, s.invoked)
	inner, innerPerhaps := s.inner.stood(ran, s.invoked)
	held, heldPerhaps := s.held()
	switch {
	case len(ran) > 0 && len(allows) == 0 && len(s.stops()) > 0, outer, inner, held:
		return "denied-but-executed"
	case outerPerhaps, innerPerhaps, heldPerhaps:
		return "record-ambiguous"
	case len(ran) > 0 && len(allows) == 0:
		return "executed-without-decision"
	case len(ran) > 0 && min(s.outer.cover(ran), s.inner.cover(ran)) == 2:
		return "executed-before-decision"
	case len(ran) > 0 && min(s.outer.cover(ran), s.inner.cover(ran)) == 1:
		return "executed-twice"
	case s.mayHaveBypassedHold():
		return "record-ambiguous"
	case len(ran) == 0 && len(allows) > 0 && !s.isExplained():
		return "allowed-not-attempted"
	case len(s.arrivals) > len(s.invoked)+max(0, len(s.blocked)-len(s.stops())):
		return "receipt-missing"
	case len(s.invoked) != len(s.arrivals):
		return "receipt-contradicted"
	case s.isDecided() && len(s.invoked)+len(s.blocked) > 0 &&
		slices.Max(slices.Concat(s.invoked, s.blocked))+skew < slices.Min(slices.Concat(allows, s.stops())):
		return "times-disagree"
	}
	return ""
}

func write(times []int, newLine func(int) line) (lines []line) {
	for _, at := range times {
		lines = append(lines, newLine(at))
	}
	return lines
}

func (l layer) lines() []line { return append(write(l.allows, allow), write(l.denials, deny)...) }

func (s story) outerLines() []line {
	receipts := append(write(s.invoked, invoked), write(s.blocked, blocked)...)
	for i := range receipts {
		receipts[i] = receipts[i].and(`"arguments":{"a":1}`)
	}
	return slices.Concat(s.outer.lines(), write(s.holds, hold), write(s.arrivals, arrive), receipts)
}

// partings are the ways in which the nth call under one ID is told from the others.
var partings = []func(l line, n int) line{
	func(l line, n int) line { return l.run(fmt.Sprint("run-", n)) },
	func(l line, n int) line { return l.run("run").session(fmt.Sprint("session-", n)) },
	func(l line, n int) line { return l.run("run").tool(fmt.Sprint("tool-", n)) },
	func(l line, n int) line {
		arguments := fmt.Sprintf(`{"a":%d}`, n+10)
		return l.run("run").with(hashOf(`{"a":1}`), hashOf(arguments)).with(`{"a":1}`, arguments)
	},
}

// randomLogs puts three calls under each ID, and returns the rules that each ID breaks.
func randomLogs(random *rand.Rand) (files sample.Lab, want map[string][]string) {
	want = map[string][]string{}
	var outer, inner []line
	for i := range 1000 {
		id, parting := fmt.Sprint("req-", i), i%len(partings)
		for n := range 3 {
			s := randomStory(random)
			for parting > 0 && !s.isDecided() {
				s = randomStory(random) // Within one run, it is decisions that tell calls apart.
			}
			for _, l := range s.outerLines() {
				outer = append(outer, partings[parting](l.id(id), n))
			}
			for _, l := range s.inner.lines() {
				inner = append(inner, partings[parting](l.id(id), n))
			}
			want[id] = append(want[id], s.rule())
		}
	}
	random.Shuffle(len(outer), func(i, j int) { outer[i], outer[j] = outer[j], outer[i] })
	return sample.Lab{
		"results/outer.log":   joinLines(outer[:1000]),
		"results/outer.log.1": joinLines(outer[1000:]),
		"results/inner.log":   joinLines(inner),
	}, want
}

func inWords(rules []string) string {
	return strings.TrimSpace(strings.Join(slices.Sorted(slices.Values(rules)), " "))
}

func linesOf(files sample.Lab, id string) string {
	var lines []string
	for name, text := range files {
		for line := range strings.Lines(text) {
			if strings.Contains(line, `"`+id+`"`) {
				lines = append(lines, line[strings.Index(line, ":"):len(line)-1]+" in "+name)
			}
		}
	}
	return strings.Join(slices.Sorted(slices.Values(lines)), "\n")
}

func TestTheJoinAgreesWithANaiveModel(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	for seed := range uint64(3) {
		l := newLab(t)
		files, want := randomLogs(rand.New(rand.NewPCG(seed, 1)))
		l.isLogs, l.files = true, files
		l.config("{request_ids: unique, sources: [{files: outer.log, name: outer, equal_arrivals: calls}, {files: inner.log, name: inner}]}")
		l.options.MaxFindings, l.options.Memory = -1, 1<<(14+6*seed)
		got, seen := map[string][]string{}, map[string]bool{}
		for _, f := range auditLogs(l).Findings {
			got[f.RequestID] = append(got[f.RequestID], f.Rule)
			seen[f.Rule] = true
		}
		for id, rules := range want {
			if inWords(got[id]) != inWords(rules) {
				t.Fatalf("seed %d: got %q, want %q\n%s", seed, inWords(got[id]), inWords(rules), linesOf(files, id))
			}
		}
		if len(seen) != 9 {
			t.Errorf("seed %d reached only %v", seed, seen)
		}
	}
}
