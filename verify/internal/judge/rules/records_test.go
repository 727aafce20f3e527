package rules_test

import (
	"slices"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/judge/rules"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func TestWhatIsSaidOfALineInNoCall(t *testing.T) {
	nameless := func(l *logs) { l.add(tool, model.Arrival, model.Yes, 200).ID = nil }
	withoutIDs := func(l *logs) {
		nameless(l)
		l.Files[tool].Records[model.Arrival] = 1
	}
	expect(t, allowedCall, callRows{
		"a secret":                    {func(l *logs) { l.add(gateway, model.Secret, model.Unknown, 0) }, "error secret-exposed exposed"},
		"private data":                {func(l *logs) { l.add(gateway, model.Private, model.Unknown, 0) }, "warning private-data-exposed exposed"},
		"a broken record in any file": {func(l *logs) { l.add(dlp, model.Unreadable, model.Yes, 0) }, "gap record-unreadable unreadable"},
		"other text in a log": {func(l *logs) {
			l.add(dlp, model.Unreadable, model.Unknown, 0)
			l.Files[dlp].IsLog = true
		}, "gap record-unreadable unreadable"},
		"other text in another file": {func(l *logs) { l.add(dlp, model.Unreadable, model.Unknown, 0) }, ""},
		"a record with no ID":        {nameless, "gap record-incomplete no-id"},
		"one that inference left":    {withoutIDs, "gap record-incomplete no-id"},
		"one whose file is reported": {func(l *logs) {
			withoutIDs(l)
			l.HasRun = true
		}, ""},
		"one among records with IDs": {func(l *logs) {
			withoutIDs(l)
			l.HasRun, l.Files[tool].Named[model.Arrival] = true, 1
		}, "gap record-incomplete no-id"},
	})
}

func TestWhatARecordMustSay(t *testing.T) {
	const lacks, silent = "gap record-incomplete lacks-fields", "gap record-incomplete silent-receipt"
	const unwitnessed = "warning denial-unwitnessed unwitnessed"
	without := func(l *logs, f model.Field) { l.decision.Event.Values &^= 1 << f }
	mute := func(l *logs, p *model.Producer, isTroubled bool) {
		l.dropWitness()
		l.receipt.Event.Effect, l.receipt.Event.Producer, l.receipt.Event.Troubled = model.Unknown, p, isTroubled
	}
	expect(t, allowedCall, callRows{
		"a decision has no reason": {func(l *logs) { without(l, model.Reason) }, lacks},
		"its whole file has none": {func(l *logs) {
			without(l, model.Reason)
			l.Files[gateway].Values = 0
		}, ""},
		"its product writes none": {func(l *logs) {
			without(l, model.Reason)
			l.decision.Event.Producer = product
		}, ""},
		"its line is reported already": {func(l *logs) {
			without(l, model.Reason)
			l.decision.Event.Doubted = true
		}, ""},
		"an allow has no tenant": {func(l *logs) {
			without(l, model.Tenant)
			l.decision.Party.Actor = ""
			l.allow(dlp, 101)
		}, lacks},
		"a witness speaks for a receipt": {func(l *logs) { l.receipt.Event.Effect = model.Unknown }, ""},
		"nothing speaks for it":          {func(l *logs) { mute(l, native, false) }, silent},
		"its error is answer enough":     {func(l *logs) { mute(l, native, true) }, ""},
		"the error may be a guard's":     {func(l *logs) { mute(l, guarded, true) }, silent},
	})
	expect(t, deniedCall, callRows{
		"a denial has no tenant": {func(l *logs) { without(l, model.Tenant) }, lacks},
		"its caller is unidentified": {func(l *logs) {
			without(l, model.Tenant)
			l.setActor("")
		}, ""},
		"an error in a native log": {func(l *logs) { mute(l, native, true) }, silent + "; " + unwitnessed},
		"an error in a product's":  {func(l *logs) { mute(l, product, true) }, unwitnessed},
	})
}

