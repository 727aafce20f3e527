package verify_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/sample"
)

const skew = 2000

// A story is the times of one request's records, in milliseconds, all different.
type story struct{ allows, denials, arrivals, invoked, blocked []int }

func randomStory(random *rand.Rand) (s story) {
	times := random.Perm(12)
	for _, list := range []*[]int{&s.allows, &s.denials, &s.arrivals, &s.invoked, &s.blocked} {
		for range []int{0, 0, 1, 1, 2}[random.IntN(5)] {
			*list, times = append(*list, 700*times[0]), times[1:]
		}
		slices.Sort(*list)
	}
	return s
}

func upTo(times []int, limit int) []int {
	return slices.DeleteFunc(slices.Clone(times), func(t int) bool { return t > limit })
}

// rule is the seven rules as the documentation words them, with no thought for speed.
func (s story) rule() string {
	ran := s.arrivals
	if len(ran) == 0 {
		ran = s.invoked
	}
	var bypass, unclear, overspent bool
	for i, at := range ran {
		allows, denials := upTo(s.allows, at), upTo(s.denials, at)
		if len(denials) > 0 && (len(allows) == 0 || slices.Max(denials) > slices.Max(allows)) {
			free := s.spareAllow(at, ran[i+1:])
			bypass, unclear = bypass || !free, unclear || free
		}
		overspent = overspent || i+1 > len(upTo(s.allows, at+skew))
	}
	switch {
	case len(ran) > 0 && len(s.allows) == 0 && len(s.denials) > 0, bypass:
		return "denied-but-executed"
	case unclear:
		return "record-ambiguous"
	case len(ran) > 0 && len(s.allows) == 0:
		return "executed-without-decision"
	case len(ran) > 0 && s.allows[0] > ran[0]+skew:
		return "executed-before-decision"
	case overspent:
		return "executed-twice"
	case len(ran) == 0 && len(s.allows) > 0 && !s.explained():
		return "allowed-not-attempted"
	case len(s.arrivals) > len(s.invoked)+max(0, len(s.blocked)-len(s.denials)):
		return "receipt-missing"
	case (len(s.arrivals) > 0) != (len(s.invoked) > 0):
		return "receipt-contradicted"
	}
	return ""
}

// spareAllow reports whether an allow follows within the skew, once each later
// execution has taken the last one that it can.
func (s story) spareAllow(at int, later []int) bool {
	free := slices.Clone(s.allows)
	for _, other := range slices.Backward(later) {
		if n := len(upTo(free, other+skew)); n > 0 {
			free = slices.Delete(free, n-1, n)
		}
	}
	return len(upTo(free, at+skew)) > len(upTo(free, at))
}

func (s story) explained() bool {
	last := slices.Max(s.allows)
	return slices.ContainsFunc(s.blocked, func(t int) bool { return t >= last-skew }) || len(upTo(s.denials, last+skew)) > len(upTo(s.denials, last))
}

func (s story) lines(id, run string) (lines []line) {
	for _, kind := range []struct {
		times []int
		write func(int) line
	}{{s.allows, allow}, {s.denials, deny}, {s.arrivals, arrive}, {s.invoked, invoked}, {s.blocked, blocked}} {
		for _, at := range kind.times {
			lines = append(lines, kind.write(at).id(id).run(run))
		}
	}
	return lines
}

func TestTheJoinAgreesWithANaiveModel(t *testing.T) {
	for seed := range uint64(3) {
		random, want := rand.New(rand.NewPCG(seed, 1)), map[string]string{}
		var lines []line
		for i := range 3000 {
			s, id, run := randomStory(random), fmt.Sprint("req-", i/3), fmt.Sprint("run-", i%3)
			want[run+" "+id], lines = s.rule(), append(lines, s.lines(id, run)...)
		}
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		l := newLab(t)
		l.isLogs, l.files = true, sample.Lab{"results/a.log": joinLines(lines[:1000]), "results/b.log": joinLines(lines[1000:])}
		l.options.MaxFindings, l.options.Memory = -1, 1<<(14+6*seed)
		report, got, seen := auditLogs(l), map[string]string{}, map[string]bool{}
		for _, f := range report.Findings {
			got[f.RunID+" "+f.RequestID] += f.Rule
			seen[f.Rule] = true
		}
		for request, rule := range want {
			if got[request] != rule {
				t.Fatalf("seed %d, %s: got %q, want %q", seed, request, got[request], rule)
			}
		}
		if len(seen) != 8 {
			t.Errorf("seed %d reached only %v", seed, seen)
		}
	}
}

func TestTheReportDependsOnNeitherCoresNorMemory(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	l := newLab(t)
	l.isLogs, l.files = true, sample.Traffic(6000, 3)
	for i := range 2500 { // more cards and findings than are kept
		l.files["results/odd.log"] += joinLines([]line{
			arrive(i).id(fmt.Sprint(i)).with("read_file", fmt.Sprint("tool-", i*7919%2503)), arrive(i).and(`"k":"` + token + `"`), arrive(i)[:50+i%9],
		})
	}
	l.options.MaxFindings, l.options.Quotes = 50, true
	var first string
	for i, memory := range []int64{0, 1, 1 << 20, 1 << 30} {
		runtime.GOMAXPROCS(1 + 3*i)
		l.options.Memory = memory
		report := auditLogs(l)
		text, err := json.Marshal(report)
		l.must(err)
		for _, card := range report.Cards {
			text = fmt.Appendf(text, "%#v", card.Timeline)
		}
		if i == 0 {
			first = string(text)
		}
		if string(text) != first || !report.CardsOmitted || report.Verdict != finding.Fail {
			t.Errorf("the report differs, or is too small to tell, with memory %d", memory)
		}
	}
}
