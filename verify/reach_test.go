package verify_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
)

// traffic describes a day of calls, in which a denied call may leak.
type traffic struct {
	calls int
	// fields gives the other keys of a call's decision, and those of its arrival.
	fields func(random *rand.Rand, i int) (decision, arrival string)
	leaks  func(i int, decision, arrival string) bool
}

// write saves the logs, and returns the numbers of the calls that leaked.
func (tr traffic) write(l *lab, seed uint64) (leaked []int) {
	random := rand.New(rand.NewPCG(seed, 0))
	var lines []line
	for i := range tr.calls {
		ms, id := 1000*(i+1), fmt.Sprint("call-", i)
		user := fmt.Sprint("user-", random.IntN(12))
		decision, arrival := tr.fields(random, i)
		if random.IntN(4) > 0 {
			lines = append(lines, allow(ms).id(id).with("ada", user).and(decision), arrive(ms+5).id(id).and(arrival),
				invoked(ms+9).id(id).with("ada", user).and(`"code":200`))
			continue
		}
		receipt := blocked(ms + 9).and(`"code":403`)
		if tr.leaks(i, decision, arrival) {
			receipt = invoked(ms + 9).and(`"code":200`)
			lines, leaked = append(lines, arrive(ms+5).id(id).and(arrival)), append(leaked, i)
		}
		lines = append(lines, deny(ms).id(id).with("ada", user).and(decision), receipt.id(id).with("ada", user))
	}
	l.logs(lines...)
	return leaked
}

// onHosts spreads calls over ten hosts in two regions. The fixture sees each host's address.
func onHosts(random *rand.Rand, i int) (decision, arrival string) {
	host := random.IntN(10)
	decision = fmt.Sprintf(`"host":"gw-%d","region":"r%d","service":"gateway","span":"s%d"`, host, host%2, i)
	return decision, `"listener":"main"`
}

func mentions(texts ...string) func(int, string, string) bool {
	return func(_ int, decision, arrival string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(decision+arrival, text) })
	}
}

func commonOf(d finding.Defect) string {
	var traits []string
	for _, t := range d.Common {
		traits = append(traits, t.Field+"="+t.Value)
	}
	slices.Sort(traits)
	return strings.Join(traits, " ")
}

func TestWhatSetsCallsApart(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	with := func(decision, arrival string, values int) func(*rand.Rand, int) (string, string) {
		return func(random *rand.Rand, _ int) (string, string) {
			n := fmt.Sprint(random.IntN(values))
			return strings.ReplaceAll(decision, "#", n), strings.ReplaceAll(arrival, "#", n)
		}
	}
	cases := map[string]struct {
		traffic traffic
		want    string
	}{
		"one host, and not its region": {traffic{1500, onHosts, mentions("gw-3")}, "host=gw-3"},
		"two hosts":                    {traffic{1500, onHosts, mentions("gw-3", "gw-4")}, "host=gw-3 host=gw-4"},
		"a region":                     {traffic{1500, onHosts, mentions("r1")}, "region=r1"},
		"a nested key":                 {traffic{600, with(`"pod":{"name":"p#"}`, `"a":1`, 4), mentions("p2")}, "pod.name=p2"},
		"a key of the arrival":         {traffic{600, with(`"a":1`, `"peer":"n#"`, 4), mentions("n2")}, "peer=n2"},
		"two keys that go together": {
			traffic{600, with(`"host":"h#","build":"b#"`, `"a":1`, 4), mentions("h2")}, "build=b2 host=h2",
		},
		"nothing that only the leaks have a key for": {traffic{600, func(_ *rand.Rand, i int) (string, string) {
			return either(i%3 == 0, `"zone":"east"`, `"a":null`), `"a":1`
		}, mentions("east")}, ""},
		"nothing, by chance":   {traffic{1500, onHosts, func(i int, _, _ string) bool { return i%9 == 0 }}, ""},
		"nothing, if all leak": {traffic{300, onHosts, mentions("gateway")}, ""},
		"nothing, of one call": {traffic{300, onHosts, func(i int, _, _ string) bool { return i < 8 }}, ""},
		"never a password": {
			traffic{600, with(`"password":"Vq7rT2mk9Lp#x"`, `"a":1`, 4), mentions("Lp2x")}, "",
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(3) {
				l := &lab{T: t, dir: t.TempDir()}
				leaked := c.traffic.write(l, seed)
				for _, d := range auditLogs(l).Defects {
					if d.Rules[0] == "denied-but-executed" && (commonOf(d) != c.want || d.Requests != len(leaked)) {
						t.Errorf("seed %d: %d calls have %q in common, want %d and %q",
							seed, d.Requests, commonOf(d), len(leaked), c.want)
					}
				}
			}
		})
	}
}