func TestWhatMakesACallAmbiguous(t *testing.T) {
	const ambiguous, doubtful = "gap record-ambiguous ", "gap link-ambiguous inferred"
	linked := func(l *logs, link model.Link) { l.each(func(r *model.Record) { r.Link = link }) }
	received := func(l *logs, counts [model.LogRoles]int) {
		l.receipt.Event.Values, l.Files[proxy].Records = 1<<model.ReceivedAt, counts
	}
	expect(t, allowedCall, callRows{
		"its records name two scenarios": {
			func(l *logs) { l.decision.Event.Scenario, l.arrival.Event.Scenario = "c.01", "c.02" }, ambiguous + "unjudged",
		},
		"two logs may be two layers": {func(l *logs) {
			l.deny(dlp, 90)
			l.Files[gateway].Source, l.Files[dlp].Source = "", ""
		}, ambiguous + "reading-unclear"},
		"the allow may precede the call": {func(l *logs) {
			l.deny(gateway, 90)
			l.decision.Time = 102e9
		}, ambiguous + "order-unclear"},
		"it ran, whatever its receipt is": {func(l *logs) { received(l, [...]int{0, 1, 1}) }, ""},
		"its link is inferred":            {func(l *logs) { linked(l, model.Inferred) }, ""},
		"IDs are required": {func(l *logs) {
			linked(l, model.Inferred)
			l.Settings.RequireIDs = true
		}, doubtful},
		"a chain meets that requirement": {func(l *logs) {
			linked(l, model.Chained)
			l.Settings.RequireIDs = true
		}, ""},
		"its link is late":      {func(l *logs) { linked(l, model.Late) }, doubtful},
		"its link is contested": {func(l *logs) { linked(l, model.Contested) }, doubtful},
	})
	expect(t, deniedCall, callRows{
		"a witness says that it received it": {func(l *logs) { received(l, [...]int{0, 1, 1}) }, ambiguous + "role-unclear"},
		"a log of receipts says so":          {func(l *logs) { received(l, [...]int{0, 2, 1}) }, ""},
		"a log of decisions says so":         {func(l *logs) { received(l, [...]int{1, 1, 1}) }, ""},
	})
}

func TestALineThatNamesACallAndGaveNoRecord(t *testing.T) {
	const gap, warning = "gap log-unread may-be-arrival", "warning log-unread may-be-arrival"
	mention := func(l *logs, file int, effect model.Effect) { l.add(file, model.Mention, effect, 0) }
	unsent := func(l *logs) {
		l.drop(l.arrival)
		l.receipt.Event.Effect = model.No
	}
	expect(t, deniedCall, callRows{
		"a witness covers the denial": {func(l *logs) { mention(l, dlp, model.Unknown) }, warning},
		"the line is the witness's":   {func(l *logs) { mention(l, tool, model.Unknown) }, gap},
		"a later line is the witness's": {func(l *logs) {
			mention(l, gateway, model.Unknown)
			mention(l, tool, model.Unknown)
		}, gap},
		"the witness's line denies it": {func(l *logs) {
			mention(l, gateway, model.Unknown)
			mention(l, tool, model.No)
		}, warning},
		"no witness covers it": {func(l *logs) {
			mention(l, dlp, model.Unknown)
			l.dropWitness()
		}, gap + "; warning denial-unwitnessed unwitnessed"},
		"the line denies it too": {func(l *logs) { mention(l, tool, model.No) }, ""},
	})
	expect(t, allowedCall, callRows{
		"it names one that was never sent": {func(l *logs) {
			mention(l, tool, model.Unknown)
			unsent(l)
		}, ""},
		"it denies one that was never sent": {func(l *logs) {
			mention(l, dlp, model.No)
			unsent(l)
		}, ""},
		"the call was allowed":            {func(l *logs) { mention(l, tool, model.Unknown) }, ""},
		"the line denies a call that ran": {func(l *logs) { mention(l, dlp, model.No) }, gap},
		"it denies one that was retried": {func(l *logs) {
			mention(l, dlp, model.No)
			l.deny(gateway, 90)
		}, gap},
		"it denies one with no decision": {func(l *logs) {
			mention(l, dlp, model.No)
			l.drop(l.decision)
		}, "critical executed-without-decision undecided; " + gap},
		"the bypass is known already": {func(l *logs) {
			mention(l, dlp, model.No)
			l.decision.Event.Effect = model.No
		}, "critical denied-but-executed denied"},
		"another call of the ID ran": {func(l *logs) {
			mention(l, tool, model.Unknown)
			setTool(l.deny(gateway, 90), "", "write")
		}, ""},
	})
}

func TestALineThatNamesACrowdedID(t *testing.T) {
	all := rules.BuiltIn()
	check := all[slices.IndexFunc(all, func(r *rules.Rule) bool { return r.ID == rules.Unread })].CheckRecord
	for name, c := range map[string]struct {
		event model.Event
		want  bool
	}{
		"it may be an arrival": {model.Event{Role: model.Mention}, true},
		"it is a denial":       {model.Event{Role: model.Mention, Effect: model.No}, false},
		"it gave a record":     {model.Event{Role: model.Mention, Message: "two keys disagree"}, false},
	} {
		if got := check(allowedCall().Evidence, &model.Record{Event: &c.event}) != nil; got != c.want {
			t.Errorf("%s: it is reported: %t", name, got)
		}
	}
}

