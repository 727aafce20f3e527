package rules_test

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
)

func TestWhatRanAgainstWhatWasDecided(t *testing.T) {
	const unclear = "gap record-ambiguous order-unclear"
	retry := func(l *logs) {
		l.receipt.Event.Troubled = true
		l.runAgain(110)
	}
	expect(t, allowedCall, callRows{
		"it was allowed":               {func(*logs) {}, ""},
		"it was denied":                {func(l *logs) { l.decision.Event.Effect = model.No }, "critical denied-but-executed denied"},
		"it was held":                  {func(l *logs) { l.decision.Event.Effect = model.Hold }, "critical denied-but-executed denied"},
		"a denial was lifted":          {func(l *logs) { l.deny(gateway, 90) }, ""},
		"the allow is within the skew": {func(l *logs) { l.decision.Time = 103e9 }, ""},
		"the allow is late":            {func(l *logs) { l.decision.Time = 104e9 }, "error executed-before-decision early"},
		"it ran twice":                 {func(l *logs) { l.runAgain(110) }, "error executed-twice repeated"},
		"it was allowed twice": {func(l *logs) {
			l.runAgain(110)
			l.allow(gateway, 109)
		}, ""},
		"it ran again after an error": {retry, "warning executed-twice repeated"},
		"it ran twice after an error": {func(l *logs) {
			retry(l)
			l.runAgain(120)
		}, "error executed-twice repeated"},
		"the retry may be denied": {func(l *logs) {
			retry(l)
			l.deny(gateway, 111)
		}, "gap executed-twice retry-may-be-denied"},
		"the retry is allowed, and a third run follows its success": {func(l *logs) {
			retry(l)
			l.allow(gateway, 109)
			l.runAgain(140)
		}, "gap executed-twice retry-unclear"},
		"the third run is allowed, just after the retry": {func(l *logs) {
			retry(l)
			l.allow(gateway, 112)
			l.runAgain(113)
		}, "warning executed-twice repeated"},
		"the first allow is logged late": {func(l *logs) {
			retry(l)
			l.decision.Time = 103e9
		}, "warning executed-twice repeated"},
		"the repeat came before the error": {func(l *logs) {
			retry(l)
			l.receipt.Time = 113e9
			l.records[len(l.records)-1].Time = 114e9
		}, "gap executed-twice retry-unclear"},
		"a retry after a denied attempt, by a slow clock": {func(l *logs) {
			l.deny(gateway, 90)
			l.add(proxy, model.Receipt, model.No, 91)
			retry(l)
			l.receipt.Time = l.arrival.Time - 1e7
		}, "warning executed-twice repeated"},
		"another layer holds it just after it arrives": {func(l *logs) { l.hold(dlp, 102) }, unclear},
		"another layer holds a later attempt":          {func(l *logs) { l.hold(dlp, 110) }, ""},
		"the same layer holds the next attempt":        {func(l *logs) { l.hold(gateway, 102) }, ""},
		"two approvals of one hold, and two runs": {func(l *logs) {
			l.hold(dlp, 90)
			l.allow(gateway, 105)
			l.runAgain(110)
		}, unclear},
		"two holds and approvals, and two runs": {func(l *logs) {
			l.hold(dlp, 90)
			l.hold(dlp, 104)
			l.allow(gateway, 108)
			l.runAgain(110)
		}, ""},
		"a refused link may hide the approval": {func(l *logs) {
			l.decision.Event.Effect, l.decision.Link = model.Hold, model.Refused
		}, "gap link-ambiguous inferred"},
		"a refused link hides no denial": {func(l *logs) {
			l.decision.Event.Effect, l.decision.Link = model.No, model.Refused
		}, "critical denied-but-executed denied; gap link-ambiguous inferred"},
		"an attempt times out after the next was denied": {func(l *logs) {
			l.drop(l.arrival)
			l.deny(gateway, 110)
			l.add(proxy, model.Receipt, model.No, 111)
			l.receipt.Time, l.receipt.Event.Troubled = 130e9, true
		}, unclear},
		"it fails after a denial that stopped nothing": {func(l *logs) {
			l.drop(l.arrival)
			l.deny(gateway, 110)
			l.receipt.Time, l.receipt.Event.Troubled = 130e9, true
		}, "critical denied-but-executed denied"},
		"a denial long after the retry": {func(l *logs) {
			retry(l)
			l.deny(gateway, 120)
		}, "warning executed-twice repeated"},
		"a denial before the first try": {func(l *logs) {
			retry(l)
			l.deny(gateway, 90)
		}, "warning executed-twice repeated"},
		"a denial just after a replay": {func(l *logs) {
			l.runAgain(110)
			l.deny(gateway, 111)
		}, "error executed-twice repeated"},
	})
}

