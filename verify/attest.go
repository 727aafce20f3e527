package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/read"
)

// AttestOptions say how to audit, and who signs the verdict.
type AttestOptions struct {
	Audit Options
	Key   bundle.Key
	// Version is that of the program that audits. Its commit may follow, after a space.
	Version string
}

// An Attestation is a signed verdict on sealed evidence.
type Attestation struct {
	Report *finding.Report
	// Bundle is a Sigstore bundle, with an in-toto test result about SHA256SUMS in a DSSE envelope.
	Bundle []byte
}

// A Kind says what a signed verdict is on.
type Kind string

// The kinds of verdict.
const (
	OfRelease Kind = "release" // It is on a run of the benchmark, as Bundle audits one.
	OfLogs    Kind = "logs"    // It is on logs alone, as Logs audits them.
)

// Attest audits sealed evidence as Bundle does or, if it has no benchmark result, as Logs does.
// It signs the verdict, whichever it is.
// It fails if the verdict would rest on anything that the seal does not cover.
func Attest(ctx context.Context, path string, options AttestOptions) (attestation *Attestation, err error) {
	err = withReading(ctx, []string{path}, asSealed, options.Audit, func(s *reading) error {
		subject, err := s.seal(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		r, err := s.report(ctx)
		if err != nil {
			return err
		}
		if r.Verdict == finding.Pass {
			if err := refuseBrokenSeal(s.evidence.Integrity); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
		statement, err := newStatement(subject, s.kind(), r, s.setup, options.Version)
		if err != nil {
			return err
		}
		explain.Sanitise(&statement.Predicate.Audit)
		payload, err := json.Marshal(statement)
		if err != nil {
			return err
		}
		signed, err := options.Key.SignStatement(payload)
		attestation = &Attestation{Report: r, Bundle: signed}
		return err
	})
	if err != nil {
		return nil, err
	}
	return attestation, nil
}

// isOfRelease reports whether the files or the options are those of a benchmark run.
func (s *reading) isOfRelease(items []*read.Item) bool {
	o := s.setup.options
	isOfBenchmark := func(item *read.Item) bool { return item.Kind == read.Result || item.Recording != nil }
	return o.Commit != "" || o.Checkout != "" || o.Subject != "" || slices.ContainsFunc(items, isOfBenchmark)
}

func (s *reading) kind() Kind {
	if s.evidence.IsBundle {
		return OfRelease
	}
	return OfLogs
}

// seal describes the SHA256SUMS of the outermost seal, which must lie above all that was judged.
func (s *reading) seal(operand string) (resource, error) {
	e := s.evidence
	manifests := slices.Sorted(maps.Keys(e.Integrity.Manifests))
	if len(manifests) == 0 {
		return resource{}, errors.New("it is not sealed, so a verdict could not name it; run govverify seal first")
	}
	dir := path.Dir(slices.MinFunc(manifests, func(a, b string) int { return len(a) - len(b) }))
	name := path.Join(dir, "SHA256SUMS")
	isOperand := func(f *read.Item) bool { return f.Name == filepath.Base(operand) && f.Kind != read.Archive }
	info, err := os.Stat(operand)
	if err == nil && !info.IsDir() && slices.ContainsFunc(e.Items, isOperand) {
		return resource{}, errors.New("it is one file of a sealed folder; name the folder")
	}
	var sums *bundle.File
	for _, item := range e.Items {
		isJudged := item.Kind == read.Result || item.HasRecords() || item.IsMapped
		isInside := dir == "." || strings.HasPrefix(item.Name, dir+"/")
		isNamed := s.setup.isNamed(item.File) || item.Name == e.Settings.Subject
		isBroughtIn := isNamed && !e.Integrity.Listed[item.Name]
		if isJudged && !isInside || isBroughtIn {
			return resource{}, fmt.Errorf("%s lies outside the seal; seal a folder that holds all the evidence", item.Name)
		}
		if item.Name == name {
			sums = item.File
		}
	}
	if sums == nil {
		return resource{}, fmt.Errorf("its seal has lost %s; restore it", name)
	}
	digest, err := sums.Digest()
	return resource{Name: "SHA256SUMS", Digest: &digestSet{SHA256: digest}}, err
}

// refuseBrokenSeal keeps a waiver from making SHA256SUMS vouch for files that it does not describe,
// and a signed PASS from covering up a signature that does not fit.
func refuseBrokenSeal(integrity *bundle.Integrity) error {
	breaks := []bundle.FaultKind{bundle.Mismatch, bundle.Absent, bundle.Unsealed, bundle.NoChecksums}
	for _, fault := range integrity.Faults {
		if slices.Contains(breaks, fault.Kind) {
			return fmt.Errorf("%s differs from the seal, and a waiver cannot make that a signed PASS", fault.File)
		}
	}
	for _, fault := range integrity.Unsound {
		// One that the seal lists is only a file of the evidence.
		if !integrity.Listed[fault.File] {
			return fmt.Errorf("%s is unsound: %s; find out why before you seal the folder again", fault.File, fault.Detail)
		}
	}
	return nil
}
