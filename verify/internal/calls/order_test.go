package calls

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func TestWhatLiftsADenialOrAHold(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		want    Problem
	}{
		"a hook's silence covers an execution":     {[]entry{silence(gateway, 10), arrival(tool, 11)}, InOrder},
		"it lifts no denial":                       {[]entry{deny(gateway, 9), silence(gateway, 10), arrival(tool, 11)}, RanDenied},
		"nor does it cast doubt by following":      {[]entry{deny(gateway, 9), arrival(tool, 10), silence(gateway, 11)}, RanDenied},
		"it lifts no hold":                         {[]entry{hold(gateway, 9), silence(dlp, 10), arrival(tool, 11)}, RanDenied},
		"it lifts no denial without a time":        {[]entry{deny(gateway, 0), silence(gateway, 10), arrival(tool, 11)}, RanDenied},
		"a denial at the instant of the arrival":   {[]entry{allow(gateway, 9), deny(gateway, 10), arrival(tool, 10)}, RanDenied},
		"a layer's denial within the skew":         {[]entry{allow(gateway, 9), arrival(tool, 10), deny(dlp, 12)}, RanDenied},
		"a layer's denial beyond the skew":         {[]entry{allow(gateway, 9), arrival(tool, 10), deny(dlp, 13)}, InOrder},
		"a layer's denial, and an untimed receipt": {[]entry{allow(gateway, 9), invoked(0), deny(dlp, 13)}, RanDenied},
		"a late denial, and no allow":              {[]entry{arrival(tool, 10), deny(gateway, 30)}, RanDenied},
		"a denial that is lifted too late":         {[]entry{deny(gateway, 9), arrival(tool, 10), allow(gateway, 13)}, RanDenied},
		"a hold at the instant of the arrival":     {[]entry{allow(gateway, 9), hold(gateway, 10), arrival(tool, 10)}, RanDenied},
		"a hold long after the call":               {[]entry{silence(gateway, 9), arrival(tool, 10), hold(gateway, 20)}, InOrder},
		"a hold within the skew after the call":    {[]entry{silence(gateway, 9), arrival(tool, 10), hold(gateway, 12)}, RanDenied},
		"a hold, and a call at no known time":      {[]entry{silence(gateway, 9), invoked(0), hold(gateway, 20)}, RanDenied},
		"an approval at the instant of the call":   {[]entry{hold(gateway, 9), allow(dlp, 10), arrival(tool, 10)}, InOrder},
		"an approval within the skew":              {[]entry{hold(gateway, 9), arrival(tool, 10), allow(dlp, 12)}, Unclear},
		"an approval beyond the skew":              {[]entry{hold(gateway, 9), arrival(tool, 10), allow(dlp, 13)}, RanDenied},
		"an approval of that instant elsewhere":    {[]entry{allow(dlp, 10), hold(gateway, 10), arrival(tool, 11)}, InOrder},
		"an approval of that instant in a store":   {[]entry{allow(gateway, 10).shipped(), hold(gateway, 10), arrival(tool, 11)}, InOrder},
		"an approval with no time":                 {[]entry{allow(dlp, 0), hold(gateway, 10), arrival(tool, 11)}, InOrder},
		"an approval of a hold with a loose time":  {[]entry{allow(dlp, 5), hold(gateway, 10).from(batched), arrival(tool, 11)}, InOrder},
		"an approval of another tool":              {[]entry{hold(gateway, 9), allow(dlp, 10).of("write"), arrival(tool, 11)}, RanDenied},
		"an approval that names an action":         {[]entry{hold(gateway, 9), allow(dlp, 10).from(engine).of("view"), arrival(tool, 11)}, InOrder},
		"an arrival that names an action":          {[]entry{hold(gateway, 9), allow(dlp, 10), arrival(tool, 11).from(engine).of("view")}, InOrder},
		"an approval of other arguments":           {[]entry{hold(gateway, 9), allow(dlp, 10).with(pathB), arrival(tool, 11).with(pathA)}, RanDenied},
		"an approval of those arguments":           {[]entry{hold(gateway, 9), allow(dlp, 10).with(pathA), arrival(tool, 11).with(pathA)}, InOrder},
		"an approval with a hash of unknown recipe": {
			[]entry{hold(gateway, 9), allow(dlp, 10).hashing("?"), arrival(tool, 11).with(pathA)}, InOrder,
		},
		"an arrival with a hash of unknown recipe": {[]entry{hold(gateway, 9), allow(dlp, 10).with(pathA), arrival(tool, 11).hashing("?")}, InOrder},
		"a second hold after the approval":         {[]entry{hold(gateway, 5), allow(dlp, 6), hold(gateway, 10), arrival(tool, 11)}, RanDenied},
	} {
		if got := oneCall(t, nil, c.entries...).Order.Problem; got != c.want {
			t.Errorf("%s: the problem is %d, and not %d", name, got, c.want)
		}
	}
}

