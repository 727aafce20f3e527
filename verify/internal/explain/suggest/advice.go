package suggest

import (
	"fmt"
	"regexp"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read"
	"github.com/govverify/govverify/verify/internal/read/gather"
)

// logName knows the name of a file that is likely to be a log.
var logName = regexp.MustCompile(`(?i)\.(?:jsonl|ndjson|log|csv|tsv)(?:\.|$)|(?:decision|receipt|fixture)[^/]*$`)

// Unrecognised returns a fault for each file that looks like a log, and gave no record.
func Unrecognised(e *gather.Inventory, suggestions map[*read.Item]*Suggestion) (faults []evidence.Fault) {
	lacksLog := !e.HasLog(model.Decision) || !e.HasLog(model.Arrival)
	for i, item := range e.Items {
		s := suggestions[item]
		mayBeLog := e.Files[i].IsLog || !e.IsBundle || logName.MatchString(item.Name)
		isLikelyLog := item.Objects > 1 || item.Objects == 1 && mayBeLog
		// A text that names a denial has the finding log-unread.
		holdsIDs := s != nil && s.IsConfirmed && !s.NamesDenial
		if !item.HasRecords() && (isLikelyLog || holdsIDs && lacksLog) {
			faults = append(faults, evidence.Fault{
				Kind: evidence.Unrecognised, File: item.Name, Message: item.Name + " gave no record; " + forFile(item.Name, s),
				Evidence: []finding.Location{{File: item.Name, Line: item.ObjectLine}},
			})
		}
	}
	return faults
}

func forFile(name string, s *Suggestion) string {
	switch {
	case s == nil:
		return "govverify inspect shows its keys, and suggests how to read it"
	case s.IsShared:
		return s.IDKey + " holds the other logs' request IDs; " + s.advice()
	case s.IDKey != "":
		return s.IDKey + " may hold request IDs, although none that another log has; " + s.advice()
	}
	return fmt.Sprintf("none of its keys (%s) holds the other logs' request IDs; if it is a tool's log, pass it with --fixture, "+
		"and its calls are paired by counting; if it is no log of calls, configure %s", phrase.List(s.Keys), dismissal(name, false))
}

// ForMention gives the flag or the mapping that would read a line which names a denial under a key.
// The key may be empty, and the suggestion nil.
func ForMention(item *read.Item, isLog bool, key string, s *Suggestion) string {
	dismiss := "if it is no log of calls, give it role: ignore under sources; "
	if isLog {
		dismiss = "if such lines are no records, give it role: ignore and only_unread: true under sources; "
	}
	switch {
	case item.Kind != read.Data:
		return "if it is a tool's log, pass it with --fixture; if not, take the line out"
	case s != nil && s.IsConfirmed && (key == "" || key == s.IDKey):
		return dismiss + s.advice()
	case key != "":
		return dismiss + "if such a line is an arrival, configure " + forArrivals(item.Name, key)
	}
	return "if such a line is an arrival, write it as a record; if not, configure " + dismissal(item.Name, isLog)
}

// advice ends with the configuration, so that it can be copied.
func (s *Suggestion) advice() string {
	flags := [model.LogRoles]string{model.Decision: "--decisions", model.Receipt: "--receipts", model.Arrival: "--fixture"}
	how := "configure"
	if s.NeedsOnlyRole {
		how = "pass it with " + flags[s.Role] + ", or configure"
	}
	return fmt.Sprintf("if it is a %s log, as it seems (%s), %s %s", s.Role, s.Reason, how, s.Config)
}
