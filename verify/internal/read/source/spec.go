package source

import (
	"encoding/json"
	"slices"
)

// A Spec is a description as it is written: one entry under sources.
// docs/sources.md says what each key means, and the configuration's schema checks its shape.
type Spec struct {
	Files      string                                `json:"files"`
	Name       string                                `json:"name"`
	Role       string                                `json:"role"`
	OnlyUnread bool                                  `json:"only_unread"`
	Where      oneOrMany[whereSpec]                  `json:"where"`
	Each       oneOrMany[map[string]string]          `json:"each"`
	Inherit    json.RawMessage                       `json:"inherit"`
	Fields     map[string]oneOrMany[choiceSpec]      `json:"fields"`
	Values     map[string]map[string]json.RawMessage `json:"values"`
	Required   *[]string                             `json:"required"`
	CopyID     string                                `json:"copy_id"`
	Noise      []string                              `json:"noise"`
	Traits     []string                              `json:"traits"`

	IDs           []string          `json:"ids"`
	Rules         map[string]string `json:"rules"`
	EqualArrivals string            `json:"equal_arrivals"`
	EqualAllows   string            `json:"equal_allows"`
	ArgumentsHash string            `json:"arguments_hash"`
}

// A whereSpec gives paths, and the test that each must pass.
type whereSpec map[string]testSpec

// A testSpec is written as a value, a list of values, or an object.
type testSpec struct {
	Is      oneOrMany[json.RawMessage] `json:"is"`
	Not     oneOrMany[json.RawMessage] `json:"not"`
	Exists  *bool                      `json:"exists"`
	Matches string                     `json:"matches"`
	Lacks   string                     `json:"lacks"`
	Means   []string                   `json:"means"`
}

func (t *testSpec) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return t.Is.UnmarshalJSON(text)
	}
	type plain testSpec
	return json.Unmarshal(text, (*plain)(t))
}

// A choiceSpec is one way to a field's value. It is written as a path, or as an object.
type choiceSpec struct {
	Where       oneOrMany[whereSpec] `json:"where"`
	Path        string               `json:"path"`
	Pattern     string               `json:"pattern"`
	Value       json.RawMessage      `json:"value"`
	UnknownRule bool                 `json:"unknown_rule"`
}

func (c *choiceSpec) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &c.Path)
	}
	type plain choiceSpec
	return json.Unmarshal(text, (*plain)(c))
}

// A oneOrMany is a list whose brackets may be left out if it has one item.
type oneOrMany[T any] []T

func (list *oneOrMany[T]) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]T)(list))
}