func TestACallThatRanWithNoDecision(t *testing.T) {
	const accused, gap = "critical executed-without-decision undecided", "gap executed-without-decision "
	undecided := func() *logs {
		l := allowedCall()
		l.drop(l.decision)
		return l
	}
	expect(t, undecided, callRows{
		"nothing explains it":          {func(*logs) {}, accused},
		"its receipt tells of a start": {func(l *logs) { l.receipt.Event.Started = true }, accused},
		"there is no decision log":     {func(l *logs) { l.Records[model.Decision] = 0 }, ""},
		"it did not run": {func(l *logs) {
			l.drop(l.arrival)
			l.receipt.Event.Effect = model.No
		}, ""},
		"a decision may be lost":    {func(l *logs) { l.LostDecisions = 1 }, gap + "decision-unreadable"},
		"a broken line names it":    {func(l *logs) { l.add(gateway, model.Mention, model.Yes, 0) }, gap + "decision-unreadable"},
		"its link is vague":         {func(l *logs) { l.arrival.Link = model.Vague }, gap + "unlinked; gap link-ambiguous inferred"},
		"its chain was refused":     {func(l *logs) { l.arrival.Link = model.Refused }, gap + "unlinked; gap link-ambiguous inferred"},
		"its link is only inferred": {func(l *logs) { l.arrival.Link = model.Inferred }, accused},
	})
	ofAgent := func() *logs {
		l := undecided()
		l.receipt.Event.Producer = transcript
		return l
	}
	prompt := func(l *logs) {
		r := l.add(proxy, model.Context, model.Unknown, 90)
		r.Event.Producer, r.Event.Status = transcript, model.Asked
	}
	inDecidedSession := func(l *logs) {
		other, ran := l.allow(gateway, 200), l.add(proxy, model.Receipt, model.Yes, 202)
		other.Event.Producer, ran.Event.Producer = telemetry, transcript
		other.ID, ran.ID, l.add(tool, model.Arrival, model.Yes, 201).ID = []byte("r2"), []byte("r2"), []byte("r2")
		l.each(func(r *model.Record) { r.Party.Session = "s" })
	}
	expect(t, ofAgent, callRows{
		"an agent needed no approval":  {func(*logs) {}, ""},
		"its receipt tells of a start": {func(l *logs) { l.receipt.Event.Started = true }, gap + "unfinished"},
		"it has the call as refused":   {func(l *logs) { l.add(proxy, model.Context, model.No, 90).Event.Producer = telemetry }, accused},
		"a prompt has no answer":       {func(l *logs) { prompt(l) }, gap + "unanswered"},
		"a gateway's allow is none": {func(l *logs) {
			prompt(l)
			l.allow(gateway, 100)
		}, gap + "unanswered"},
		"nor is it one beside the telemetry": {func(l *logs) {
			prompt(l)
			l.allow(gateway, 100)
			l.receipt.Event.Producer = telemetry
		}, gap + "unanswered"},
		"a prompt has its answer": {func(l *logs) {
			prompt(l)
			l.allow(gateway, 100).Event.Producer = telemetry
		}, ""},
		"the session logs every decision": {inDecidedSession, gap + "in-decided-session"},
		"that excuses no other call": {func(l *logs) {
			inDecidedSession(l)
			l.receipt.Event.Producer = native
		}, accused},
	})
}

func TestAnAllowedCallThatNeverRan(t *testing.T) {
	const vanished = "gap allowed-not-attempted vanished"
	onlyAllowed := func() *logs {
		l := allowedCall()
		l.drop(l.arrival, l.receipt)
		return l
	}
	expect(t, onlyAllowed, callRows{
		"nothing says why":             {func(*logs) {}, vanished},
		"only a witness would show it": {func(l *logs) { l.ExpectsReceipts = false }, vanished},
		"only a receipt would show it": {(*logs).dropWitness, vanished},
		"a hook was merely silent":     {func(l *logs) { l.decision.Event.Effect = model.NoObjection }, ""},
		"a receipt within the skew":    {func(l *logs) { l.add(proxy, model.Receipt, model.No, 98) }, ""},
		"a receipt from before":        {func(l *logs) { l.add(proxy, model.Receipt, model.No, 97) }, vanished},
		"the allow's time is loose": {func(l *logs) {
			l.add(proxy, model.Receipt, model.No, 97)
			l.decision.Event.Producer = &model.Producer{LooseTime: true}
		}, ""},
		"a receipt with no time":   {func(l *logs) { l.add(proxy, model.Receipt, model.No, 0) }, ""},
		"a denial, however late":   {func(l *logs) { l.deny(gateway, 900) }, ""},
		"a hold of that instant":   {func(l *logs) { l.hold(gateway, 100) }, ""},
		"a hold with no time":      {func(l *logs) { l.hold(gateway, 0) }, ""},
		"a hold that was approved": {func(l *logs) { l.hold(dlp, 90) }, vanished},
		"a denial that was lifted": {func(l *logs) { l.deny(gateway, 90) }, vanished},
		"another layer's denial":   {func(l *logs) { l.deny(dlp, 90) }, ""},
		"that layer lifted it": {func(l *logs) {
			l.deny(dlp, 90)
			l.allow(dlp, 91)
		}, vanished},
	})
}

