package calls

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

func TestWhichRecordsAreDroppedAsCopies(t *testing.T) {
	declare := func(answer string) setting {
		return func(e *evidence.Evidence) {
			for i := range e.Files {
				e.Files[i].EqualAllows, e.Files[i].EqualArrivals = answer, answer
			}
		}
	}
	first, stored := allow(gateway, 10).withDigest(1), arrival(tool, 10).shipped()
	forked := func(e entry) entry { return e.from(batched).withDigest(1) }
	for name, c := range map[string]struct {
		change  setting
		reading Reading
		entries []entry
		want    string
	}{
		"an equal line":                          {nil, 0, []entry{first, first}, "1"},
		"no line of another time":                {nil, 0, []entry{first, allow(gateway, 11).withDigest(1)}, "1 2"},
		"a line whose time is loose":             {nil, 0, []entry{forked(allow(gateway, 10)), forked(allow(gateway, 11))}, "1"},
		"no arrival whose time is loose":         {nil, 0, []entry{forked(arrival(tool, 10)), forked(arrival(tool, 11))}, "1 2"},
		"an allow, if declared":                  {declare("copies"), 0, []entry{first, first.withDigest(2)}, "1"},
		"an allow, if read so":                   {nil, AllowCopies, []entry{first, first.withDigest(2)}, "1"},
		"no allow otherwise":                     {nil, Copies, []entry{first, first.withDigest(2)}, "1 2"},
		"no allow that is declared a call":       {declare("calls"), AllowCopies, []entry{first, first.withDigest(2)}, "1 2"},
		"no allow of other arguments":            {declare("copies"), 0, []entry{first.with(pathA), first.withDigest(2).with(pathB)}, "1 2"},
		"no denial that differs":                 {declare("copies"), 0, []entry{deny(gateway, 10).withDigest(1), deny(gateway, 10).withDigest(2)}, "1 2"},
		"a stored arrival, if declared":          {declare("copies"), 0, []entry{stored, stored}, "1"},
		"no stored arrival otherwise":            {nil, 0, []entry{stored, stored}, "1 2"},
		"no arrival in one plain file":           {declare("copies"), 0, []entry{arrival(tool, 10), arrival(tool, 10)}, "1 2"},
		"no receipt by the word on the arrivals": {declare("copies"), 0, []entry{invoked(10).shipped(), invoked(10).shipped()}, "1 2"},
	} {
		var records []*model.Record
		for _, r := range numbered(c.entries) {
			records = append(records, &r)
		}
		call := Call{Evidence: newEvidence(c.change), comparer: new(record.Matcher), reading: c.reading}
		if kept, _ := call.withoutCopies(records); lines(kept...) != c.want {
			t.Errorf("%s: the lines %q are kept, and not %q", name, lines(kept...), c.want)
		}
	}
}

func TestAProxyThatMayHaveSentADeniedCallMakesItAmbiguous(t *testing.T) {
	open, doubted := logged(tool, model.Arrival, model.Unknown, 12), logged(tool, model.Arrival, model.Unknown, 12)
	doubted.Event.Doubted = true
	for name, c := range map[string]struct {
		entries []entry
		want    Status
	}{
		"it was denied":                   {[]entry{deny(gateway, 10), open}, Ambiguous},
		"it was never decided":            {[]entry{open}, Ambiguous},
		"one layer denied it":             {[]entry{deny(dlp, 10), allow(gateway, 11), open}, Ambiguous},
		"the denial was lifted":           {[]entry{deny(gateway, 10), allow(gateway, 11), open}, Judged},
		"the proxy stopped it":            {[]entry{deny(gateway, 10), logged(tool, model.Arrival, model.No, 12)}, Judged},
		"it is known to have run":         {[]entry{deny(gateway, 10), open, invoked(13)}, Judged},
		"the line is reported unreadable": {[]entry{deny(gateway, 10), doubted}, Judged},
	} {
		if got := oneCall(t, nil, c.entries...).Status; got != c.want {
			t.Errorf("%s: the status is %d, and not %d", name, got, c.want)
		}
	}
}

func TestACallTakesTheIDOfItsDecisionAndItsWeakestLink(t *testing.T) {
	early := arrival(tool, 9).under("b-7")
	early.Link = model.Late
	call := oneCall(t, nil, early, allow(gateway, 10).under("d-41"))
	if string(call.ID) != "d-41" || call.Link != model.Late {
		t.Errorf("the call is %s, with the link %d", call.ID, call.Link)
	}
}

func TestTheFirstOfSomeCopiesIsKeptWhateverTheirDigests(t *testing.T) {
	for _, digests := range [][2]uint64{{1, 2}, {2, 1}} {
		made := callsOf(allow(gateway, 10), arrival(tool, 11).withDigest(digests[0]), arrival(otherTool, 11).withDigest(digests[1]))
		c := Call{Evidence: made[0].Evidence, comparer: new(record.Matcher), reading: Copies}
		if kept, _ := c.withoutCopies(made[0].Records); len(kept) != 2 || kept[1].Place.File != tool {
			t.Errorf("with the digests %v, %d records are kept, the last from file %d", digests, len(kept), kept[len(kept)-1].Place.File)
		}
	}
}
