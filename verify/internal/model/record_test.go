package model

import (
	"cmp"
	"testing"
)

func TestARoleIsALogARemarkOrContext(t *testing.T) {
	type kind struct {
		name            string
		isLog, isRemark bool
	}
	for role, want := range map[Role]kind{
		Decision:   {"decision", true, false},
		Receipt:    {"receipt", true, false},
		Arrival:    {"fixture", true, false},
		Unreadable: {"unreadable", false, true},
		Secret:     {"secret", false, true},
		Mention:    {"mention", false, true},
		Private:    {"private", false, true},
		Context:    {"context", false, false},
	} {
		if got := (kind{role.String(), role.IsLog(), role.IsRemark()}); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestEveryReasonToDoubtALinkMakesItAmbiguous(t *testing.T) {
	for l, want := range map[Link]string{
		Exact: "exact", Chained: "chained", Inferred: "inferred",
		Late: "ambiguous", Vague: "ambiguous", Pooled: "ambiguous", Contested: "ambiguous", Refused: "ambiguous",
	} {
		if got := l.Strength(); got != want {
			t.Errorf("link %d is %s, and not %s", l, got, want)
		}
	}
}

func TestOnlyTheTimeOfTheEventCounts(t *testing.T) {
	exact, loose := &Event{Producer: new(Producer)}, &Event{Producer: &Producer{LooseTime: true}}
	for name, c := range map[string]struct {
		record Record
		want   bool
	}{
		"an exact time": {Record{Time: 1, Event: exact}, true},
		"no time":       {Record{Event: exact}, false},
		"a loose time":  {Record{Time: 1, Event: loose}, false},
	} {
		if got := c.record.IsTimed(); got != c.want {
			t.Errorf("%s: timed is %t", name, got)
		}
	}
}

func TestWhichArrivalsMayBeChatter(t *testing.T) {
	native := &Producer{IsNative: true}
	for name, c := range map[string]struct {
		event Event
		want  bool
	}{
		"a message and no received_at": {Event{Role: Arrival, Producer: native, Message: "calling"}, true},
		"a message and received_at":    {Event{Role: Arrival, Producer: native, Message: "calling", Values: 1 << ReceivedAt}, false},
		"no message":                   {Event{Role: Arrival, Producer: native}, false},
		"a product's line":             {Event{Role: Arrival, Producer: new(Producer), Message: "calling"}, false},
		"a decision":                   {Event{Role: Decision, Producer: native, Message: "calling"}, false},
	} {
		if got := (&Record{Event: &c.event}).IsChatter(); got != c.want {
			t.Errorf("%s: chatter is %t", name, got)
		}
	}
}

func TestPlacesAreOrderedByFileThenLineThenRecord(t *testing.T) {
	places := []Place{{0, 9, 9}, {1, 1, 9}, {1, 2, 0}, {1, 2, 1 << 63}}
	for i, p := range places {
		for j, q := range places {
			if got := p.Compare(q); cmp.Compare(got, 0) != cmp.Compare(i, j) {
				t.Errorf("%v against %v gives %d", p, q, got)
			}
		}
	}
}

func TestALoginIsAnAddressWithoutItsDomain(t *testing.T) {
	for actor, want := range map[string]string{"ada@example.com": "ada", "ada": "ada", "": ""} {
		if got := Login(actor); got != want {
			t.Errorf("%q has the login %q", actor, got)
		}
	}
}

func TestWhatCountsAsGivingTheDecision(t *testing.T) {
	for name, c := range map[string]struct {
		event Event
		want  FieldSet
	}{
		"an allowed flag":     {Event{Values: 1 << Allowed}, 1<<Allowed | 1<<Verdict},
		"a dropped answer":    {Event{Values: 1 << Tool, Doubted: true}, 1<<Tool | 1<<Verdict},
		"a flag that is null": {Event{Keys: 1 << Allowed, Values: 1 << Tool}, 1 << Tool},
	} {
		if got := c.event.Given(); got != c.want {
			t.Errorf("%s: it gives %v", name, got.Names())
		}
	}
}

func TestWhatARecordCountsAs(t *testing.T) {
	type counts struct{ allow, denial, execution bool }
	for _, c := range []struct {
		role   Role
		effect Effect
		want   counts
	}{
		{Decision, Yes, counts{allow: true}},
		{Decision, NoObjection, counts{allow: true}},
		{Decision, No, counts{denial: true}},
		{Decision, Hold, counts{denial: true}},
		{Decision, Unknown, counts{}},
		{Receipt, Yes, counts{execution: true}},
		{Receipt, No, counts{}},
		{Arrival, Yes, counts{execution: true}},
		{Arrival, Unknown, counts{}},
		{Context, Yes, counts{}},
		{Mention, Yes, counts{}},
	} {
		r := &Record{Event: &Event{Role: c.role, Effect: c.effect}}
		if got := (counts{r.IsAllow(), r.IsDenial(), r.IsExecution()}); got != c.want {
			t.Errorf("a %s with the effect %d counts as %+v", c.role, c.effect, got)
		}
	}
}
