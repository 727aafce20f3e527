// Package verify audits AgentGovBench evidence and the logs of a governance
// layer. It is the library behind the govverify command.
//
// An audit reads its input once, changes none of it and uses no network. What is
// wrong with the evidence is a finding in the report; an error means that there
// is no report, because a path or an option was wrong, the disk was full or the
// context ended. The same input gives the same report on any number of cores and
// under any memory limit. Package reports renders the results.
package verify

import (
	"context"
	"io"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/read/secret"
)

// The defaults of Options.
const (
	DefaultClockSkew   = explain.DefaultSkew
	DefaultMaxFindings = 1000
	DefaultMemory      = 256 << 20
)

// Options adjust an audit. The zero value gives the command's defaults.
type Options struct {
	Config   string // the configuration file
	Commit   string // the benchmark's commit, as a full hash
	Checkout string // the benchmark's checkout, which then gives the commit and the scenarios
	Signers  string // an allowed_signers file, which makes a signature necessary

	// Decisions, Receipts and Fixture name logs whose role the content does not show.
	Decisions, Receipts, Fixture []string

	ClockSkew    time.Duration // negative for none
	MaxFindings  int           // listed for each rule; negative for all
	Memory       int64         // in bytes; records spill to disk beyond it
	AsOf         time.Time     // for the expiry of waivers and signers; zero for now
	Since, Until time.Time     // the requests to judge; zero for no bound

	// Subject names the one result to audit beside the baselines, by its path or by its name in the bundle.
	Subject string
	// Run is the ID of the one run to judge. Calls that name no run are judged too, if they lie within its time.
	Run string

	// RequireWitness makes a gap of each denial that no witness covers, as require_witness does in the configuration.
	RequireWitness bool
	// RequireIDs makes a gap of each call whose records share no ID, as require_ids does in the configuration.
	RequireIDs bool
	// Quotes asks for the text of the records on each card's timeline, which
	// costs a second reading of their files.
	Quotes bool
	// Stdin is what the path "-" stands for.
	Stdin io.Reader
	// Progress, if set, is called often, and from several goroutines.
	Progress func(Progress)
}

// Progress says how far one stage of an audit has come.
type Progress struct {
	Stage       string // "reading", in bytes, or "joining"
	Done, Total int64
}

// Bundle audits a results folder, the lab above it, an archive of either, or one result file.
func Bundle(ctx context.Context, path string, options Options) (*finding.Report, error) {
	return auditPaths(ctx, []string{path}, asBundle, options)
}

// Logs joins and judges the logs in some files, folders or archives, with no benchmark.
func Logs(ctx context.Context, paths []string, options Options) (*finding.Report, error) {
	return auditPaths(ctx, paths, asLogs, options)
}

func auditPaths(ctx context.Context, paths []string, mode mode, options Options) (r *finding.Report, err error) {
	err = withReading(ctx, paths, mode, options, func(s *reading) error {
		r, err = s.report(ctx)
		return err
	})
	return r, err
}

// report judges what was read, and returns the model, masked.
func (s *reading) report(ctx context.Context) (*finding.Report, error) {
	audit, err := s.audit(ctx, nil)
	if err != nil {
		return nil, err
	}
	r := audit.Report()
	if s.setup.options.Quotes {
		err = s.quote(ctx, r.Cards)
	}
	explain.NewSanitiser(s.labels.Secrets.Masker()).Clean(r)
	return r, err
}

// Mask replaces each credential in a text, such as an error's, with a placeholder.
func Mask(text string) string { return secret.Mask(text) }