func TestADefectsReachIsExactAndTheSameUnderAnyLimits(t *testing.T) {
	l := &lab{T: t, dir: t.TempDir()}
	stray := -1
	leaked := traffic{9000, onHosts, func(i int, decision, _ string) bool {
		if stray < 0 && i > 4000 && strings.Contains(decision, "r0") {
			stray = i
		}
		return i == stray || i >= 1000 && i < 8000 && strings.Contains(decision, "r1")
	}}.write(l, 1)
	report := auditLogs(l)
	if len(report.Defects) != 1 {
		t.Fatalf("there are %d defects", len(report.Defects))
	}
	d := report.Defects[0]
	at := func(i int) string { return time.Unix(1_770_000_001+int64(i), 0).UTC().Format(time.RFC3339) }
	if d.Requests != len(leaked) || d.FirstSeen != at(leaked[0]) || d.LastSeen != at(leaked[len(leaked)-1]) {
		t.Errorf("%d calls from %s to %s, want %d from %s", d.Requests, d.FirstSeen, d.LastSeen, len(leaked), at(leaked[0]))
	}
	if commonOf(d) != "region=r1" || d.Common[0].Percent != 99 || len(d.Actors) != 12 {
		t.Errorf("%d users have %+v in common, although one call is of another region", len(d.Actors), d.Common)
	}
	if sum(d.Activity) != len(leaked) || sum(report.Activity.Calls) != 9002 || len(d.Activity) != len(report.Activity.Calls) {
		t.Errorf("the defect's activity is %v, and that of all calls %v", d.Activity, report.Activity)
	}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		l.options.MaxFindings, l.options.Memory = cores, 16<<20
		again := auditLogs(l)
		if !reflect.DeepEqual(again.Defects, report.Defects) || !reflect.DeepEqual(again.Activity, report.Activity) {
			t.Errorf("on %d cores the defects are %+v, want %+v", cores, again.Defects, report.Defects)
		}
	}
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

func TestADefectSaysWhereItsListsAreCut(t *testing.T) {
	l := &lab{T: t, dir: t.TempDir()}
	var lines []line
	for i := range 1100 {
		name := fmt.Sprintf("n%04d", i)
		lines = append(lines, deny(0).id(name).with("ada", name), arrive(5).id(name))
	}
	l.logs(lines...)
	d := auditLogs(l).Defects[0]
	if d.Requests != 1100 || d.Users != 1100 || len(d.Actors) != 1000 || !slices.Equal(d.Truncated, []string{"actors"}) {
		t.Errorf("%d calls by %d actors, with %v cut", d.Requests, len(d.Actors), d.Truncated)
	}
}

func TestASecretHasTheTimeAndTheUserOfItsCall(t *testing.T) {
	l := &lab{T: t, dir: t.TempDir()}
	debug := `"debug":"` + token + `"`
	l.logs(allow(60_000).and(debug), arrive(60_005), invoked(60_009).and(debug))
	d := l.audit().Defects[0]
	at := time.Unix(1_770_000_060, 0).UTC().Format(time.RFC3339)
	if d.Requests != 1 || d.FirstSeen != at || sum(d.Activity) != 1 || !slices.Equal(d.Actors, []string{"ada"}) {
		t.Errorf("the defect is %+v", d)
	}
}
