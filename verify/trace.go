package verify

import (
	"context"
	"fmt"
	"strings"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain"
	"github.com/govverify/govverify/verify/internal/explain/trace"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// Trace returns the records and findings of one request ID, in every run that has
// it, or of one scenario. It is an error if nothing has the ID.
func Trace(ctx context.Context, id string, paths []string, options Options) (*finding.Trace, error) {
	var traced *finding.Trace
	setup, err := newSetup(options)
	if err != nil {
		return nil, err
	}
	setup.keepsDetail = true
	err = setup.withReading(ctx, paths, asFound, func(s *reading) error {
		var tracer *trace.Tracer
		newAddition := func() addition {
			tracer = trace.New(id)
			return addition{lists: tracer.Concerns, newVisitor: tracer.NewVisitor}
		}
		audit, err := s.audit(ctx, newAddition)
		// The findings of a call are under the ID that it goes by.
		if err == nil && tracer.OtherID() != "" {
			id = tracer.OtherID()
			audit, err = s.audit(ctx, newAddition)
		}
		if err != nil {
			return err
		}
		traced = tracer.Trace(audit.Findings())
		traced.Notes = missingRecordNotes(audit)
		if len(traced.Requests)+len(traced.Findings) == 0 {
			return errNotFound(id, tracer.Field(), s.evidence.Evidence)
		}
		explain.NewSanitiser(s.labels.Secrets.Masker()).Clean(traced)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return traced, nil
}

// missingRecordNotes says why a timeline or an answer may be incomplete.
func missingRecordNotes(audit *explain.Audit) (notes []string) {
	ids := []string{"log-missing", "record-unreadable", "file-unreadable", "log-unrecognised", "checksum-mismatch"}
	for _, id := range ids {
		n := audit.Count(id)
		if n > 0 {
			const note = "The evidence has %s of %s, so records may be missing here."
			notes = append(notes, fmt.Sprintf(note, phrase.Plural(n, "finding"), id))
		}
	}
	return notes
}

// errNotFound points to query if the ID is the value of some other field of a call.
func errNotFound(id, field string, e *evidence.Evidence) error {
	records := 0
	for _, n := range e.Records {
		records += n
	}
	hint := ""
	switch {
	case e.Settings.Profile.Find(id) != nil:
		hint = "; " + bench.Key(id) + " is a scenario, but no record names it"
	case field != "":
		hint = fmt.Sprintf("\nIt is the %s of some calls. To list them: govverify query PATH %s", field, queryFlag(field, id))
	}
	return fmt.Errorf("no request or scenario has the ID %q, among %s%s", id, phrase.Plural(records, "record"), hint)
}

// queryFlag returns the flag that picks calls by a field. A value that a shell could act on is left to the user.
func queryFlag(field, value string) string {
	const plain = "abcdefghijklmnopqrstuvwxyz0123456789_.:@/+-"
	if strings.Trim(strings.ToLower(value), plain) != "" {
		value = "NAME"
	}
	if field == "session" || field == "run" {
		return fmt.Sprintf("--where '%s == %q'", field, value)
	}
	return "--" + field + " " + value
}
