package compare

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/internal/decode"
	"github.com/govverify/govverify/schemas"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
)

// ReadReport reads a saved JSON report. It returns nil if the path is something else.
func ReadReport(path string) (*finding.Report, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil //nolint:nilerr // The audit will say what is wrong with it.
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	decoded, err := decode.Stream(file, info.Size())
	if err != nil {
		return nil, err
	}
	defer decoded.Close()
	source := bufio.NewReaderSize(decoded, 64<<10)
	head, _ := source.Peek(source.Size()) // An error recurs on Read.
	if !isReport(head) {
		return nil, nil
	}
	text, err := io.ReadAll(source)
	if err != nil {
		return nil, err
	}
	return parseReport(text)
}

// isReport knows a report by its beginning, whole or not, and in any order of keys.
func isReport(head []byte) bool {
	first := gjson.ParseBytes(head) // gjson reads as far as it can
	marks := []string{"checklist.0.status", "cards.0.root_cause", "findings.0.fingerprint", "inputs.0.listed"}
	has := func(key string) bool { return first.Get(key).Exists() }
	return first.IsObject() && (first.Get("tool").Str == "govverify" || slices.ContainsFunc(marks, has))
}

func parseReport(text []byte) (*finding.Report, error) {
	end, fault := jsonscan.Value(text, jsonscan.Space(text, 0))
	if fault != jsonscan.None {
		return nil, fmt.Errorf("line %d: %s", 1+bytes.Count(text[:end], []byte("\n")), fault.Explain(text, end))
	}
	if gjson.GetBytes(text, "regressions").Exists() || gjson.GetBytes(text, "runs").Exists() {
		return nil, errors.New("it is a comparison, and not the report of one audit")
	}
	report := new(finding.Report)
	err := json.Unmarshal(text, report)
	if report.SchemaVersion > finding.SchemaVersion {
		return nil, fmt.Errorf("it has schema version %d, which needs a later govverify", report.SchemaVersion)
	}
	violations, _ := schemas.Validate("report", text) // It is JSON, and the schema exists.
	if len(violations) > 0 {
		return nil, fmt.Errorf("it breaks the report schema: %s", violations[0])
	}
	return report, err
}
