package rules_test

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model/evidence"
)

func fault(kind evidence.FaultKind, file string) func(*bundle) {
	return func(b *bundle) { b.Faults = append(b.Faults, evidence.Fault{Kind: kind, File: file}) }
}

func TestEachFaultOfAFileHasOneRule(t *testing.T) {
	expect(t, honestBundle, bundleRows{
		"none":                    {func(*bundle) {}, ""},
		"it cannot be read":       {fault(evidence.Unreadable, "x"), "gap file-unreadable"},
		"it lists nothing":        {fault(evidence.NoChecksums, "x"), "gap checksums-missing"},
		"it has another digest":   {fault(evidence.Mismatch, "x"), "critical checksum-mismatch"},
		"it is absent":            {fault(evidence.Absent, "x"), "error checksum-file-missing"},
		"a checksum is malformed": {fault(evidence.Malformed, "x"), "error checksum-malformed"},
		"nothing is signed":       {fault(evidence.SignatureMissing, "x"), "critical signature-missing"},
		"the signature is bad":    {fault(evidence.SignatureInvalid, "x"), "critical signature-invalid"},
		"the pin is malformed":    {fault(evidence.PinMalformed, "x"), "error pin-malformed"},
		"the checkout is dirty":   {fault(evidence.CheckoutDirty, "x"), "error checkout-dirty"},
		"its chain is broken":     {fault(evidence.ChainBroken, "x"), "critical log-chain-broken"},
		"its chain is unclosed":   {fault(evidence.ChainUnclosed, "x"), "gap log-unclosed"},
		"it gave no record":       {fault(evidence.Unrecognised, "x"), "warning log-unrecognised"},
		"it lacks a listed key":   {fault(evidence.AliasAbsent, "x"), "gap link-ambiguous"},
	})
}

func TestHowMuchAnUncoveredFileMatters(t *testing.T) {
	const warning, gap = "warning checksum-unlisted", "gap checksum-unlisted"
	withOthers := func() *bundle {
		b := honestBundle()
		b.addDraft()
		b.Files = append(b.Files, evidence.File{Name: "notes.txt"})
		return b
	}
	expect(t, withOthers, bundleRows{
		"unlisted notes":           {fault(evidence.Unlisted, "notes.txt"), warning},
		"an unlisted log":          {fault(evidence.Unlisted, "gateway.jsonl"), warning},
		"an unlisted draft":        {fault(evidence.Unlisted, "draft.json"), warning},
		"an unlisted subject":      {fault(evidence.Unlisted, "ours.json"), gap},
		"an unlisted baseline":     {fault(evidence.Unlisted, "vanilla.json"), gap},
		"unsigned notes":           {fault(evidence.Unsigned, "notes.txt"), warning},
		"an unsigned log":          {fault(evidence.Unsigned, "gateway.jsonl"), gap},
		"an unsigned draft":        {fault(evidence.Unsigned, "draft.json"), gap},
		"notes in a sealed folder": {fault(evidence.Unsealed, "notes.txt"), "error checksum-unlisted"},
	})
}

func TestOnlyABundleNeedsChecksumsAndAPin(t *testing.T) {
	expect(t, honestBundle, bundleRows{
		"no checksums": {func(b *bundle) { b.HasChecksums = false }, "gap checksums-missing no-checksums"},
		"an empty list, once": {func(b *bundle) {
			b.HasChecksums = false
			fault(evidence.NoChecksums, "x")(b)
		}, "gap checksums-missing"},
		"no pin": {func(b *bundle) { b.Commits = nil }, "gap pin-missing no-pin"},
		"a malformed pin, once": {func(b *bundle) {
			b.Commits = nil
			fault(evidence.PinMalformed, "x")(b)
		}, "error pin-malformed"},
		"two sources agree": {func(b *bundle) { b.Commits = append(b.Commits, evidence.Claim{Value: "abc"}) }, ""},
		"two sources disagree": {
			func(b *bundle) { b.Commits = append(b.Commits, evidence.Claim{Value: "def"}) }, "error pin-mismatch commits-differ",
		},
		"plain logs need neither": {func(b *bundle) { b.IsBundle, b.HasChecksums, b.Commits, b.Results = false, false, nil, nil }, ""},
	})
}
