package verify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/gather"
)

// SealOptions say what to record in a seal, and what to do with it.
type SealOptions struct {
	Commit, Checkout string // as in Options
	SystemVersion    string
	Policy           string      // a file, whose digest is recorded
	Key              *bundle.Key // signs the checksums
	Pack             string      // an archive to write: .zip, .tar.gz or .tar.zst
	Progress         func(Progress)
}

// ErrRefused is wrapped by Seal's error when the evidence is at fault.
var ErrRefused = errors.New("refusing to seal")

// Seal writes a manifest and a SHA256SUMS over every file of a folder. It writes
// nothing if a file differs from its earlier checksum, or the pins disagree.
func Seal(ctx context.Context, dir string, options SealOptions) (seal *bundle.Seal, err error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: only a folder can be sealed", dir)
	}
	policy, err := digestOfFile(options.Policy)
	if err != nil {
		return nil, err
	}
	common := Options{Commit: options.Commit, Checkout: options.Checkout, Progress: options.Progress}
	err = withReading(ctx, []string{dir}, asSeal, common, func(s *reading) error {
		audit, err := s.audit(ctx, nil)
		if err != nil {
			return err
		}
		warnings, err := sealable(audit)
		if err != nil {
			return err
		}
		seal, err = s.tree.Seal(ctx, newManifest(s.evidence, options.SystemVersion, policy), options.Key, options.Pack)
		if err == nil {
			seal.Warnings = append(warnings, seal.Warnings...)
			explain.Sanitise(seal)
		}
		return err
	})
	return seal, err
}

// digestOfFile returns the SHA-256 of a file, or "" if the name is empty.
func digestOfFile(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	text, err := os.ReadFile(name)
	return fmt.Sprintf("%x", sha256.Sum256(text)), err
}

// sealable returns what to warn of, or why not to seal.
func sealable(a *explain.Audit) (warnings []string, err error) {
	if !slices.ContainsFunc(a.Evidence.Items, func(f *read.Item) bool { return f.TreeKind() == bundle.Evidence }) {
		return nil, errors.New("the folder holds no evidence")
	}
	var refusals []string
	for _, entry := range a.Entries() {
		f := &entry.Finding
		switch entry.Rule.ID {
		case "checksum-mismatch", "checksum-file-missing", "checksum-malformed", "pin-mismatch", "pin-malformed":
			refusals = append(refusals, f.Message)
		case "file-unreadable":
			// A file that is cut off can be sealed as it is; one that cannot be hashed cannot.
			isCutOff := func(item *read.Item) bool { return item.Name == f.Subject && item.Fault != nil }
			if slices.ContainsFunc(a.Evidence.Items, isCutOff) || f.Cause.ID == gather.PartialExport {
				warnings = append(warnings, f.Message)
			} else {
				refusals = append(refusals, f.Message)
			}
		case "secret-exposed":
			warnings = append(
				warnings,
				fmt.Sprintf("%s, on line %d; revoke it before this leaves the machine", f.Message, f.Evidence[0].Line),
			)
		case "checksum-unlisted":
			if f.Severity == finding.Error {
				warnings = append(warnings, f.Evidence[0].File+" came after the earlier seal, and is now sealed too")
			}
		case "pin-missing", "checkout-dirty":
			warnings = append(warnings, f.Message)
		}
	}
	if len(refusals) > 0 {
		return nil, fmt.Errorf("%w:\n  %s", ErrRefused, Mask(strings.Join(refusals, "\n  ")))
	}
	for _, name := range slices.Sorted(maps.Keys(a.Evidence.Integrity.Listed)) {
		if strings.HasPrefix(name, "../runner/") {
			warnings = append(
				warnings,
				name+" lies outside the folder, and is no longer listed; seal the folder above to keep it",
			)
		}
	}
	more := a.Count("secret-exposed") - DefaultMaxFindings
	if more > 0 {
		warnings = append(warnings, fmt.Sprintf("there are %d more secrets", more))
	}
	return warnings, nil
}

// newManifest keeps what an earlier seal recorded, unless it is given anew.
func newManifest(e *gather.Inventory, systemVersion, policy string) bundle.Manifest {
	earlier, known := e.Integrity.Manifests["govverify-manifest.json"], explain.Provenance(e)
	m := bundle.Manifest{
		Commit:        known.Commit,
		Runner:        known.Runner,
		Python:        known.Python,
		Checkout:      cmp.Or(e.Checkout, earlier.Checkout),
		SystemVersion: cmp.Or(systemVersion, known.SystemVersion),
		PolicySHA256:  cmp.Or(policy, earlier.PolicySHA256),
	}
	lists := e.Integrity.ScenarioLists
	if len(lists) > 0 {
		for _, claim := range lists[0] {
			m.Scenarios = append(m.Scenarios, claim.Value)
		}
	} else if e.Settings.ProfileFromCheckout {
		for _, s := range e.Settings.Profile.Scenarios {
			m.Scenarios = append(m.Scenarios, s.Path())
		}
	}
	return m
}
