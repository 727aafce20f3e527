package calls

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func TestWhoseArgumentsAnExecutionMustHave(t *testing.T) {
	ran := func(arguments string) entry { return arrival(tool, 11).with(arguments) }
	for name, c := range map[string]struct {
		entries []entry
		want    model.Effect
	}{
		"none, if the decision has none":     {[]entry{allow(gateway, 10), ran(pathA)}, model.Unknown},
		"none, if the arrival has none":      {[]entry{allow(gateway, 10).with(pathA), arrival(tool, 11)}, model.Unknown},
		"those that a hash stands for":       {[]entry{allow(gateway, 10).hashing(pathA), ran(pathA)}, model.Yes},
		"no others than the hash stands for": {[]entry{allow(gateway, 10).hashing(pathA), ran(pathB)}, model.No},
		"those of any source's allow":        {[]entry{allow(dlp, 9).with(pathA), allow(gateway, 10).with(pathB), ran(pathB)}, model.Yes},
		"not those of a late allow":          {[]entry{allow(dlp, 9).with(pathA), ran(pathB), allow(gateway, 20).with(pathB)}, model.No},
		"those of an allow with a loose time": {
			[]entry{allow(dlp, 9).with(pathA), ran(pathB), allow(gateway, 20).from(batched).with(pathB)}, model.Yes,
		},
		"those of any allow, at no known time": {
			[]entry{allow(dlp, 1).with(pathA), invoked(0).with(pathB), allow(gateway, 20).with(pathB)}, model.Yes,
		},
		"those of a late allow, if it is alone": {[]entry{ran(pathA), allow(gateway, 20).with(pathB)}, model.No},
		"not those of a denial beside an allow": {[]entry{deny(dlp, 9).with(pathB), allow(gateway, 10).with(pathA), ran(pathB)}, model.No},
		"none, if only that denial has any":     {[]entry{deny(gateway, 9).with(pathB), allow(gateway, 10), ran(pathA)}, model.Unknown},
		"those of a lone denial":                {[]entry{deny(gateway, 9).with(pathA), ran(pathA)}, model.Yes},
		"those that were held":                  {[]entry{hold(gateway, 9).with(pathA), allow(dlp, 10), ran(pathB)}, model.No},
		"in the receipt too":                    {[]entry{allow(gateway, 10).with(pathA), ran(pathA), invoked(12).with(pathB)}, model.No},
		"not in a receipt of no execution":      {[]entry{allow(gateway, 10).with(pathA), ran(pathA), unsent(12).with(pathB)}, model.Yes},
		"those that the agent sent":             {[]entry{ran(pathB), invoked(12).from(transcript).with(pathA)}, model.No},
		"none, if only the agent has any":       {[]entry{arrival(tool, 11), invoked(12).from(transcript).with(pathA)}, model.Unknown},
		"not those of a proxy's receipt":        {[]entry{ran(pathB), invoked(12).with(pathA)}, model.Unknown},
	} {
		call := oneCall(t, nil, c.entries...)
		if got := call.Arguments.Fit; got != c.want {
			t.Errorf("%s: the fit is %d, and not %d", name, got, c.want)
		}
		if got := slices.ContainsFunc(filter(call.Records, (*model.Record).IsExecution), call.HasOtherArguments); got != (c.want == model.No) {
			t.Errorf("%s: an execution has other arguments: %t", name, got)
		}
	}
}

func TestWhatRulesOutAnUnknownRecipe(t *testing.T) {
	vouched := func(e *evidence.Evidence) { e.Files[gateway].HasKnownRecipe = true }
	hashed, own := allow(gateway, 10).hashing(pathA), &model.Producer{Name: "own", KnownRecipe: true}
	other := func(decision, arrived entry) []entry { return []entry{decision.under("r2"), arrived.under("r2")} }
	fitsClear := other(allow(gateway, 20).hashing(pathA), arrival(tool, 21).with(pathA))
	fitsHash := other(allow(gateway, 20).hashing(pathA), arrival(tool, 21).hashing(pathA))
	inClear, asHash := arrival(tool, 11).with(pathB), arrival(tool, 11).hashing(pathB)
	for name, c := range map[string]struct {
		change            setting
		decision, arrived entry
		others            []entry
		want              bool
	}{
		"nothing":                          {nil, hashed, inClear, nil, true},
		"arguments in clear on both sides": {nil, allow(gateway, 10).with(pathA), inClear, nil, false},
		"the user's word":                  {vouched, hashed, inClear, nil, false},
		"govverify's own hash":             {nil, allow(gateway, 10).from(own).hashing(pathA), inClear, nil, false},
		"a hash of that log that fits":     {nil, hashed, inClear, fitsClear, false},
		"no hash of another log":           {nil, allow(dlp, 10).hashing(pathA), inClear, fitsClear, true},
		"no hash of an empty object":       {nil, hashed, inClear, other(allow(gateway, 20).hashing(`{}`), arrival(tool, 21).with(`{}`)), true},
		"no hash that only fits a hash":    {nil, hashed, inClear, fitsHash, true},
		"that hash, if two hashes differ":  {nil, hashed, asHash, fitsHash, false},
		"a witness's hash that fits": {
			nil, allow(gateway, 10).with(pathA), asHash, other(allow(gateway, 20).with(pathA), arrival(tool, 21).hashing(pathA)), false,
		},
		"no witness's hash of an empty one": {
			nil, allow(gateway, 10).with(pathA), asHash, other(allow(gateway, 20).with(`{}`), arrival(tool, 21).hashing(`{}`)), true,
		},
	} {
		got, survey := visited(t, c.change, (*Call).MayBeRecipe, append([]entry{c.decision, c.arrived}, c.others...)...)
		if got != c.want || (survey.Unverifiable.Count == 1) != c.want {
			t.Errorf("%s: it may be the recipe: %t, and %d calls are unverifiable", name, got, survey.Unverifiable.Count)
		}
	}
}

func TestArgumentsAreComparedByValue(t *testing.T) {
	for arrived, want := range map[string]model.Effect{
		`{"b": 2, "a": 1}`: model.Yes, `{"a":1,"b":3}`: model.No, `{"a":1}`: model.No,
	} {
		made := callsOf(allow(gateway, 10).with(`{"a":1,"b":2}`), arrival(tool, 11).with(arrived))
		if len(made) != 1 || made[0].Arguments.Fit != want {
			t.Errorf("%s: the fit is %d, and not %d", arrived, made[0].Arguments.Fit, want)
		}
	}
}