func TestWhatOrdersAnAllowAndADenialOfOneInstant(t *testing.T) {
	rotated := func(e *evidence.Evidence) { e.Files[dlp].Source = "gateway" }
	for name, c := range map[string]struct {
		first, second entry
		want          Problem
	}{
		"one file, with the allow last":  {deny(gateway, 10), allow(gateway, 10), InOrder},
		"one file, with the denial last": {allow(gateway, 10), deny(gateway, 10), RanDenied},
		"two files":                      {deny(gateway, 10), allow(dlp, 10), Unclear},
		"two files, and two instants":    {deny(gateway, 9), allow(dlp, 10), InOrder},
		"two files that both deny":       {deny(gateway, 10), deny(dlp, 10), RanDenied},
		"a log store":                    {deny(gateway, 10).shipped(), allow(gateway, 10).shipped(), Unclear},
		"an engine's checks":             {deny(gateway, 10).from(engine), allow(gateway, 10).from(engine), Unclear},
	} {
		if got := oneCall(t, rotated, c.first, c.second, arrival(tool, 11)).Order.Problem; got != c.want {
			t.Errorf("%s: the problem is %d, and not %d", name, got, c.want)
		}
	}
}

func TestOnlyAReceiptOfTheAllowedCallCastsDoubtOnABypass(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		want    Problem
	}{
		"it ended at the instant of the allow": {[]entry{allow(gateway, 11), invoked(11)}, Unclear},
		"it ended after the denial":            {[]entry{allow(gateway, 10), invoked(13)}, RanDenied},
		"it only started":                      {[]entry{allow(gateway, 10), started(11)}, RanDenied},
		"it was not invoked":                   {[]entry{allow(gateway, 10), unsent(11)}, RanDenied},
		"its time is loose":                    {[]entry{allow(gateway, 10), invoked(11).from(batched)}, RanDenied},
	} {
		entries := slices.Concat(c.entries, []entry{deny(gateway, 12), arrival(tool, 13)})
		if got := oneCall(t, nil, entries...).Order.Problem; got != c.want {
			t.Errorf("%s: the problem is %d, and not %d", name, got, c.want)
		}
	}
}

