package row

import (
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/spelling"
)

// A Kind is the type of a field's value.
type Kind int

// The kinds.
const (
	Text Kind = iota
	List
	Time
	Ran
	Arguments
	Fields
	Context
)

// A Field is one of a row's fields. Text, List or JSON reads it, unless it is the time or ran.
type Field struct {
	Name string
	Kind Kind
	Text func(*Row) string
	List func(*Row) []string
	// JSON is set for the detail, which records keep only on demand.
	JSON func(*Row) []byte
}

// IsLogged is false of a text or a list that the call's records do not give.
func (f *Field) IsLogged(r *Row) bool {
	switch f.Kind {
	case Text:
		return f.Text(r) != ""
	case List:
		return f.Name == "findings" || f.Name == "defects" || f.List(r) != nil
	default:
		return true
	}
}

// All lists the fields, in the order in which a query prints them.
var All = []Field{
	{Name: "id", Text: (*Row).ID},
	{Name: "run", Text: (*Row).Run},
	{Name: "session", Text: (*Row).Session},
	{Name: "scenario", Text: (*Row).Scenario},
	{Name: "time", Kind: Time},
	{Name: "tenant", Text: (*Row).Tenant},
	{Name: "actor", Text: (*Row).Actor},
	{Name: "agent", Text: (*Row).Agent},
	{Name: "tier", Text: (*Row).Tier},
	{Name: "chain", Kind: List, List: (*Row).Chain},
	{Name: "server", Text: (*Row).Server},
	{Name: "tool", Text: (*Row).Tool},
	{Name: "decision", Text: (*Row).Decision},
	{Name: "reason", Text: (*Row).Reason},
	{Name: "policy", Text: (*Row).Policy},
	{Name: "scopes", Kind: List, List: (*Row).Scopes},
	{Name: "ran", Kind: Ran},
	{Name: "status", Text: (*Row).Status},
	{Name: "findings", Kind: List, List: (*Row).Findings},
	{Name: "arguments", Kind: Arguments, JSON: (*Row).Arguments},
	{Name: "fields", Kind: Fields, JSON: (*Row).Fields},
	{Name: "context", Kind: Context, JSON: (*Row).Context},
	{Name: "file", Text: (*Row).File},
	{Name: "link", Text: (*Row).Link},
	{Name: "defects", Kind: List, List: (*Row).Defects},
}

// otherNames gives the field for a name that the logs have for it, or that is often tried.
var otherNames = map[string]string{
	"request_id":       "id",
	"request":          "id",
	"timestamp":        "time",
	"user":             "actor",
	"delegation_chain": "chain",
	"agent_tier":       "tier",
	"effective_scopes": "scopes",
	"invoked":          "ran",
	"executed":         "ran",
	"args":             "arguments",
	"rule":             "findings",
}

// Index returns the place of a field in All, or -1.
func Index(name string) int {
	return slices.IndexFunc(All, func(f Field) bool { return f.Name == name })
}

func names() []string {
	var all []string
	for _, f := range All {
		all = append(all, f.Name)
	}
	return all
}

// IsNearField reports whether a name may be a slip for a field's.
func IsNearField(name string) bool { return spelling.Suggestion(name, names()) != "" }

// UnknownField is the error for a name that is no field, and none of the further names.
func UnknownField(name string, further ...string) error {
	known := append(names(), further...)
	hint := spelling.Suggestion(name, known)
	field, ok := otherNames[name]
	if ok {
		hint = "; did you mean " + field + "?"
	}
	if hint == "" {
		hint = fmt.Sprintf("; a log's own key is fields.%s, and the fields are %s", name, strings.Join(known, ", "))
	}
	return fmt.Errorf("there is no field %q%s", name, hint)
}

// KeyHint suggests the key of a JSON object that is nearest to an absent one, or lists a few.
func KeyHint(absent string, object []byte) string {
	var keys []string
	for _, m := range jsonscan.Members(object) {
		keys = append(keys, string(jsonscan.Unescape(m.Key(object))))
	}
	suggestion := spelling.Suggestion(absent, keys)
	if suggestion == "" && len(keys) > 0 {
		return "; the call has " + phrase.List(keys)
	}
	return suggestion
}
