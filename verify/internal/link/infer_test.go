package link_test

import (
	"errors"
	"testing"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func TestHowCertainAPairIs(t *testing.T) {
	linking{}.expect(t, map[string]row{
		"at the end of the window and the skew": {[]entry{allow(10), arrival(17)}, "1 2 inferred"},
		"beyond it":                             {[]entry{allow(10), arrival(18)}, "1 2 late"},
		"an allow within the skew after":        {[]entry{allow(12), arrival(10)}, "1 2 inferred"},
		"an allow beyond the skew":              {[]entry{allow(13), arrival(10)}, "1 inferred | 2 inferred"},
		"an arrival with no tool":               {[]entry{allow(10), arrival(11).of("")}, "1 2 vague"},
		"an arrival with no time":               {[]entry{allow(10), arrival(0)}, "1 2 vague"},
		"an allow with no time":                 {[]entry{allow(0), arrival(10)}, "1 2 vague"},
		"an allow that names an action":         {[]entry{allow(10).from(engine).of("view"), arrival(11)}, "1 2 vague"},
		"one allow for two arrivals":            {[]entry{allow(10), arrival(11), arrival(12)}, "1 2 inferred | 3 inferred"},
		"an arrival and its receipt":            {[]entry{allow(10), arrival(11), invoked(12)}, "1 2 3 inferred"},
		"allows in two unnamed logs":            {[]entry{allow(10), allow(10).elsewhere(), arrival(11)}, "1 3 pooled | 2 inferred"},
		"allows in one log":                     {[]entry{allow(10), allow(10), arrival(11)}, "1 3 inferred | 2 inferred"},
	})
}

func TestWhatBecomesOfADenialThatAnExecutionFits(t *testing.T) {
	linking{}.expect(t, map[string]row{
		"nothing else fits":             {[]entry{deny(10), arrival(11)}, "1 2 inferred"},
		"the allow is used up":          {[]entry{allow(10), arrival(11), deny(20), arrival(21)}, "1 2 inferred | 3 4 inferred"},
		"the execution has no tool":     {[]entry{deny(10), arrival(11).of("")}, "1 contested | 2 vague"},
		"an allow fits as well":         {[]entry{allow(10), deny(10), arrival(11)}, "1 3 inferred | 2 contested"},
		"that denial is long before":    {[]entry{allow(10), deny(3), arrival(11)}, "1 3 inferred | 2 inferred"},
		"the allow has what ran":        {[]entry{allow(10).with(pathA), deny(10), arrival(11).with(pathA)}, "1 3 inferred | 2 inferred"},
		"the allow has what was denied": {[]entry{allow(10).with(pathA), deny(10).with(pathA), arrival(11)}, "1 3 inferred | 2 inferred"},
		"the allow has other arguments": {[]entry{allow(10).with(pathA), deny(10).with(pathB), arrival(11)}, "1 3 inferred | 2 contested"},
		"the allow is in another unnamed log": {
			[]entry{allow(10).with(pathA), deny(10).with(pathA).elsewhere(), arrival(11).with(pathA)}, "1 3 inferred | 2 pooled",
		},
		"the allow shares the execution's ID": {[]entry{allow(10).under("a"), deny(10), arrival(11).under("a")}, "1 3 exact | 2 contested"},
		"only that allow names an actor": {
			[]entry{allow(10).under("a").by("ada"), deny(10).by("bob"), arrival(11).under("a")}, "1 3 exact | 2 contested",
		},
		"that call waited in a queue": {[]entry{allow(10).under("a"), deny(10), arrival(60).under("a")}, "1 3 exact | 2 contested"},
		"the denial has another ID": {
			[]entry{allow(10).under("a"), deny(10).under("b"), arrival(11).under("a"), allow(12).of("write")}, "1 3 exact | 2 exact | 4 inferred",
		},
		"its source lifted it":       {[]entry{deny(9).under("a"), allow(10).under("a"), arrival(11)}, "1 2 3 inferred"},
		"it follows its own allow":   {[]entry{allow(9).under("a"), deny(10).under("a"), arrival(11)}, "1 2 3 contested"},
		"it has its allow's instant": {[]entry{allow(10).under("a"), deny(10).under("a"), arrival(11)}, "1 2 3 contested"},
		"it was lifted, and another call ran": {
			[]entry{allow(8).under("b"), deny(9).under("a"), allow(10).under("a"), arrival(11)}, "1 4 inferred | 2 3 contested",
		},
	})
}

func TestNamedLogsLeaveNoDoubtOfTheirSource(t *testing.T) {
	named := func(first, second string) linking {
		return linking{change: func(e *evidence.Evidence) { e.Files[gateway].Source, e.Files[otherGateway].Source = first, second }}
	}
	named("gateway", "dlp").expect(t, map[string]row{
		"two layers allow": {[]entry{allow(10), allow(10).elsewhere(), arrival(11)}, "1 2 3 inferred"},
		"one layer denies": {[]entry{allow(10), deny(10).elsewhere(), arrival(11)}, "1 3 inferred | 2 contested"},
	})
	named("gateway", "gateway").expect(t, map[string]row{
		"two replicas allow": {[]entry{allow(10), allow(10).elsewhere(), arrival(11)}, "1 3 inferred | 2 inferred"},
		"a replica denied the same arguments": {
			[]entry{allow(10).with(pathA), deny(9).with(pathA).elsewhere(), arrival(11).with(pathA)}, "1 3 inferred | 2 inferred",
		},
	})
}

func TestAnExecutionThatSaysTooLittleIsNeverAccused(t *testing.T) {
	linking{}.expect(t, map[string]row{
		"it has a tool":  {[]entry{allow(90), arrival(11)}, "1 inferred | 2 inferred"},
		"it has no tool": {[]entry{allow(90), arrival(11).of("")}, "1 inferred | 2 vague"},
		"it has an ID of the others' kind": {
			[]entry{allow(12).under("a"), arrival(13).under("a"), arrival(11).under("b").of(""), deny(14)}, "1 2 exact | 3 exact | 4 contested",
		},
	})
	linking{doubted: map[evidence.Side]bool{{Producer: native.Name, Role: model.Arrival}: true}}.expect(t, map[string]row{
		"its log may have an unlisted ID": {[]entry{allow(90), arrival(11)}, "1 inferred | 2 vague"},
	})
}

func TestWhereAReceiptOfNoExecutionGoes(t *testing.T) {
	linking{}.expect(t, map[string]row{
		"to the denial":                  {[]entry{allow(10), deny(10), unsent(11)}, "1 inferred | 2 3 inferred"},
		"to an allow that never ran":     {[]entry{allow(10), unsent(11)}, "1 2 inferred"},
		"not to one that ran":            {[]entry{allow(10), arrival(11), unsent(12)}, "1 2 inferred | 3 inferred"},
		"a proxy's refusal does too":     {[]entry{deny(10), logged(tool, model.Arrival, model.No, 11)}, "1 2 inferred"},
		"a silent receipt, to the allow": {[]entry{allow(10), logged(proxy, model.Receipt, model.Unknown, 11)}, "1 2 inferred"},
	})
}

func TestAProposalThatDoesNotFitIsIgnored(t *testing.T) {
	// These searches propose the first decision of the first source, whether it fits or not.
	first := func(g *link.Inference) *link.Event { return g.Decisions[g.Sources[0]][0] }
	careless := linking{
		executions: func(g *link.Inference) error {
			for _, r := range g.Rounds {
				r.Executions[0].Partner = first(g)
			}
			return nil
		},
		receipts: func(g *link.Inference) []*link.Event {
			receipt := g.Outcomes[g.Kinds[0]][0]
			receipt.Partner = first(g)
			return []*link.Event{receipt}
		},
	}
	careless.expect(t, map[string]row{
		"an allow that fits":        {[]entry{allow(10), arrival(11)}, "1 2 inferred"},
		"an allow of another tool":  {[]entry{allow(10).of("write"), arrival(11)}, "1 inferred | 2 inferred"},
		"an allow from afterwards":  {[]entry{allow(20), arrival(11)}, "1 inferred | 2 inferred"},
		"an allow for every source": {[]entry{allow(10), deny(10).from(transcript), arrival(11)}, "1 3 inferred | 2 contested"},
		"a receipt that fits":       {[]entry{allow(10), unsent(11)}, "1 2 inferred"},
		"a receipt of another tool": {[]entry{allow(10), unsent(11).of("write")}, "1 inferred | 2 inferred"},
		"a receipt from long after": {[]entry{allow(10), unsent(60)}, "1 inferred | 2 inferred"},
	})
	careless.executions = func(*link.Inference) error { return nil }
	careless.expect(t, map[string]row{
		"an execution passed off as a receipt": {[]entry{allow(10), arrival(11)}, "1 inferred | 2 inferred"},
	})
}

func TestASearchThatGivesUpIsAnError(t *testing.T) {
	entries, tangled := []entry{allow(10), arrival(11)}, errors.New("tangled")
	store := stored(t, entries)
	givesUp := link.Search{Executions: func(*link.Inference) error { return tangled }}
	if err := store.Infer(t.Context(), evidenceOf(entries), nil, nil, givesUp); !errors.Is(err, tangled) {
		t.Errorf("got %v", err)
	}
}
