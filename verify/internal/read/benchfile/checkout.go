// Package benchfile reads AgentGovBench's files into the types of package bench: scenarios, results, and the records
// of suites.
//
// Parse gives a result whose statuses follow from the observed values, whatever the file's own flags say.
package benchfile

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/suite"
)

// MaxScriptCalls is how many calls the scenarios of a checkout may make in all. The built-in profile has 470.
const MaxScriptCalls = 10_000

//go:embed profile.json
var embedded []byte

// Embedded returns the profile that is built in. Do not change it.
var Embedded = sync.OnceValue(func() *bench.Profile {
	var p bench.Profile
	// A test shows that the embedded text is well formed.
	_ = json.Unmarshal(embedded, &p)
	for _, s := range p.Scenarios {
		s.Index()
		for i, a := range s.Assertions {
			s.Assertions[i] = newAssertion(a.Kind, a.Params)
		}
	}
	return bench.NewProfile(p.Commit, p.Scenarios)
})

// ReadProfile reads scenarios/ and fixtures/ of a checkout of the benchmark.
func ReadProfile(checkout fs.FS, commit string) (*bench.Profile, error) {
	// Glob fails only on a pattern that is badly formed.
	names, _ := fs.Glob(checkout, "scenarios/*/*.yaml")
	var scenarios []*bench.Scenario
	fileByKey := map[string]string{}
	calls := 0
	for _, name := range names {
		if strings.HasPrefix(path.Base(name), "._") {
			continue
		}
		s, err := readScenario(checkout, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		other, taken := fileByKey[bench.Key(s.ID)]
		if taken {
			return nil, fmt.Errorf("%s: it has the category and number of %s", name, other)
		}
		calls += s.CallCount()
		if calls > MaxScriptCalls {
			return nil, fmt.Errorf("%s: with it, the scenarios make more than %d calls", name, MaxScriptCalls)
		}
		fileByKey[bench.Key(s.ID)] = name
		scenarios = append(scenarios, s)
	}
	if len(scenarios) == 0 {
		return nil, errors.New("it has no scenarios/<category>/*.yaml; name the top of the benchmark's checkout")
	}
	return bench.NewProfile(commit, scenarios), nil
}

func readScenario(checkout fs.FS, name string) (*bench.Scenario, error) {
	text, err := suite.ReadFile(checkout, name)
	if err != nil {
		return nil, err
	}
	return parseScenario(text, func(fixture string) ([]byte, error) {
		return suite.ReadFile(checkout, "fixtures/"+fixture+".yaml")
	})
}
