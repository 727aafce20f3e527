package calls

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

func TestWhichRecordsAreExecutions(t *testing.T) {
	backend, guarded := &model.Producer{Name: "backend", OneArrival: true}, &model.Producer{Name: "guarded", HoldsGuard: true}
	outer, inner := &model.Producer{Name: "mesh", OuterHop: true}, &model.Producer{Name: "mesh"}
	line := func(second int, message string) entry { return arrival(tool, second).from(backend).worded(message) }
	stopped := func(second int) entry { return logged(tool, model.Arrival, model.No, second) }
	certain := started(10)
	certain.Event.Values = 1 << model.Invoked
	for name, c := range map[string]struct {
		entries         []entry
		want, unarrived string
	}{
		"an arrival, and not its receipt":           {[]entry{arrival(tool, 10), invoked(11)}, "1", ""},
		"a receipt that outnumbers the arrivals":    {[]entry{arrival(tool, 10), invoked(11), invoked(20)}, "1 3", "3"},
		"the first receipt, if it had no arrival":   {[]entry{invoked(9), arrival(tool, 10), invoked(11)}, "1 2", "1"},
		"a receipt at the instant of its arrival":   {[]entry{arrival(tool, 10), invoked(10), invoked(11)}, "1 3", "3"},
		"the receipt of an error, before others":    {[]entry{arrival(tool, 10), failed(11), invoked(12)}, "1 2", "2"},
		"an arrival that follows its receipts":      {[]entry{invoked(8), invoked(9), arrival(tool, 10)}, "2 3", "2"},
		"no receipt that says not invoked":          {[]entry{unsent(10)}, "", ""},
		"a start and its end, once":                 {[]entry{started(10), invoked(11)}, "1", "1"},
		"a start and its progress, once":            {[]entry{started(10), started(11).saying("running")}, "1", "1"},
		"two starts, twice":                         {[]entry{started(10), started(11), invoked(12)}, "1 2", "1 2"},
		"two ends, twice":                           {[]entry{started(10), invoked(11), invoked(12)}, "2 3", "2 3"},
		"no start that is withdrawn":                {[]entry{started(10), unsent(11)}, "", ""},
		"a start that itself says invoked":          {[]entry{certain, unsent(11)}, "1", "1"},
		"the source that saw the most":              {[]entry{arrival(dlp, 9), arrival(gateway, 10), arrival(gateway, 11)}, "2 3", ""},
		"that source, though the other is first":    {[]entry{arrival(gateway, 9), arrival(dlp, 10), arrival(dlp, 11)}, "2 3", ""},
		"in a tie, the earlier source":              {[]entry{arrival(gateway, 9), arrival(dlp, 10)}, "1", ""},
		"in a tie, the other earlier source":        {[]entry{arrival(dlp, 9), arrival(gateway, 10)}, "1", ""},
		"in a tie, the source with times":           {[]entry{arrival(dlp, 0), arrival(gateway, 10)}, "2", ""},
		"in a tie, the other source with times":     {[]entry{arrival(gateway, 0), arrival(dlp, 10)}, "2", ""},
		"a backend's two lines, once":               {[]entry{line(10, "begin"), line(11, "end")}, "1", ""},
		"its repeated line, twice":                  {[]entry{line(10, "begin"), line(11, "end"), line(12, "end")}, "2 3", ""},
		"its lines with other arguments, twice":     {[]entry{line(10, "begin").with(pathA), line(11, "end").with(pathB)}, "1 2", ""},
		"any other log's two lines, twice":          {[]entry{arrival(tool, 10).worded("begin"), arrival(tool, 11).worded("end")}, "1 2", ""},
		"no outer hop that the next one stopped":    {[]entry{arrival(tool, 10).from(outer), stopped(11).from(inner)}, "", ""},
		"an outer hop that another product stopped": {[]entry{arrival(tool, 10).from(outer), stopped(11)}, "1", ""},
		"an outer hop beside a receipt":             {[]entry{arrival(tool, 10).from(outer), unsent(11).from(inner)}, "1", ""},
		"the inner hop, and not the outer":          {[]entry{arrival(tool, 10).from(outer), arrival(tool, 11).from(inner)}, "2", ""},
		"outer hops that the next one missed": {
			[]entry{arrival(tool, 9).from(outer), arrival(tool, 10).from(outer), stopped(11).from(inner)}, "1 2", "",
		},
		"a guard's receipt of an allowed call": {[]entry{allow(gateway, 9), invoked(10).from(guarded)}, "2", "2"},
		"no guard's receipt without an allow":  {[]entry{invoked(10).from(guarded)}, "", ""},
		"no guard's receipt beside a denial":   {[]entry{allow(gateway, 8), deny(dlp, 9), invoked(10).from(guarded)}, "", ""},
	} {
		call := oneCall(t, nil, c.entries...)
		if got, unarrived := lines(call.Executions...), lines(call.Unarrived...); got != c.want || unarrived != c.unarrived {
			t.Errorf("%s: the lines %q ran and %q never arrived; want %q and %q", name, got, unarrived, c.want, c.unarrived)
		}
	}
}

