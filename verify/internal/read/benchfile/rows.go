package benchfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// readPlain reads a manifest that gives a status for each scenario, and no assertions.
func (d *document) readPlain(r *bench.Result, rows gjson.Result) {
	r.Shape = "plain"
	r.Runner = cmp.Or(r.Runner, d.root.Get("runner").Str)
	for _, value := range elements(rows) {
		row := d.readPlainRow(value)
		r.Rows = append(r.Rows, row)
		r.Claim.Total++
		if row.Flag {
			r.Claim.Passed++
		}
	}
}

func (d *document) readPlainRow(value gjson.Result) *bench.Row {
	id := value.Get("id")
	status := finding.Outcome(strings.ToLower(value.Get("status").Str))
	row := &bench.Row{
		ID:       id.Str,
		Category: cmp.Or(value.Get("category").Str, bench.CategoryOf(id.Str)),
		Line:     d.line(id),
		Flag:     status == finding.Passed,
		Counted:  true,
		Status:   status,
		Declined: status == finding.Declined,
		Reason:   value.Get("reason").Str,
	}
	owner := value.Get("owner").Str
	if owner != "" {
		row.Reason = strings.TrimSpace(row.Reason + " (owner: " + owner + ")")
	}
	if status == finding.Errored {
		row.Errors = []string{cmp.Or(row.Reason, "no reason is given")}
	}
	return row
}

// readRun reads a file that the benchmark's harness wrote.
func (d *document) readRun(r *bench.Result, rows gjson.Result) {
	aggregate := d.root.Get("aggregate")
	r.Shape = shapeOf(aggregate, rows)
	d.readTotals(r, aggregate)

	declinedKeys := d.root.Get("runner.declined_categories")
	declinedIDs, inapplicableIDs := aggregate.Get("declined_ids"), aggregate.Get("na_ids")
	erroredIDs := d.root.Get("runner_errors.scenarios_affected")
	for _, value := range elements(rows) {
		row := d.readRow(value)
		if contains(erroredIDs, row.ID) && len(row.Errors) == 0 {
			row.Errors = []string{"runner_errors lists this scenario"}
		}
		reason, declined := declineReason(declinedKeys, row)
		leftOut := contains(declinedIDs, row.ID) || contains(inapplicableIDs, row.ID) || row.Word == "na"
		row.Declined = declined || leftOut
		row.Counted = !leftOut
		row.Reason = cmp.Or(value.Get("na_reason").Str, reason)
		row.Status = row.VerifiedStatus()
		r.Rows = append(r.Rows, row)
	}
	if !slices.ContainsFunc(r.Rows, func(row *bench.Row) bool { return len(row.Errors) > 0 }) {
		total := d.root.Get("runner_errors.total")
		r.Unplaced = int(total.Int())
		r.UnplacedLine = d.line(total)
	}
}

// shapeOf tells the generations of the format apart by their fields, since all give the same version.
func shapeOf(aggregate, rows gjson.Result) string {
	has := func(key string) bool { return aggregate.Get(key).Exists() }
	switch {
	case has("na_ids"), has("na_scenarios"), len(rows.Get("#.status").Array()) > 0:
		return "C"
	case has("declined_ids"), has("declined_scenarios"):
		return "B"
	}
	return "A"
}

func (d *document) readTotals(r *bench.Result, aggregate gjson.Result) {
	passed := aggregate.Get("total_passed")
	r.Claim = bench.Totals{
		Passed: int(passed.Int()),
		Total:  int(aggregate.Get("total_scenarios").Int()),
		Rate:   -1,
		Line:   d.line(passed),
	}
	for _, value := range elements(aggregate.Get("by_category")) {
		category, rate := value.Get("category"), value.Get("pass_rate")
		totals := bench.Totals{
			Category: category.Str,
			Passed:   int(value.Get("passed").Int()),
			Total:    int(value.Get("total").Int()),
			Rate:     -1,
			Line:     d.line(category),
		}
		if rate.Type == gjson.Number {
			totals.Rate = rate.Num
		}
		r.Lines = append(r.Lines, totals)
	}
}

func contains(ids gjson.Result, id string) bool {
	return slices.ContainsFunc(elements(ids), func(v gjson.Result) bool { return v.Str == id })
}

// declineReason looks for a key whose first word is the row's ID or its category.
func declineReason(keys gjson.Result, row *bench.Row) (reason string, declined bool) {
	keys.ForEach(func(key, value gjson.Result) bool {
		words := strings.Fields(key.Str)
		if len(words) > 0 && (words[0] == row.ID || words[0] == row.Category) {
			reason, declined = value.Str, true
		}
		return !declined
	})
	return reason, declined
}

func (d *document) readRow(value gjson.Result) *bench.Row {
	id := value.Get("scenario_id")
	row := &bench.Row{
		ID:       id.Str,
		Category: value.Get("category").Str,
		Version:  int(value.Get("scenario_version").Int()),
		Line:     d.line(id),
		Flag:     value.Get("passed").Bool(),
		Word:     value.Get("status").Str,
	}
	for _, message := range elements(value.Get("outcome.runner_errors")) {
		row.Errors = append(row.Errors, message.String())
	}
	for _, control := range elements(value.Get("nist_controls")) {
		row.Controls = append(row.Controls, control.String())
	}
	for _, assertion := range elements(value.Get("assertions")) {
		o := d.readObservation(assertion)
		note := assertion.Get("note").Str
		switch {
		case o.Kind == "_provenance":
			continue
		case o.Kind == "_runner_error":
			row.Errors = append(row.Errors, cmp.Or(o.Observed.String(), note, "the runner crashed"))
			continue
		case strings.HasPrefix(note, "handler raised"), strings.HasPrefix(note, "unknown assertion kind"):
			row.Errors = append(row.Errors, note)
		default:
			o.Score()
		}
		o.Seen = saw(o)
		row.Observations = append(row.Observations, o)
	}
	return row
}

func (d *document) readObservation(value gjson.Result) *bench.Observation {
	observed, flag := value.Get("observed"), value.Get("passed").Bool()
	return &bench.Observation{
		Assertion: newAssertion(value.Get("kind").Str, canonical([]byte(value.Get("params").Raw))),
		Line:      d.line(observed),
		Flag:      flag,
		Passed:    flag,
		Observed:  observed,
	}
}
