package config

import (
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"strconv"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// A Source describes a log in other field names.
type Source struct {
	Files string
	// Mapping is nil if the source gives no role, and only says something of the whole file.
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
		if (model.Patterns{s.Files, "*/" + s.Files}).Match(name) || (model.Patterns{s.Files}).Match(path.Base(name)) {
			return true
		}
	}
	return false
}

func (c *Config) compileSources() error {
	var errs []error
	for i, s := range c.Sources {
		if s.spec.Role == "" {
			continue
		}
		var mistakes []source.Mistake
		s.Mapping, mistakes = source.Compile(&s.spec)
		s.Mapping.IDs, s.Mapping.Producer.IsDeclared = nil, s.spec.Name != ""
		for _, m := range mistakes {
			errs = append(errs, c.Errorf(append([]string{"sources", strconv.Itoa(i)}, m.Path...), "%s", m.Cause))
		}
	}
	return errors.Join(errs...)
}

// Mappings returns the descriptions of a file, or of all files if it is given no name.
func (c *Config) Mappings(file string) (mappings []*source.Description) {
	for _, s := range c.Sources {
		if s.Mapping != nil && (file == "" || s.Describes(file)) {
			mappings = append(mappings, s.Mapping)
		}
	}
	return mappings
}

// Declared returns what the sources say of a whole file.
func (c *Config) Declared(file string) source.Declared {
	declared := source.Declared{File: file}
	for _, s := range c.Sources {
		if s.Describes(file) {
			declared.Add(&s.spec)
		}
	}
	return declared
}
