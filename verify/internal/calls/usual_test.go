package calls

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/link"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// mostly returns the usual value, and now and then one of the others.
func mostly[T any](random *rand.Rand, usual T, others ...T) T {
	if random.IntN(16) > 0 {
		return usual
	}
	return others[random.IntN(len(others))]
}

// nearlyUsual makes up the records of an allowed or a denied call, with a few things amiss.
func nearlyUsual(random *rand.Rand) (records []model.Record) {
	effect, roles := model.Yes, []model.Role{model.Decision, model.Arrival, model.Receipt}
	if random.IntN(3) == 0 {
		effect, roles = model.No, []model.Role{model.Decision, model.Receipt}
	}
	roles = mostly(random, roles, roles[1:], roles[:1], roles[:2], append(roles, model.Arrival), append(roles, model.Context))
	session := mostly(random, "", "s1")
	var matcher record.Matcher
	for i, role := range roles {
		tool := mostly(random, "read", "", "write")
		arguments := mostly(random, []byte(`{"a":1}`), nil, []byte(`{"a":2}`))
		records = append(records, model.Record{
			ID:        []byte("r1"),
			Time:      mostly(random, int64(i+1)*1e10, 0, 1e10, 2e10, 9e10),
			Place:     model.Place{File: int(role), Line: i},
			Arguments: matcher.AppendArguments(nil, nil, nil, arguments),
			Party:     &model.Party{Session: mostly(random, session, "", "s2")},
			Event: &model.Event{
				Role: role, Tool: tool, WrittenTool: tool,
				Producer: mostly(random, native, batched, transcript, &model.Producer{Name: "agent", MayQuoteTool: true}),
				Scenario: mostly(random, "", "", "", "c.01"),
				Effect:   mostly(random, effect, model.Yes, model.No, model.Unknown, model.Hold),
				Run:      mostly(random, "run-1", "", "run-2"),
				Started:  role == model.Receipt && mostly(random, false, true),
				Troubled: role == model.Receipt && mostly(random, false, true),
			},
		})
	}
	random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	return records
}

// describe writes every exported field of a call, so that a new one cannot be forgotten.
func describe(c *Call) string {
	var text strings.Builder
	for field, value := range reflect.ValueOf(*c).Fields() {
		if field.IsExported() && field.Type.Kind() != reflect.Pointer {
			fmt.Fprintf(&text, "%s=%v ", field.Name, value)
		}
	}
	return fmt.Sprintln(text.String(), c.Script == nil)
}

func TestTheShortcutMakesTheSameCallAsTheLongWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	e := &evidence.Evidence{Files: make([]evidence.File, model.Private)}
	e.Settings.Config = new(model.Config)
	w := &worker{evidence: e, comparer: new(record.Matcher), survey: new(Survey), Pass: Pass{Search: placeFirst}}
	const rounds = 5000
	shortcuts := 0
	for range rounds {
		group := link.Group{Records: nearlyUsual(random)}
		w.calls = nil
		if !w.addUsual(group) {
			continue
		}
		shortcuts++
		short := describe(w.calls[0])
		w.records = nil
		w.sortOut(group)
		w.addCalls(group, 0)
		if long := describe(w.calls[0]); len(w.calls) != 1 || w.openReadings() != 0 || short != long {
			t.Fatalf("the shortcut made\n%swhere the long way made %d calls, the first\n%s", short, len(w.calls), long)
		}
	}
	if shortcuts < rounds/4 || shortcuts > rounds*3/4 {
		t.Errorf("%d of %d calls took the shortcut, which tests too little of one way", shortcuts, rounds)
	}
}
