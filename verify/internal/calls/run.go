package calls

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// IsOfRun reports whether govverify run wrote a record, from what a runner reported.
func IsOfRun(r *model.Record) bool { return r.Event.Producer.OfRun }

// StatesDoubt reports whether a record is a receipt in which govverify run says that the arrival may be another call's.
func StatesDoubt(r *model.Record) bool {
	return r.Event.Role == model.Receipt && IsOfRun(r) && r.Event.Reason != ""
}

// IsUnjoined reports whether records show a call that was allowed or invoked under an ID that neither govverify run nor
// its witness logged. It may be any of the run's calls, so the lack of an arrival proves nothing.
func IsUnjoined(records []*model.Record) bool {
	isKnown := func(r *model.Record) bool { return IsOfRun(r) || r.Event.Role == model.Arrival }
	return !slices.ContainsFunc(records, isKnown) && slices.ContainsFunc(records, IsYes)
}

// ambiguityInRun returns the reason why the records of one ID cannot be judged as a call of the run, or "". It returns "" if
// any record refuses or holds the call, so that no doubt hides a bypass.
func ambiguityInRun(records []*model.Record) string {
	doubt := slices.IndexFunc(records, StatesDoubt)
	switch {
	case slices.ContainsFunc(records, func(r *model.Record) bool { return IsNo(r) || IsHold(r) }):
		return ""
	case doubt >= 0:
		return records[doubt].Event.Reason
	case IsUnjoined(records):
		return "it is in the system's own log, and no call of the run has its ID"
	}
	return ""
}

// adoptRunNames gives the system's own records the benchmark's user and tenant, if the logged names are declared or contain
// the runner's: a runner may report user-ada while its system logs test-user-ada. This only prevents a finding on the call.
// The proof still needs names that are declared or one to one.
func adoptRunNames(records []*model.Record, declared *bench.Names) {
	i := slices.IndexFunc(records, func(r *model.Record) bool { return IsOfRun(r) && r.Event.Role == model.Decision })
	if i < 0 {
		return
	}
	reported := records[i].Party
	for _, r := range records {
		if IsOfRun(r) || r.Party.Written != nil {
			continue
		}
		party := *r.Party
		party.Written = r.Party
		party.Actor = cmp.Or(declared.Users[party.Actor], party.Actor)
		party.Tenant = cmp.Or(declared.Tenants[party.Tenant], party.Tenant)
		if holdsName(party.Actor, reported.Actor) || party.Display != "" && party.Display == reported.Display {
			party.Actor = reported.Actor
		}
		if holdsName(party.Tenant, reported.Tenant) {
			party.Tenant = reported.Tenant
		}
		r.Party = &party
	}
}

// holdsName reports whether text contains name as whole words.
func holdsName(text, name string) bool {
	words := func(s string) string {
		isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		return " " + strings.Join(strings.FieldsFunc(s, isSeparator), " ") + " "
	}
	return text != "" && name != "" && strings.Contains(words(text), words(name))
}
