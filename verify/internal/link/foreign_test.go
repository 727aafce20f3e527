package link_test

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func TestWhichIDsAreChained(t *testing.T) {
	t.Parallel()
	linking{}.expect(t, map[string]row{
		"one ID needs no chain":      {[]entry{allow(10).under("a"), arrival(11).under("a")}, "1 2 exact"},
		"a record holds both":        {[]entry{allow(10).under("a"), arrival(11).under("b").alias("a")}, "1 2 chained"},
		"a third log holds both":     {[]entry{deny(10).under("a"), note(10).under("a").alias("b"), arrival(11).under("b")}, "1 2 3 chained"},
		"a record has only an alias": {[]entry{allow(10).under("a"), arrival(99).alias("a")}, "1 2 chained"},
		"one decision ran under two IDs": {
			[]entry{allow(10).under("a"), arrival(11).under("b").alias("a"), arrival(12).under("c").alias("a")}, "1 2 3 chained",
		},
		"one log decided twice under one": {[]entry{deny(9).under("a"), allow(10).under("a"), arrival(11).under("b").alias("a")}, "1 2 3 chained"},
		"two products decided":            {[]entry{allow(10).under("a"), deny(10).under("b").from(engine).alias("a")}, "1 2 chained"},
		"two streams decided":             {[]entry{allow(10).under("a").inStream("in"), deny(10).under("b").inStream("out").alias("a")}, "1 2 chained"},
		"two logs decided":                {[]entry{allow(10).under("a").alias("b"), allow(10).under("b").elsewhere()}, "1 2 chained"},
		"one log decided under two": {
			[]entry{allow(10).under("a").alias("s"), deny(11).under("b").alias("s"), arrival(12).under("a")}, "1 3 refused | 2 refused",
		},
		"one log saw two, undecided": {[]entry{arrival(10).under("a").alias("s"), arrival(11).under("b").alias("s")}, "1 refused | 2 refused"},
		"two logs saw one, undecided": {
			[]entry{arrival(10).under("a"), invoked(11).under("b").alias("a"), note(12).under("c").alias("a"), note(12).under("d").alias("a")}, "1 2 3 4 chained",
		},
	})
}

func TestAnEnginesOwnIDIsFollowedIntoAnyOtherLog(t *testing.T) {
	own := func(e *evidence.Evidence) {
		e.Files[gateway].HasOnlyOwnAliases, e.Files[otherGateway].HasOnlyOwnAliases = true, true
	}
	shared := []entry{allow(20).under("b").alias("e"), allow(21).under("b").elsewhere(), arrival(22).under("b")}
	linking{change: own}.expect(t, map[string]row{
		"the tool logs the engine's ID": {[]entry{allow(10).under("a").alias("d"), arrival(99).under("d")}, "1 2 chained"},
		"a layer denies under it, and logs other calls under theirs": {
			append([]entry{allow(10).under("a").alias("d"), deny(11).under("d").elsewhere(), arrival(12).under("a")}, shared...),
			"1 2 3 chained | 4 5 6 exact",
		},
		"that layer has an ID of its own too": {
			append([]entry{allow(10).under("a").alias("d"), deny(11).under("d").alias("x").elsewhere(), arrival(12).under("a")}, shared...),
			"1 2 3 chained | 4 5 6 exact",
		},
		"one log counts its decisions and its requests alike": {
			[]entry{allow(10).under("1").alias("2"), arrival(11).under("1"), allow(20).under("2").alias("3"), arrival(21).under("2")},
			"1 2 exact | 3 4 exact",
		},
	})
}

func TestATracesIDJoinsNoCallsThatHaveIDsOfTheirOwn(t *testing.T) {
	inTrace := func(e entry) entry { return e.under("t").inTrace("t") }
	linking{}.expect(t, map[string]row{
		"only the gateway has it": {
			[]entry{inTrace(allow(10)).alias("a"), inTrace(deny(30)).alias("b"), arrival(11).under("a")}, "1 3 exact | 2 exact",
		},
		"the tool has it too": {[]entry{inTrace(allow(10)).alias("a"), inTrace(arrival(11))}, "1 2 exact"},
		"a record has no other ID": {
			[]entry{inTrace(allow(10)).alias("a"), inTrace(deny(30)), arrival(11).under("a")}, "1 3 exact | 2 exact",
		},
	})
}

func TestOnlyALogThatSharesNoIDIsPairedByCounting(t *testing.T) {
	linking{}.expect(t, map[string]row{
		"the logs share none": {[]entry{allow(10).under("a"), arrival(11).under("b")}, "1 2 inferred"},
		"the logs share one": {
			[]entry{allow(10).under("a"), arrival(11).under("b"), allow(20).under("c"), arrival(21).under("c")}, "1 exact | 2 exact | 3 4 exact",
		},
		"only the receipts share one": {
			[]entry{allow(10).under("a"), invoked(12).under("a"), arrival(11).under("b")}, "1 2 3 inferred",
		},
		"the outcomes share one with each other": {
			[]entry{allow(10).under("a"), arrival(11).under("b"), invoked(12).under("b")}, "1 2 3 inferred",
		},
		"context shares nothing": {[]entry{allow(10).under("a"), note(10).under("a"), arrival(11).under("b")}, "1 2 3 inferred"},
		"the tool's log has only the baseline": {
			[]entry{deny(10).under("a"), unsent(10).under("a"), arrival(11).under("b").inRun("vanilla")}, "1 2 exact | 3 exact",
		},
		"an agent has the only log": {
			[]entry{deny(10).under("a").from(transcript), invoked(11).under("b").from(transcript)}, "1 exact | 2 exact",
		},
	})
	linking{change: func(e *evidence.Evidence) { e.HasRun = true }}.expect(t, map[string]row{
		"a run links its own calls": {[]entry{allow(10).under("a"), arrival(11).under("b"), arrival(12)}, "1 exact | 2 exact | 3 exact"},
	})
}
