package rules

import "strings"

// Heading names the fault that a rule finds: its title or, failing that, its ID in words.
// The summary will not do, since it says what is true while the rule holds.
func (r *Rule) Heading() string {
	if r.Title != "" {
		return r.Title
	}
	words := strings.ReplaceAll(r.ID, "-", " ")
	return strings.ToUpper(words[:1]) + words[1:]
}