func TestTheSourceWithTheBestCoverCounts(t *testing.T) {
	type cover struct {
		problem   Problem
		uncovered int
		isUntimed bool
	}
	for name, c := range map[string]struct {
		entries []entry
		want    cover
	}{
		"one layer is in time":       {[]entry{allow(dlp, 30), allow(gateway, 9), arrival(tool, 10)}, cover{}},
		"the other layer is in time": {[]entry{allow(dlp, 9), allow(gateway, 30), arrival(tool, 10)}, cover{}},
		"one layer has a time":       {[]entry{allow(dlp, 0), allow(gateway, 9), arrival(tool, 10)}, cover{}},
		"the other layer has a time": {[]entry{allow(dlp, 9), allow(gateway, 0), arrival(tool, 10)}, cover{}},
		"a loose time is never late": {[]entry{allow(gateway, 30).from(batched), arrival(tool, 10)}, cover{InOrder, 0, true}},
		"counts are compared all the same": {
			[]entry{allow(gateway, 30).from(batched), arrival(tool, 10), arrival(tool, 11)}, cover{RanTwice, 1, true},
		},
		"a second allow comes too late": {
			[]entry{allow(gateway, 9), arrival(tool, 10), arrival(tool, 11), allow(gateway, 30)}, cover{RanTwice, 1, false},
		},
		"one layer allows more often": {
			[]entry{allow(dlp, 7), allow(gateway, 8), allow(gateway, 9), arrival(tool, 10), arrival(tool, 11), arrival(tool, 12)}, cover{RanTwice, 1, false},
		},
	} {
		order := oneCall(t, nil, c.entries...).Order
		if got := (cover{order.Problem, order.Uncovered, order.Untimed}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAnUnreadableDecisionTurnsAnAccusationIntoADoubt(t *testing.T) {
	decides := func(e *evidence.Evidence) { e.Files[gateway].MayHoldDecisions = true }
	for name, c := range map[string]struct {
		decision, mention entry
		want              Problem
	}{
		"a broken line of the decision log": {deny(gateway, 10), logged(gateway, model.Mention, model.Yes, 0), Unclear},
		"a broken line of another log":      {deny(gateway, 10), logged(tool, model.Mention, model.Yes, 0), RanDenied},
		"a line that is no record":          {deny(gateway, 10), logged(gateway, model.Mention, model.Unknown, 0), RanDenied},
		"a broken line of another run":      {deny(gateway, 10).inRun("a"), logged(gateway, model.Mention, model.Yes, 0).inRun("b"), RanDenied},
		"a broken line of another session": {
			deny(gateway, 10).inSession("a"), logged(gateway, model.Mention, model.Yes, 0).inSession("b"), RanDenied,
		},
		"a call that is in order": {allow(gateway, 10), logged(gateway, model.Mention, model.Yes, 0), InOrder},
	} {
		if got := oneCall(t, decides, c.decision, c.mention, arrival(tool, 11)).Order.Problem; got != c.want {
			t.Errorf("%s: the problem is %d, and not %d", name, got, c.want)
		}
	}
}

func TestTheOrderOfDecisionsAndExecutions(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		want    Problem
	}{
		"allowed, and ran":                       {[]entry{allow(gateway, 10), arrival(tool, 11)}, InOrder},
		"denied, and ran":                        {[]entry{deny(gateway, 10), arrival(tool, 11)}, RanDenied},
		"denied, and only a receipt says ran":    {[]entry{deny(gateway, 10), invoked(11)}, RanDenied},
		"denied, and then allowed":               {[]entry{deny(gateway, 10), allow(gateway, 20), arrival(tool, 21)}, InOrder},
		"allowed, and then denied":               {[]entry{allow(gateway, 10), deny(gateway, 20), arrival(tool, 21)}, RanDenied},
		"denied after it ran":                    {[]entry{allow(gateway, 10), arrival(tool, 11), deny(gateway, 20)}, InOrder},
		"another layer's allow lifts nothing":    {[]entry{deny(dlp, 10), allow(gateway, 13), arrival(tool, 14)}, RanDenied},
		"an allow within the skew":               {[]entry{arrival(tool, 10), allow(gateway, 12)}, InOrder},
		"an allow beyond the skew":               {[]entry{arrival(tool, 10), allow(gateway, 13)}, RanEarly},
		"a denial lifted within the skew":        {[]entry{deny(gateway, 9), arrival(tool, 10), allow(gateway, 11)}, Unclear},
		"both answers, and no time":              {[]entry{deny(gateway, 0), allow(gateway, 0), arrival(tool, 10)}, Unclear},
		"two runs of one allow":                  {[]entry{allow(gateway, 10), arrival(tool, 11), arrival(tool, 12)}, RanTwice},
		"an allow for each run":                  {[]entry{allow(gateway, 10), arrival(tool, 11), allow(gateway, 20), arrival(tool, 21)}, InOrder},
		"two layers' allows are good for one":    {[]entry{allow(dlp, 9), allow(gateway, 10), arrival(tool, 11), arrival(tool, 12)}, RanTwice},
		"an arrival and its receipt are one":     {[]entry{allow(gateway, 10), arrival(tool, 11), invoked(12)}, InOrder},
		"held, and ran":                          {[]entry{hold(gateway, 10), arrival(tool, 11)}, RanDenied},
		"held, and approved by another":          {[]entry{hold(gateway, 10), allow(dlp, 20), arrival(tool, 21)}, InOrder},
		"an allow from before the hold":          {[]entry{allow(dlp, 5), hold(gateway, 10), arrival(tool, 21)}, RanDenied},
		"an allow before a hold of that instant": {[]entry{allow(gateway, 10), hold(gateway, 10), arrival(tool, 21)}, RanDenied},
		"an allow after a hold of that instant":  {[]entry{hold(gateway, 10), allow(gateway, 10), arrival(tool, 21)}, InOrder},
		"held last, and ran at no known time":    {[]entry{allow(gateway, 5), hold(gateway, 10), invoked(0)}, Unclear},
		"approved, and ran at no known time":     {[]entry{hold(gateway, 5), allow(gateway, 10), invoked(0)}, InOrder},
		"the witness's clock may be ahead":       {[]entry{allow(gateway, 10), invoked(11), deny(gateway, 12), arrival(tool, 13)}, Unclear},
		"it cannot be so far ahead":              {[]entry{allow(gateway, 10), invoked(11), deny(gateway, 12), arrival(tool, 15)}, RanDenied},
		"a copy of an allow excuses no replay": {
			[]entry{allow(gateway, 10).withDigest(7), allow(gateway, 10).withDigest(7), arrival(tool, 11), arrival(tool, 12)}, RanTwice,
		},
	} {
		made := callsOf(c.entries...)
		if len(made) != 1 || made[0].Order.Problem != c.want || made[0].Doubt != nil {
			t.Errorf("%s: %d calls, the first with the problem %d and the doubt %v; want the problem %d",
				name, len(made), made[0].Order.Problem, made[0].Doubt, c.want)
		}
	}
}

// someEntries makes up the records of one ID, each at a time of its own.
func someEntries(random *rand.Rand) (entries []entry) {
	for _, second := range random.Perm(20)[:1+random.IntN(5)] {
		file, at := []int{gateway, dlp}[random.IntN(2)], second+1
		choices := []entry{allow(file, at), allow(file, at), deny(file, at), hold(file, at), arrival(tool, at), invoked(at)}
		entries = append(entries, choices[random.IntN(len(choices))])
	}
	return entries
}

func TestTheOrderOfTheLinesChangesNoProblem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		entries := someEntries(random)
		want := worstProblem(callsOf(entries...))
		random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		if got := worstProblem(callsOf(entries...)); got != want {
			t.Fatalf("the problem %d became %d", want, got)
		}
	}
}

func TestAnArrivalAfterALastDenialIsAlwaysABypass(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		entries := append(someEntries(random), deny([]int{gateway, dlp}[random.IntN(2)], 30), arrival(tool, 31))
		if got := worstProblem(callsOf(entries...)); got != RanDenied {
			t.Fatalf("%d records give the problem %d", len(entries), got)
		}
	}
}
