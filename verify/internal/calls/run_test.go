package calls

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func recorded(e *evidence.Evidence) {
	withScript(e)
	e.HasRun = true
}

func TestWhichCallsOfARunAreAmbiguous(t *testing.T) {
	explained := func(e entry) entry {
		e.Event.Reason = "it may be another call's"
		return e
	}
	reported, doubt := allow(gateway, 10).from(recorder), explained(invoked(12).from(recorder))
	for name, c := range map[string]struct {
		entries []entry
		want    Status
	}{
		"a reported call":                   {[]entry{explained(allow(gateway, 10).from(recorder)), invoked(12).from(recorder)}, Judged},
		"the recorder doubts it":            {[]entry{reported, doubt}, Ambiguous},
		"it doubts a call that looks usual": {[]entry{reported, arrival(tool, 11), doubt}, Ambiguous},
		"only the doubt is on record":       {[]entry{doubt}, Ambiguous},
		"a proxy's receipt has a reason":    {[]entry{reported, explained(invoked(12))}, Judged},
		"a doubt hides no denial":           {[]entry{deny(gateway, 10).from(recorder), doubt}, Judged},
		"a doubt hides no hold":             {[]entry{hold(gateway, 10).from(recorder), doubt}, Judged},
		"an allow under an unknown ID":      {[]entry{allow(gateway, 10)}, Ambiguous},
		"a silence under an unknown ID":     {[]entry{silence(gateway, 10)}, Judged},
		"the witness has that ID":           {[]entry{allow(gateway, 10), arrival(tool, 11)}, Judged},
	} {
		if got := oneCall(t, recorded, c.entries...).Status; got != c.want {
			t.Errorf("%s: the status is %d, and not %d", name, got, c.want)
		}
	}
}

func TestWhichLoggedNamesStandForTheRunners(t *testing.T) {
	type names struct{ actor, tenant, display string }
	for name, c := range map[string]struct{ logged, want names }{
		"names that contain them":  {names{"test-ada", "acme_dev", ""}, names{"ada", "acme", ""}},
		"names that are declared":  {names{"u-1", "t-1", ""}, names{"ada", "acme", ""}},
		"the user's address":       {names{"u-2", "t-2", "ada@example.com"}, names{"ada", "t-2", "ada@example.com"}},
		"not another's address":    {names{"u-2", "t-2", "bob@example.com"}, names{"u-2", "t-2", "bob@example.com"}},
		"not a part of a word":     {names{"adam", "acme2", ""}, names{"adam", "acme2", ""}},
		"not names that are empty": {names{}, names{}},
	} {
		reported, own := allow(gateway, 10).from(recorder).forTenant("acme"), allow(dlp, 11).by(c.logged.actor).forTenant(c.logged.tenant)
		reported.Party.Display, own.Party.Display = "ada@example.com", c.logged.display
		party := oneCall(t, recorded, reported, own).Decisions[1].Party
		if got := (names{party.Actor, party.Tenant, party.Display}); got != c.want || party.Written != own.Party {
			t.Errorf("%s: got %+v, written as %+v", name, got, party.Written)
		}
	}
}

func TestARunnerThatReportsNoNameLendsNone(t *testing.T) {
	call := oneCall(t, recorded, allow(gateway, 10).from(recorder).by(""), allow(dlp, 11).by("-"))
	if reported, own := call.Decisions[0].Party, call.Decisions[1].Party; own.Actor != "-" || reported.Written != nil {
		t.Errorf("the runner's party is %+v, and the system's %+v", reported, own)
	}
}
