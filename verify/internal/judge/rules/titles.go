package rules

// spreadTitles is by the ID of a rule that has no Title, because a single finding of it is best told in its own words.
var spreadTitles = map[string]string{
	Contradicted:               "The logs contradict passes",
	Unwitnessed:                "The logs lack the calls of scenarios that passed",
	"secret-exposed":           "Credentials are written to the evidence",
	"record-incomplete":        "Records lack fields that an investigation needs",
	"record-unreadable":        "Lines of the logs cannot be read",
	Ambiguous:                  "Records cannot be tied to one call, in a known order",
	"log-missing":              "Logs that the audit needs are missing",
	"checksum-mismatch":        "Files have changed since they were checksummed",
	"signature-missing":        "Checksum files are not signed",
	"signature-invalid":        "Signatures do not verify",
	"checksum-file-missing":    "Files that are checksummed are missing",
	"checksum-malformed":       "Checksum lines cannot be checked",
	"file-unreadable":          "Files cannot be read to their end",
	"pin-malformed":            "Pins are not full commit hashes",
	"pin-mismatch":             "The evidence names different commits of the benchmark",
	"checkout-dirty":           "The benchmark's checkout was changed",
	"baseline-mismatch":        "The baseline and the subject ran different benchmarks",
	"scenario-missing":         "Scenarios have no row",
	"scenario-duplicate":       "Scenarios have more than one row",
	"scenario-unknown":         "Rows are not the benchmark's scenarios",
	"category-count":           "Categories have the wrong number of rows",
	"verdict-mismatch":         "Passed flags do not follow from what was observed",
	"assertions-altered":       "Assertions differ from those of the pinned commit",
	"profile-drift":            "Assertions differ from those that govverify knows",
	"aggregate-mismatch":       "Totals do not follow from the rows",
	"declined-counted-as-pass": "Declined scenarios are counted as passes",
	"error-counted-as-pass":    "Runner errors are counted as passes",
	"vacuous-pass":             "Passes rest on no observation",
	Failed:                     "Scenarios fail",
	"scenario-error":           "Scenarios end in runner errors",
	"scenario-declined":        "Scenarios are declined, and so untested",
}

// SpreadTitle heads a defect that has several cards and no title of its own. It may be empty.
func (r *Rule) SpreadTitle() string { return spreadTitles[r.ID] }
