package benchfile

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/suite"
)

var suitesMark = regexp.MustCompile(`^\s*\{\s*"` + suite.RecordKey + `"`)

// IsSuites tells the record of a run's suites by its beginning.
func IsSuites(head []byte) bool { return suitesMark.Match(head) }

// ParseSuites reads the record of a run's suites.
func ParseSuites(name string, text []byte) (*bench.Recording, *Fault) {
	d, fault := readDocument(text)
	if fault != nil {
		return nil, fault
	}
	var record suite.Record
	if err := json.Unmarshal(d.text, &record); err != nil {
		return nil, &Fault{Line: 1, Cause: err.Error()}
	}
	if record.Format != suite.RecordFormat {
		return nil, &Fault{Line: 1, Cause: "it is no record of format " + suite.RecordFormat + "; upgrade govverify"}
	}
	recording := &bench.Recording{Checkout: record.Checkout, Runner: record.Runner}
	for i, node := range elements(d.root.Get("suites")) {
		recorded := record.Suites[i]
		if recorded == nil || recorded.Name == "" || slices.Contains(recorded.Played, nil) {
			return nil, &Fault{Line: d.line(node), Cause: "a suite has no name, or an empty scenario"}
		}
		s, fault := d.readSuite(recorded, elements(node.Get("scenarios")))
		if fault != nil {
			return nil, fault
		}
		s.File = name
		recording.Suites = append(recording.Suites, s)
	}
	return recording, nil
}

func (d *document) readSuite(recorded *suite.Suite, nodes []gjson.Result) (*bench.Suite, *Fault) {
	s := &bench.Suite{
		Name: recorded.Name, Seed: recorded.Seed, Folder: recorded.Folder, Without: recorded.Without,
		Declined: recorded.Declined, Stopped: recorded.Stopped, Unplayed: recorded.Unplayed,
	}
	if len(nodes) != len(recorded.Played) {
		return nil, &Fault{Line: 1, Cause: "a suite's scenarios are not under the key scenarios"}
	}
	fixtures := func(name string) ([]byte, error) {
		text, exists := recorded.Fixtures[name]
		if !exists {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}
	digest, calls := sha256.New(), 0
	for _, name := range slices.Sorted(maps.Keys(recorded.Fixtures)) {
		digest.Write([]byte(recorded.Fixtures[name]))
	}
	for i, played := range recorded.Played {
		digest.Write([]byte(played.Text))
		line := d.line(nodes[i])
		file, err := suite.Parse([]byte(played.Text), fixtures)
		if err != nil {
			return nil, &Fault{Line: line, Cause: "a scenario cannot be read: " + err.Error()}
		}
		scenario, err := scenarioOf(file)
		if err != nil {
			return nil, &Fault{Line: line, Cause: "a scenario cannot be read: " + err.Error()}
		}
		if calls += scenario.CallCount(); calls > suite.MaxSuiteCalls {
			return nil, &Fault{Line: line, Cause: fmt.Sprintf("a suite makes more than %d calls", suite.MaxSuiteCalls)}
		}
		scenario.ID = suite.Tag(s.Name, scenario.ID)
		s.Played = append(s.Played, &bench.Played{
			Scenario: scenario, Line: line, Needs: file.Needs(), Requests: played.Requests,
			Errors: played.Errors, IsReachable: !played.IsUnreachable, IsUnsteady: played.IsUnsteady,
		})
	}
	s.Digest = hex.EncodeToString(digest.Sum(nil))
	return s, nil
}