func TestWhatAWholeLogLacks(t *testing.T) {
	const unwritten, silent = "gap record-incomplete field-not-written", "gap record-incomplete silent-log"
	decisions := func(b *bundle, keys, values model.FieldSet) {
		b.Files = []evidence.File{{Required: native.Required, Keys: keys, Values: values}}
	}
	receipts := func(b *bundle) {
		b.Files, b.survey.HasReported = []evidence.File{{Records: [...]int{0, 1, 0}}}, false
	}
	expect(t, honestBundle, bundleRows{
		"nothing":                     {func(b *bundle) { decisions(b, 1<<model.Actor, native.Required) }, ""},
		"the actor":                   {func(b *bundle) { decisions(b, 0, native.Required) }, unwritten},
		"two required fields":         {func(b *bundle) { decisions(b, 1<<model.Actor, 1<<model.Verdict) }, unwritten + "; " + unwritten},
		"IDs, where none is inferred": {func(b *bundle) { b.Files, b.HasRun = []evidence.File{{Records: [...]int{0, 0, 1}}, {}}, true }, unwritten},
		"any word on what ran":        {receipts, silent},
		"that, in an agent's own log": {func(b *bundle) {
			receipts(b)
			b.Files[0].LogsDenials = true
		}, ""},
		"that, for calls not judged": {func(b *bundle) {
			receipts(b)
			b.survey.HasReceipted = false
		}, ""},
		"nothing, if one receipt says": {func(b *bundle) {
			receipts(b)
			b.survey.HasReported = true
		}, ""},
		"a known recipe":  {func(b *bundle) { b.survey.Unverifiable.Count = 2 }, "gap arguments-unverifiable unknown-recipe"},
		"a key under ids": {func(b *bundle) { b.summary.UndeclaredKeys = []evidence.Fault{{}} }, "gap link-ambiguous"},
	})
}

func TestWhichLogsMustBeThere(t *testing.T) {
	const nothingToJudge = "gap log-missing nothing-to-judge"
	plainLogs := func() *bundle {
		b := honestBundle()
		b.IsBundle, b.Results = false, nil
		return b
	}
	expect(t, honestBundle, bundleRows{
		"a bundle needs the receipts": {func(b *bundle) { b.Records[model.Receipt] = 0 }, "gap log-missing receipt"},
	})
	noWitness := func(b *bundle) { b.Records[model.Arrival] = 0 }
	expect(t, plainLogs, bundleRows{
		"no receipts": {func(b *bundle) { b.Records[model.Receipt], b.Settings.RequireWitness = 0, true }, "warning log-missing receipt"},
		"no witness":  {noWitness, "warning log-missing fixture"},
		"no witness, though required": {func(b *bundle) {
			noWitness(b)
			b.Settings.RequireWitness = true
		}, "gap log-missing fixture"},
		"no witness, and mute receipts": {func(b *bundle) {
			noWitness(b)
			b.Files[0].Records[model.Receipt], b.survey.HasReported = 1, false
		}, "gap log-missing fixture"},
		"a log is empty": {func(b *bundle) {
			noWitness(b)
			b.Files[0].IsEmptyLog = true
		}, "gap log-missing fixture"},
		"a log gave no record": {func(b *bundle) {
			noWitness(b)
			b.Files[0].IsReadInVain = true
		}, "gap log-missing fixture"},
		"no decisions":                 {func(b *bundle) { b.Records[model.Decision] = 0 }, "gap log-missing decision"},
		"only decisions":               {func(b *bundle) { b.Records = [...]int{1, 0, 0} }, "gap log-missing receipt; gap log-missing fixture"},
		"every call is left out":       {func(b *bundle) { b.survey.ByStatus = [4]int{calls.Outside: 1} }, nothingToJudge},
		"every call is the baseline's": {func(b *bundle) { b.survey.ByStatus = [4]int{calls.Baseline: 1} }, nothingToJudge},
		"every record is left out":     {func(b *bundle) { b.survey.ByStatus, b.survey.LeftOut = [4]int{}, 1 }, nothingToJudge},
		"no record makes a call":       {func(b *bundle) { b.survey.ByStatus = [4]int{} }, ""},
		"one call is left to judge":    {func(b *bundle) { b.survey.ByStatus[calls.Outside] = 1 }, ""},
		"one call is ambiguous":        {func(b *bundle) { b.survey.ByStatus = [4]int{calls.Outside: 1, calls.Ambiguous: 1} }, ""},
	})
}

func TestWhatAPassRestsOn(t *testing.T) {
	for name, c := range map[string]struct {
		arrivals int
		totals   calls.Totals
		want     finding.Basis
	}{
		"a witness covers each denial": {1, calls.Totals{}, finding.Witnessed},
		"it misses one":                {1, calls.Totals{HasUnwitnessed: true}, finding.SelfReported},
		"only receipts say what ran":   {0, calls.Totals{HasReported: true}, finding.SelfReported},
		"nothing does":                 {0, calls.Totals{HasReceipted: true}, finding.NoBasis},
	} {
		b := honestBundle()
		b.Records[model.Arrival], b.survey.Totals = c.arrivals, c.totals
		if got := b.summary.Basis(); got != c.want {
			t.Errorf("%s: the basis is %s", name, got)
		}
	}
}
