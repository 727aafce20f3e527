package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/bench"
	"github.com/govverify/govverify/verify/internal/rules"
)

// Trace returns the records and findings of one request ID, in every run that has
// it, or of one scenario. It is an error if nothing has the ID.
func Trace(ctx context.Context, id string, paths []string, options Options) (*finding.Trace, error) {
	trace := &finding.Trace{ID: id}
	err := withAudit(ctx, paths, job{Options: options, mode: asFound, watch: id}, func(a *audit) error {
		trace.Requests, trace.Omitted = a.Watched.Requests()
		for _, f := range a.findings() {
			i := slices.IndexFunc(trace.Requests, func(r finding.Request) bool {
				return r.RequestID == f.RequestID && cmp.Or(f.RunID, r.RunID) == cmp.Or(r.RunID, f.RunID)
			})
			if i >= 0 {
				trace.Requests[i].Findings = append(trace.Requests[i].Findings, f)
			} else if f.RequestID == "" || f.RequestID == id {
				trace.Findings = append(trace.Findings, f)
			}
		}
		for _, id := range []string{"log-missing", "record-unreadable", "file-unreadable", "log-unrecognised", "checksum-mismatch"} {
			if n := a.Account(rules.Find(id)).Count; n > 0 {
				trace.Notes = append(trace.Notes, fmt.Sprintf("The evidence has %s of %s, so records may be missing here.", rules.Plural(n, "finding"), id))
			}
		}
		if len(trace.Requests)+len(trace.Findings) == 0 {
			hint := ""
			if a.profile.Find(id) != nil {
				hint = "; " + bench.Key(id) + " is a scenario, but no record names it"
			}
			return fmt.Errorf("no request or scenario has the ID %q, among %s%s", id, rules.Plural(a.Records[0]+a.Records[1]+a.Records[2], "record"), hint)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	sanitise(trace)
	return trace, nil
}
