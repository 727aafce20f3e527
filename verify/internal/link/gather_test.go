package link_test

import (
	"testing"
	"time"

	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func TestAnExecutionFitsADecisionInAllThatBothState(t *testing.T) {
	const paired, apart = "1 2 inferred", "1 inferred | 2 inferred"
	linking{}.expect(t, map[string]row{
		"they state only the tool":      {[]entry{allow(10), arrival(11)}, paired},
		"only one states more":          {[]entry{allow(10).by("ada").forTenant("a").with(pathA), arrival(11).inRun("a").inTrace("t")}, paired},
		"another tool":                  {[]entry{allow(10), arrival(11).of("write")}, apart},
		"another actor":                 {[]entry{allow(10).by("ada"), arrival(11).by("bob")}, apart},
		"an address and its login":      {[]entry{allow(10).by("ada@one.example"), arrival(11).by("ada")}, paired},
		"two addresses with one login":  {[]entry{allow(10).by("ada@one.example"), arrival(11).by("ada@two.example")}, apart},
		"another tenant":                {[]entry{allow(10).forTenant("a"), arrival(11).forTenant("b")}, apart},
		"another run":                   {[]entry{allow(10).inRun("a"), arrival(11).inRun("b")}, apart},
		"another trace":                 {[]entry{allow(10).inTrace("a"), arrival(11).inTrace("b")}, apart},
		"other arguments":               {[]entry{allow(10).with(pathA), arrival(11).with(pathB)}, apart},
		"arguments in another spelling": {[]entry{allow(10).with(`{"a":1,"b":2}`), arrival(11).with(`{"b": 2, "a": 1}`)}, paired},
		"another hash":                  {[]entry{allow(10).hashing(pathA), arrival(11).hashing(pathB)}, apart},
		"a hash of unknown recipe":      {[]entry{allow(10).hashing("?"), arrival(11).with(pathA)}, paired},
		"a hash whose recipe another call shows": {
			[]entry{allow(10).hashing(pathB), arrival(11).with(pathA), allow(20).hashing(pathA), arrival(21).with(pathA)}, apart + " | 3 4 inferred",
		},
		"its receipt names another actor": {
			[]entry{allow(10).by("ada"), arrival(11).under("b"), invoked(12).under("b").by("bob")}, "1 inferred | 2 3 inferred",
		},
	})
}

func TestWhichRecordsTakePartInThePairing(t *testing.T) {
	linking{}.expect(t, map[string]row{
		"not the baseline's":                 {[]entry{allow(10), arrival(11).inRun("vanilla")}, "1 inferred | 2 exact"},
		"an allow with an ID and no arrival": {[]entry{allow(10).under("a"), invoked(12).under("a"), arrival(99)}, "1 2 3 late"},
		"not one that has its arrival":       {[]entry{allow(10).under("a"), arrival(11).under("a"), arrival(12)}, "1 2 exact | 3 inferred"},
		"a denial with an ID, near an arrival without": {
			[]entry{deny(10).under("a").of("write"), unsent(10).under("a"), allow(10), arrival(11)}, "1 2 inferred | 3 4 inferred",
		},
		"not one far from it": {
			[]entry{deny(90).under("a").of("write"), unsent(90).under("a"), allow(10), arrival(11)}, "1 2 exact | 3 4 inferred",
		},
		"not one near a mere allow without an ID": {
			[]entry{deny(10).under("a"), unsent(10).under("a"), allow(11)}, "1 2 exact | 3 inferred",
		},
		"any denial, if an arrival has no time": {[]entry{deny(90).under("a"), unsent(90).under("a"), arrival(0)}, "1 2 3 inferred"},
		"a denial that has no time":             {[]entry{deny(0).under("a"), unsent(0).under("a"), arrival(90)}, "1 2 3 inferred"},
		"an agent's receipt, which stands for an allow": {
			[]entry{deny(90).under("a").of("write").from(transcript), invoked(12).under("b").from(transcript), arrival(11)}, "1 inferred | 2 3 vague",
		},
		"its two receipts of one call stand for one allow": {
			[]entry{invoked(11).under("b").from(transcript), invoked(12).under("b").from(transcript), arrival(11), arrival(12), deny(90).of("write")},
			"1 2 3 vague | 4 inferred | 5 inferred",
		},
		"not its receipt of a denied call": {
			[]entry{deny(10).under("a").from(transcript), invoked(12).under("a").from(transcript), arrival(99)}, "1 2 inferred | 3 inferred",
		},
	})
	linking{change: func(e *evidence.Evidence) { e.Settings.Since = time.Unix(100, 0) }}.expect(t, map[string]row{
		"an allow just before the window": {[]entry{allow(99), arrival(100)}, "1 2 inferred"},
		"no records long before it":       {[]entry{allow(10), arrival(11)}, "1 exact | 2 exact"},
	})
}
