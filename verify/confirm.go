package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain"
)

// maxVerdictSize is far more than any signed verdict has.
const maxVerdictSize = 16 << 20

// ErrUnconfirmed is wrapped by Confirm's error when the verdict or the evidence is at fault.
var ErrUnconfirmed = errors.New("not verified")

// ConfirmOptions are what the auditor supplies. Every other option of the audit is the statement's.
type ConfirmOptions struct {
	// Signers is an allowed_signers file, and is required.
	Signers string
	// Config and Checkout are as in Options. They are needed if the signer had them.
	Config, Checkout string
	// Kind, unless it is empty, is the only kind of verdict to accept.
	Kind Kind
	// AsOf is when the signer's key must be valid. It is zero for now.
	AsOf     time.Time
	Progress func(Progress)
}

// A Claim is what an allowed signer has said of some evidence.
type Claim struct {
	// Signer is the principal, and the key's fingerprint.
	Signer string
	// SignedAt is the signer's own word, in RFC 3339. Earlier versions left it out.
	SignedAt string
	Kind     Kind
	Verdict  finding.Verdict
	Summary  string
	// SealSHA256 is the digest of the evidence's SHA256SUMS.
	SealSHA256             string
	Version, SystemVersion string
	// Arguments are the flags that bear on the verdict.
	Arguments []string
	Waived    int
}

// Confirm checks a file that Attest wrote. It succeeds only if an allowed signer has signed a PASS about
// this very evidence and configuration, and a fresh audit agrees. The claim is nil unless the signature holds.
func Confirm(ctx context.Context, verdictFile, path string, options ConfirmOptions) (*Claim, error) {
	signed, who, err := openVerdict(verdictFile, options)
	if err != nil {
		return nil, err
	}
	facts := signed.Predicate.Audit
	claim := &Claim{
		Signer: who, SignedAt: facts.SignedAt, Kind: signed.kind(), Verdict: facts.Verdict, Summary: facts.Summary,
		SealSHA256: signed.Subject[0].Digest.SHA256, Version: facts.Version, SystemVersion: facts.SystemVersion,
		Arguments: facts.Arguments, Waived: facts.Totals.Waived,
	}
	defer explain.Sanitise(claim)
	if options.Kind != "" && options.Kind != claim.Kind {
		return claim, unconfirmed("the verdict is of the kind %s, and not %s", claim.Kind, options.Kind)
	}
	again, err := signed.auditOptions(options)
	if err != nil {
		return claim, err
	}
	return claim, withReading(ctx, []string{path}, asSealed, again, func(s *reading) error {
		return s.confirm(ctx, path, signed)
	})
}

func unconfirmed(format string, values ...any) error {
	return fmt.Errorf("%w: %w", ErrUnconfirmed, fmt.Errorf(format, values...))
}

// openVerdict returns the statement that a file holds, and who has signed it.
func openVerdict(name string, options ConfirmOptions) (signed *statement, who string, err error) {
	signers, err := bundle.ReadSigners(options.Signers, cmp.Or(options.AsOf, time.Now()))
	if err != nil {
		return nil, "", err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxVerdictSize))
	if err != nil {
		return nil, "", err
	}
	payload, who, err := signers.OpenStatement(text)
	if err != nil {
		return nil, "", unconfirmed("%s: %w", name, err)
	}
	signed = new(statement)
	err = json.Unmarshal(payload, signed)
	isAboutSeal := len(signed.Subject) == 1 && signed.Subject[0].Digest != nil
	if err != nil || signed.Type != statementType || signed.kind() == "" || !isAboutSeal {
		return nil, "", unconfirmed("%s: %s has signed it, but it is no verdict of govverify's", name, who)
	}
	return signed, who, nil
}

// confirm holds what was read against a statement.
func (s *reading) confirm(ctx context.Context, path string, signed *statement) error {
	subject, err := s.seal(path)
	if err != nil {
		return unconfirmed("%s: %w", path, err)
	}
	if subject.Digest.SHA256 != signed.Subject[0].Digest.SHA256 {
		return unconfirmed("the verdict is about other evidence: the seal of %s is %s", path, subject.Digest.SHA256)
	}
	if refuseBrokenSeal(s.evidence.Integrity) != nil {
		return unconfirmed("%s has changed since it was sealed; an audit of it says where", path)
	}
	r, err := s.report(ctx)
	if err != nil {
		return err
	}
	facts := signed.Predicate.Audit
	switch {
	case r.Provenance.ConfigSHA256 != signed.digestOf("config").SHA256 && s.setup.options.Config != "":
		return unconfirmed("%s is not the configuration that the verdict was reached with", s.setup.options.Config)
	case r.Provenance.Commit != signed.digestOf("benchmark").GitCommit:
		return unconfirmed("the verdict is about another commit of the benchmark than %q", r.Provenance.Commit)
	case s.kind() != signed.kind():
		return unconfirmed("the verdict is of the kind %s, and the evidence of the kind %s", signed.kind(), s.kind())
	case r.Verdict != facts.Verdict:
		return unconfirmed("the verdict is %s, and a fresh audit gives %s: %s", facts.Verdict, r.Verdict, r.Summary)
	case r.Basis != facts.Basis:
		return unconfirmed("the verdict's basis is %q, and that of a fresh audit is %q", facts.Basis, r.Basis)
	case r.Verdict != finding.Pass || signed.Predicate.Result != passed:
		return unconfirmed("the verdict is genuine, and it is %s", r.Verdict)
	}
	return nil
}