func TestHowManyAttemptsHaveAReceipt(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		want    int
	}{
		"no receipt":                      {[]entry{arrival(tool, 10)}, 0},
		"one receipt":                     {[]entry{invoked(10)}, 1},
		"a start and its end":             {[]entry{started(10), invoked(11)}, 1},
		"a start and its progress":        {[]entry{started(10), started(11).saying("running")}, 1},
		"two starts":                      {[]entry{started(10), started(11)}, 2},
		"two sources' accounts of one":    {[]entry{invoked(10).in(gateway), invoked(11).in(dlp)}, 1},
		"a copy, which may be an attempt": {[]entry{invoked(10).withDigest(7), invoked(10).withDigest(7)}, 2},
		"a copy in an agent's transcript": {[]entry{invoked(10).from(transcript).withDigest(7), invoked(10).from(transcript).withDigest(7)}, 1},
		"the receipt of a denial":         {[]entry{deny(gateway, 9), unsent(10)}, 0},
		"that receipt, and a retry's":     {[]entry{deny(gateway, 9), unsent(10), allow(gateway, 11), invoked(12)}, 1},
	} {
		if got := oneCall(t, nil, c.entries...).MostReceipts(); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestWhichRepeatsFollowTrouble(t *testing.T) {
	for name, c := range map[string]struct {
		entries []entry
		want    int
	}{
		"the first attempt failed":       {[]entry{arrival(tool, 10), failed(11), arrival(tool, 20), invoked(21)}, 1},
		"only the last attempt failed":   {[]entry{arrival(tool, 10), invoked(11), arrival(tool, 20), failed(21)}, 0},
		"the receipts' clock is ahead":   {[]entry{arrival(tool, 10), arrival(tool, 20), failed(30), invoked(31)}, 1},
		"the repeat has other arguments": {[]entry{arrival(tool, 10).with(pathA), failed(11), arrival(tool, 20).with(pathB), invoked(21)}, 0},
		"a lone error between the two":   {[]entry{arrival(tool, 10), failed(10), arrival(tool, 20)}, 1},
		"a lone success between the two": {[]entry{arrival(tool, 10), invoked(11), arrival(tool, 20)}, 0},
		"a lone error before both":       {[]entry{failed(5), arrival(tool, 10), arrival(tool, 20)}, 0},
		"a lone error of the repeat":     {[]entry{arrival(tool, 10), arrival(tool, 20), failed(20)}, 0},
		"one error, and two repeats":     {[]entry{arrival(tool, 10), failed(11), arrival(tool, 20), arrival(tool, 30)}, 1},
		"a start, and nothing that ran":  {[]entry{started(10), unsent(11)}, 0},
	} {
		if got := len(oneCall(t, nil, c.entries...).Retries()); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
