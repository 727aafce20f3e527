package calls

import (
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

func TestWhichCallsNeededNoApproval(t *testing.T) {
	ran, refusal := invoked(10).from(transcript), func() entry { return logged(proxy, model.Context, model.No, 9) }
	for name, c := range map[string]struct {
		entries []entry
		want    bool
	}{
		"an agent's receipt":                      {[]entry{ran}, true},
		"a proxy's receipt":                       {[]entry{invoked(10)}, false},
		"an agent's receipt of no execution":      {[]entry{unsent(10).from(transcript)}, false},
		"an agent's note":                         {[]entry{note().from(transcript), arrival(tool, 10).from(transcript)}, false},
		"it ran in the log of every decision":     {[]entry{ran, invoked(11).from(telemetry)}, false},
		"it ran in a proxy's log too":             {[]entry{ran, invoked(11)}, true},
		"the agent has it as refused":             {[]entry{ran, refusal().from(telemetry)}, false},
		"another product has it as refused":       {[]entry{ran, refusal()}, true},
		"the agent has a note that is no refusal": {[]entry{ran, note().from(telemetry)}, true},
	} {
		if got := oneCall(t, nil, c.entries...).NeededNoApproval(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestWhatShowsThatASessionHasALogOfEveryDecision(t *testing.T) {
	unreceipted := allow(gateway, 30).from(telemetry).inSession("a").under("r3")
	for name, c := range map[string]struct {
		decision entry
		want     bool
	}{
		"an allow in the telemetry":  {allow(gateway, 20).from(telemetry).inSession("a"), true},
		"one of another session":     {allow(gateway, 20).from(telemetry).inSession("b"), false},
		"one with no time":           {allow(gateway, 0).from(telemetry).inSession("a"), false},
		"a denial":                   {deny(gateway, 20).from(telemetry).inSession("a"), false},
		"an allow in the transcript": {allow(gateway, 20).from(transcript).inSession("a"), false},
		"a gateway's allow":          {allow(gateway, 20).inSession("a"), false},
	} {
		entries := []entry{invoked(10).from(transcript).inSession("a"), c.decision.under("r2"), invoked(21).from(transcript).under("r2"), unreceipted}
		if got, _ := visited(t, nil, (*Call).IsInDecidedSession, entries...); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestEachPromptNeedsAnAnswerOfItsOwnProduct(t *testing.T) {
	prompt := func(digest uint64) entry { return note().from(transcript).saying(model.Asked).withDigest(digest) }
	answer := allow(gateway, 10).from(transcript)
	for name, c := range map[string]struct {
		entries []entry
		want    bool
	}{
		"no prompt":                {[]entry{note().from(transcript)}, false},
		"a prompt":                 {[]entry{prompt(1)}, true},
		"a prompt and its answer":  {[]entry{prompt(1), answer}, false},
		"a gateway's allow":        {[]entry{prompt(1), allow(gateway, 10)}, true},
		"two prompts":              {[]entry{prompt(1), prompt(2), answer}, true},
		"a copy of the prompt":     {[]entry{prompt(1), prompt(1), answer}, false},
		"another product's prompt": {[]entry{prompt(1).from(hook)}, false},
	} {
		entries := slices.Concat(c.entries, []entry{invoked(11).from(transcript)})
		if got := oneCall(t, nil, entries...).IsUnanswered(); got != c.want {
			t.Errorf("%s: unanswered is %t", name, got)
		}
	}
}

func TestWhatAnswersAHookThatAskedTheUser(t *testing.T) {
	client := &model.Producer{Name: "client", LooseTime: true}
	prompt := silence(dlp, 11).from(client).saying(model.Asked)
	for name, c := range map[string]struct {
		entries []entry
		want    Problem
	}{
		"nothing":                          {nil, Unclear},
		"the hook's own later allow":       {[]entry{allow(gateway, 11).from(hook)}, InOrder},
		"not its allow of that instant":    {[]entry{allow(gateway, 10).from(hook)}, Unclear},
		"not another hook's allow":         {[]entry{allow(dlp, 11).from(hook)}, Unclear},
		"the agent's allow":                {[]entry{allow(dlp, 10).from(telemetry)}, InOrder},
		"not its earlier allow":            {[]entry{allow(dlp, 9).from(telemetry)}, Unclear},
		"its allow with a loose time":      {[]entry{allow(dlp, 9).from(client)}, InOrder},
		"a prompt and the hook's receipt":  {[]entry{prompt, invoked(21).from(hook)}, InOrder},
		"not a prompt alone":               {[]entry{prompt}, Unclear},
		"not a prompt and another receipt": {[]entry{prompt, invoked(21)}, Unclear},
		"not a prompt and a refusal":       {[]entry{prompt, unsent(21).from(hook)}, Unclear},
		"not a receipt alone":              {[]entry{invoked(21).from(hook)}, Unclear},
		"not a silence and a receipt":      {[]entry{silence(dlp, 11).from(client), invoked(21).from(hook)}, Unclear},
		"a denial is an answer too":        {[]entry{deny(dlp, 11).from(telemetry)}, RanDenied},
	} {
		entries := slices.Concat(c.entries, []entry{hold(gateway, 10).from(hook).saying(model.Asked), arrival(tool, 20)})
		if got := oneCall(t, nil, entries...).Order.Problem; got != c.want {
			t.Errorf("%s: the problem is %d, and not %d", name, got, c.want)
		}
	}
}

func TestADenialIsAQuoteOnlyIfItsProductSaysThatTheCallRan(t *testing.T) {
	quoting := &model.Producer{Name: "agent", MayQuoteTool: true}
	quote := deny(gateway, 10).from(quoting)
	for name, c := range map[string]struct {
		entries []entry
		want    string
	}{
		"the product's receipt":     {[]entry{quote, invoked(11).from(telemetry)}, "2"},
		"a receipt in the same log": {[]entry{quote, invoked(11).from(quoting)}, "2"},
		"only a start":              {[]entry{quote, started(11).from(telemetry)}, "1 2"},
		"a receipt of no execution": {[]entry{quote, unsent(11).from(telemetry)}, "1 2"},
		"another product's receipt": {[]entry{quote, invoked(11)}, "1 2"},
		"the product's allow":       {[]entry{quote, allow(gateway, 11).from(telemetry)}, "1 2"},
		"a denial that is no quote": {[]entry{quote, deny(gateway, 11).from(telemetry), invoked(12).from(telemetry)}, "2 3"},
		"another product's denial": {
			[]entry{quote, deny(dlp, 11).from(&model.Producer{Name: "other", MayQuoteTool: true}), invoked(12).from(telemetry)}, "2 3",
		},
	} {
		if got := lines(oneCall(t, nil, c.entries...).Records...); got != c.want {
			t.Errorf("%s: the lines %q are kept, and not %q", name, got, c.want)
		}
	}
}

func TestWhichRecordsNameTheToolThatTheAgentAskedFor(t *testing.T) {
	for name, c := range map[string]struct {
		record entry
		want   string
	}{
		"its note":                   {note().from(transcript).on("files"), "1"},
		"its receipt":                {invoked(11).from(transcript).on("files"), "1"},
		"no built-in tool":           {note().from(transcript), ""},
		"no server without a tool":   {note().from(transcript).of("").on("files"), ""},
		"no name that may be cut":    {note().from(transcript).on(strings.Repeat("s", shortenedName-len("read"))), ""},
		"no other product's note":    {note().on("files"), ""},
		"no other product's receipt": {invoked(11).on("files"), ""},
	} {
		call := oneCall(t, nil, c.record, allow(gateway, 10).from(transcript).of(""))
		if got := lines(call.AskedFor()...); got != c.want {
			t.Errorf("%s: got the lines %q, want %q", name, got, c.want)
		}
	}
}

func TestAModelSeesNoDifferenceInPunctuation(t *testing.T) {
	if !SameToModel("get.file-2", "get_file_2") {
		t.Error("punctuation tells two names apart")
	}
	for _, letter := range []string{"a", "z", "A", "Z", "0", "9"} {
		if SameToModel("get"+letter, "get_") {
			t.Errorf("%s counts as punctuation", letter)
		}
	}
}
