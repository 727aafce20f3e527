package config

import (
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"strconv"

	"github.com/govverify/govverify/verify/internal/read/source"
)

// A Source describes a log in other field names.
type Source struct {
	Files   string
	Mapping *source.Description

	spec source.Spec
}

// UnmarshalJSON reads a source, which is compiled later.
func (s *Source) UnmarshalJSON(text []byte) error {
	err := json.Unmarshal(text, &s.spec)
	s.Files = s.spec.Files
	return err
}

var rotated = regexp.MustCompile(`(?:[.-]\d[\d-]*)?(?:\.(?:gz|zst|bz2))?$`)

// Describes reports whether a file, or the log that it is a rotated part of, is meant.
func (s *Source) Describes(name string) bool {
	for _, name := range []string{name, rotated.ReplaceAllString(name, "")} {
		if (Patterns{s.Files, "*/" + s.Files}).Match(name) || (Patterns{s.Files}).Match(path.Base(name)) {
			return true
		}
	}
	return false
}

func (c *Config) compileSources() error {
	var errs []error
	for i, s := range c.Sources {
		var mistakes []source.Mistake
		s.Mapping, mistakes = source.Compile(&s.spec)
		for _, m := range mistakes {
			errs = append(errs, c.Errorf(append([]string{"sources", strconv.Itoa(i)}, m.Path...), "%s", m.Cause))
		}
	}
	return errors.Join(errs...)
}