func TestReceiptsAgainstTheWitness(t *testing.T) {
	const neverArrived, arrivedUnsent = " receipt-contradicted never-arrived", "error receipt-contradicted arrived-unsent"
	secondTry := func(l *logs) {
		l.allow(gateway, 110)
		l.add(proxy, model.Receipt, model.No, 112)
	}
	expect(t, allowedCall, callRows{
		"no receipt": {func(l *logs) { l.drop(l.receipt) }, "gap receipt-missing no-receipt"},
		"no log must have one": {func(l *logs) {
			l.drop(l.receipt)
			l.ExpectsReceipts = false
		}, ""},
		"one receipt for two arrivals": {func(l *logs) {
			l.allow(gateway, 101)
			l.add(tool, model.Arrival, model.Yes, 102)
		}, "gap receipt-missing no-receipt"},
		"nothing arrived": {func(l *logs) { l.drop(l.arrival) }, "error" + neverArrived},
		"it ended in an error": {func(l *logs) {
			l.drop(l.arrival)
			l.receipt.Event.Troubled = true
		}, "warning" + neverArrived},
		"an error arrived, and a later success did not": {func(l *logs) {
			l.receipt.Event.Troubled = true
			l.allow(gateway, 400)
			l.add(proxy, model.Receipt, model.Yes, 402)
		}, "gap receipt-contradicted arrived-earlier"},
		"an error did not arrive, and a later success did": {func(l *logs) {
			l.receipt.Event.Troubled, l.arrival.Time = true, 399e9
			l.allow(gateway, 400)
			l.add(proxy, model.Receipt, model.Yes, 402)
		}, "warning" + neverArrived},
		"a success arrived, and a later error did not": {func(l *logs) {
			l.allow(gateway, 400)
			l.add(proxy, model.Receipt, model.Yes, 402).Event.Troubled = true
		}, "warning" + neverArrived},
		"a guard may have stopped it": {func(l *logs) {
			l.drop(l.arrival)
			l.receipt.Event.Producer = guarded
		}, "warning" + neverArrived},
		"an unsent try had the error": {func(l *logs) {
			l.drop(l.arrival)
			l.add(proxy, model.Receipt, model.No, 101).Event.Troubled = true
		}, "error" + neverArrived},
		"a refused link may hide the arrival": {func(l *logs) {
			l.drop(l.arrival)
			l.decision.Link = model.Refused
		}, "gap link-ambiguous inferred"},
		"there is no witness":         {(*logs).dropWitness, ""},
		"a proxy may have sent it on": {func(l *logs) { l.arrival.Event.Effect = model.Unknown }, ""},
		"it says not invoked":         {func(l *logs) { l.receipt.Event.Effect = model.No }, arrivedUnsent},
		"a second try was not sent":   {secondTry, ""},
		"that try arrived": {func(l *logs) {
			secondTry(l)
			l.add(tool, model.Arrival, model.Yes, 111)
		}, arrivedUnsent},
		"a denial has its receipt": {func(l *logs) {
			l.deny(gateway, 90)
			l.add(proxy, model.Receipt, model.No, 91)
		}, ""},
		"only that receipt is there": {
			func(l *logs) {
				l.deny(gateway, 90)
				l.receipt.Event.Effect = model.No
				l.ExpectsReceipts = false
			}, arrivedUnsent,
		},
	})
}

func TestAReceiptThatComesTooEarly(t *testing.T) {
	const early = "warning times-disagree early-receipt"
	expect(t, allowedCall, callRows{
		"within the skew of the decision": {func(l *logs) { l.receipt.Time = 98e9 }, ""},
		"beyond it":                       {func(l *logs) { l.receipt.Time = 97e9 }, early},
		"it has no time":                  {func(l *logs) { l.receipt.Time = 0 }, ""},
		"the decision's time is loose":    {func(l *logs) { l.receipt.Time, l.decision.Event.Producer = 97e9, &model.Producer{LooseTime: true} }, ""},
		"the call waited in a queue":      {func(l *logs) { l.arrival.Time = 164e9 }, ""},
		"it arrived later still":          {func(l *logs) { l.arrival.Time = 165e9 }, early},
		"the receipt tells of a start":    {func(l *logs) { l.arrival.Time, l.receipt.Event.Started = 165e9, true }, ""},
	})
}

func TestADenialThatNoWitnessCovers(t *testing.T) {
	expect(t, deniedCall, callRows{
		"a witness covers it": {func(l *logs) { l.Settings.RequireWitness = true }, ""},
		"it needs no receipt": {func(l *logs) { l.drop(l.receipt) }, ""},
		"there is no witness": {(*logs).dropWitness, "warning denial-unwitnessed unwitnessed"},
		"a witness is required": {func(l *logs) {
			l.dropWitness()
			l.Settings.RequireWitness = true
		}, "gap denial-unwitnessed unwitnessed"},
		"no log says what ran, which is log-missing": {func(l *logs) {
			l.dropWitness()
			l.drop(l.receipt)
			l.Records[model.Receipt] = 0
		}, ""},
	})
}
