package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read"
)

// notes says what was left aside or taken on trust.
func (a *Audit) notes() []string {
	notes := slices.Concat(a.Evidence.Notes, a.Evidence.Integrity.Notes)
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	baseline, outside := a.Summary.Survey.ByStatus[calls.Baseline], a.Summary.Survey.ByStatus[calls.Outside]
	var results, programs, code, barren []string
	for _, item := range a.Evidence.Items {
		note(item.Kind == read.Report, "%s is a report by govverify, and is not evidence.", item.Name)
		switch {
		case item.Kind == read.Result:
			results = append(results, item.Name)
		case item.Kind == read.Program:
			programs = append(programs, item.Name)
		case item.Kind == read.Code:
			code = append(code, item.Name)
		case item.Kind == read.Data && !item.HasRecords():
			barren = append(barren, item.Name)
		}
	}
	note(len(barren) > 0, "No result or record was found in %s.", phrase.List(barren))
	note(len(code) > 0, "Code and documents were searched only for secrets: %s.", phrase.List(code))
	note(len(programs) > 0, "Compiled programs were only hashed: %s.", phrase.List(programs))
	note(
		len(results) > 0 && !a.Evidence.IsBundle,
		"%s went unjudged; govverify bundle judges results.",
		phrase.Plural(len(results), "result file"),
	)
	for _, r := range a.Evidence.Results {
		note(
			r.IsPlain(),
			"%s has the plain shape: its statuses are taken on trust, since it has nothing to score again.",
			r.File,
		)
		var kinds []string
		for _, row := range r.Rows {
			for _, o := range row.Observations {
				if !o.Rescored && len(row.Errors) == 0 {
					kinds = appendNew(kinds, o.Kind)
				}
			}
		}
		note(
			len(kinds) > 0,
			"%s has assertions of an unknown kind, which were not re-scored: %s.",
			r.File,
			strings.Join(kinds, ", "),
		)
	}
	for i, source := range a.Evidence.Config.Sources {
		note(
			!slices.ContainsFunc(a.Evidence.Files, func(f evidence.File) bool { return source.Describes(f.Name) }),
			"Source %d of the configuration, %s, fits no file.",
			i+1,
			source.Files,
		)
	}
	note(
		a.Evidence.Integrity.Signed && !a.Evidence.Settings.HasSigners,
		"The signature is present and unchecked; pass --signers to check it.",
	)
	note(a.Summary.Survey.IsFull(), "The calls name over %d tools, sessions or runs, so none was excused for what other calls show.",
		calls.MaxFacts)
	note(baseline > 0, "The baseline's requests (%d) were counted, and not judged.", baseline)
	note(outside > 0, "Requests %s (%d) were not judged.", a.leftOut(), outside)
	var setAside []string
	for _, r := range a.Evidence.SetAside {
		setAside = append(setAside, r.File)
	}
	note(len(setAside) > 0, "Since --subject names %s, these results were not audited: %s.",
		a.Evidence.Settings.Subject, phrase.List(setAside))
	note(a.Evidence.Settings.Skew != DefaultSkew, "The clock skew was set to %s.", a.Evidence.Settings.Skew)
	return notes
}

// leftOut says which requests the user's options leave unjudged.
func (a *Audit) leftOut() string {
	var where []string
	settings := &a.Evidence.Settings
	if !settings.Since.IsZero() || !settings.Until.IsZero() {
		where = append(where, "outside the time window")
	}
	if settings.Run != "" {
		where = append(where, "outside the run "+settings.Run)
	} else if len(a.Evidence.SetAside) > 0 {
		where = append(where, "in the runs of other results")
	}
	return strings.Join(where, " or ")
}

// DefaultSkew is how far clocks may differ, unless the user says otherwise.
const DefaultSkew = 2 * time.Second
