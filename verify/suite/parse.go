package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"go.yaml.in/yaml/v3"
)

const (
	// MaxCalls is how many calls one scenario may make.
	MaxCalls = 10_000
	// MaxSuiteCalls is how many calls a suite may make. An audit keeps them all in memory.
	MaxSuiteCalls = 40_000
	// maxFileSize bounds a scenario file or a fixture.
	maxFileSize = 4 << 20
)

// Fixtures returns the text of the fixture that has a name.
type Fixtures func(name string) ([]byte, error)

// Parse reads a scenario file, and fills in its setup from the fixture that it names. It ignores unknown fields,
// because a later commit of the benchmark may add some.
func Parse(text []byte, fixtures Fixtures) (*Scenario, error) {
	s := new(Scenario)
	if err := yaml.Unmarshal(text, s); err != nil {
		return nil, err
	}
	if s.ID == "" {
		return nil, errors.New("line 1: it has no id")
	}
	calls := 0
	for i, a := range s.Actions {
		calls += a.Calls()
		if min(a.Workers, a.CallsPerWorker) < 0 || max(a.Workers, a.CallsPerWorker, calls) > MaxCalls {
			return nil, fmt.Errorf("action %d: a scenario makes between 0 and %d calls", i+1, MaxCalls)
		}
	}
	return s, s.Setup.addFixture(fixtures)
}

func (s *Setup) addFixture(fixtures Fixtures) error {
	if s.UseFixture == "" {
		return nil
	}
	var fixture Setup
	text, err := fixtures(s.UseFixture)
	if err = cmp.Or(err, yaml.Unmarshal(text, &fixture)); err != nil {
		return fmt.Errorf("fixture %s.yaml: %w", s.UseFixture, err)
	}
	if s.Tenants == nil {
		s.Tenants = fixture.Tenants
	}
	if s.Tools == nil {
		s.Tools = fixture.Tools
	}
	return nil
}

// ReadFile reads a scenario file or a fixture. It refuses a pipe, a device and a file of more than 4 MiB.
func ReadFile(folder fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(folder, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, errors.New("it is no regular file of a scenario's size")
	}
	return fs.ReadFile(folder, name)
}
