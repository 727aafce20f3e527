package verify

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/explain/compare"
)

// Diff compares two audits, by defect, scenario and card. Each path is a saved JSON
// report, or evidence to audit with the options.
func Diff(ctx context.Context, oldPath, newPath string, options Options) (*finding.Diff, error) {
	before, err := load(ctx, oldPath, options)
	if err != nil {
		return nil, err
	}
	after, err := load(ctx, newPath, options)
	if err != nil {
		return nil, err
	}
	diff := compare.Diff(before, after)
	explain.Sanitise(diff)
	return diff, nil
}

// History follows a system through some audits, of which the oldest comes first. Each path is as for Diff.
func History(ctx context.Context, paths []string, options Options) (*finding.History, error) {
	if len(paths) == 0 {
		return nil, errors.New("a history needs at least one report")
	}
	chronicle := compare.NewChronicle()
	for _, path := range paths {
		audited, err := load(ctx, path, options)
		if err != nil {
			return nil, err
		}
		chronicle.Add(filepath.ToSlash(path), audited)
	}
	history := chronicle.History()
	explain.Sanitise(history)
	return history, nil
}

// load reads a saved report, or else audits the path.
func load(ctx context.Context, path string, options Options) (*finding.Report, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	saved, err := compare.ReadReport(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if saved != nil {
		return saved, nil
	}
	audited, err := auditPaths(ctx, []string{path}, asFound, options)
	if err == nil && len(audited.Results)+audited.Traffic.Judged+audited.Traffic.Ambiguous == 0 {
		return nil, fmt.Errorf("%s: it is no JSON report, and holds no readable result or log", path)
	}
	return audited, err
}
