package config

import (
	"slices"

	"github.com/govverify/govverify/verify/internal/model"
)

// contextName returns what expressions call a source, or "" if it is no source of context.
func (s *Source) contextName() string {
	if s.Mapping == nil || s.Mapping.Ignores || s.Mapping.Producer.Role != model.Context {
		return ""
	}
	return s.Mapping.Producer.Name
}

// ContextNames lists the sources of context. Several sources may share a name.
func (c *Config) ContextNames() []string {
	var names []string
	for _, s := range c.Sources {
		name := s.contextName()
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// IsContext reports whether a file belongs to the source of context with a name.
func (c *Config) IsContext(file, name string) bool {
	return slices.ContainsFunc(c.Sources, func(s *Source) bool { return s.contextName() == name && s.Describes(file) })
}
