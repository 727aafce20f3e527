package calls

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

// declaring makes the tool's log that of a witness, which watched from second 5 to second 50.
func declaring(post evidence.Coverage) setting {
	post.From, post.To = 5e9, 50e9
	return func(e *evidence.Evidence) {
		e.Files[tool].Covers, e.Witnesses.Declaring = []evidence.Coverage{post}, []int{tool}
	}
}

// undeclaring gives the evidence logs of arrivals that declare nothing.
func undeclaring(witnesses evidence.Witnesses) setting {
	return func(e *evidence.Evidence) { e.Witnesses, e.Records[model.Arrival] = witnesses, 1 }
}

func TestWhichDenialsAWitnessCovers(t *testing.T) {
	read, server := map[string]bool{"read": true}, &model.Producer{Name: "mcp", OwnServerOnly: true}
	general, mcp := undeclaring(evidence.Witnesses{HasGeneral: true}), undeclaring(evidence.Witnesses{HasMCP: true})
	listsRead, listsNothing := declaring(evidence.Coverage{Tools: []string{"read"}}), declaring(evidence.Coverage{})
	inBundle := func(e *evidence.Evidence) {
		listsNothing(e)
		e.Witnesses.BenchmarkTools = read
	}
	denied, unseen := deny(gateway, 10), invoked(20).under("r2")
	seen := func() entry { return arrival(tool, 30).under("r3") }
	servesFiles := []entry{allow(gateway, 29).under("r3").of("list").on("files"), seen().of("list")}
	for name, c := range map[string]struct {
		change  setting
		entries []entry
		want    bool
	}{
		"no witness":                          {nil, []entry{denied}, false},
		"one that declares nothing":           {general, []entry{denied}, true},
		"the tool ran, and never arrived":     {general, []entry{denied, unseen}, false},
		"another tool ran, and never arrived": {general, []entry{denied, invoked(20).under("r2").of("write")}, true},
		"the tool also arrived once":          {general, []entry{denied, unseen, seen()}, true},
		"the tool is the benchmark's":         {undeclaring(evidence.Witnesses{HasGeneral: true, BenchmarkTools: read}), []entry{denied, unseen}, true},
		"a server that saw the tool":          {mcp, []entry{denied, seen().from(server)}, true},
		"a server that saw another tool":      {mcp, []entry{denied, seen().from(server).of("write")}, false},
		"a server in a bundle":                {undeclaring(evidence.Witnesses{HasMCP: true, BenchmarkTools: read}), []entry{denied}, true},
		"one that lists the tool":             {listsRead, []entry{denied}, true},
		"it was not there yet":                {listsRead, []entry{deny(gateway, 4), unsent(6)}, false},
		"it was gone":                         {listsRead, []entry{deny(gateway, 51)}, false},
		"the denial has no time":              {listsRead, []entry{deny(gateway, 0)}, false},
		"its receipt has a time":              {listsRead, []entry{deny(gateway, 0), unsent(10)}, true},
		"an engine's action is no tool":       {listsRead, []entry{deny(gateway, 10).from(engine)}, false},
		"the agent's note names the tool":     {listsRead, []entry{deny(gateway, 10).from(transcript).of(""), note().from(transcript)}, true},
		"one that lists other tools":          {listsNothing, []entry{denied}, false},
		"it saw the tool":                     {listsNothing, []entry{denied, seen()}, true},
		"it saw a call without a tool":        {listsNothing, []entry{deny(gateway, 10).of(""), seen().of("")}, false},
		"it lies in a bundle":                 {inBundle, []entry{denied}, true},
		"one that watches all tools":          {declaring(evidence.Coverage{AllTools: true}), []entry{denied}, true},
		"one at the call's server":            {declaring(evidence.Coverage{Server: "files"}), []entry{deny(gateway, 10).on("files")}, true},
		"the receipt names that server":       {declaring(evidence.Coverage{Server: "files"}), []entry{denied, unsent(11).on("files")}, true},
		"it names it for another tool":        {declaring(evidence.Coverage{Server: "files"}), []entry{denied, unsent(11).of("list").on("files")}, false},
		"one at another server": {
			declaring(evidence.Coverage{Server: "mail", Tools: []string{"read"}}), []entry{deny(gateway, 10).on("files")}, false,
		},
		"the call names no server":            {declaring(evidence.Coverage{Server: "mail", Tools: []string{"read"}}), []entry{denied}, true},
		"the witness names no server":         {listsRead, []entry{deny(gateway, 10).on("files")}, true},
		"the server's calls arrive there":     {listsNothing, append([]entry{deny(gateway, 10).on("files")}, servesFiles...), true},
		"another server's calls arrive there": {listsRead, append([]entry{deny(gateway, 10).on("mail")}, servesFiles...), false},
	} {
		got, survey := visited(t, c.change, (*Call).IsWitnessed, c.entries...)
		if got != c.want || survey.HasUnwitnessed == c.want {
			t.Errorf("%s: the call is witnessed: %t, and some denial is not: %t", name, got, survey.HasUnwitnessed)
		}
	}
}

func TestABypassRestsOnNobodysWord(t *testing.T) {
	for name, entries := range map[string][]entry{
		"a certain one":  {deny(gateway, 10), invoked(11)},
		"an unclear one": {deny(gateway, 10), invoked(11), allow(gateway, 12)},
	} {
		if oneCall(t, nil, entries...).RestsOnOwnWord() {
			t.Errorf("%s: the denial seems to have held", name)
		}
	}
}

func TestWhichArrivalsReachedTheWrongServer(t *testing.T) {
	ask := func(c *Call) string {
		arrival, _, reached := c.Misrouted()
		if arrival == nil {
			return ""
		}
		return reached
	}
	confirming := []entry{allow(gateway, 20).under("r2").on("my.files"), arrival(tool, 21).under("r2")}
	for name, c := range map[string]struct {
		decision entry
		second   int
		others   []entry
		want     string
	}{
		"it was meant for another":            {allow(gateway, 10).on("mail"), 11, confirming, "my.files"},
		"no call confirms the witness's name": {allow(gateway, 10).on("mail"), 11, nil, ""},
		"it was meant for that one":           {allow(gateway, 10).on("my_files"), 11, confirming, ""},
		"it names no server":                  {allow(gateway, 10), 11, confirming, ""},
		"the witness had left that post":      {allow(gateway, 10).on("mail"), 60, confirming, ""},
	} {
		entries := append([]entry{c.decision, arrival(tool, c.second)}, c.others...)
		if got, _ := visited(t, declaring(evidence.Coverage{Server: "my.files"}), ask, entries...); got != c.want {
			t.Errorf("%s: it reached %q, and not %q", name, got, c.want)
		}
	}
}
