package source

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

// A Mistake is something wrong in a Spec that its schema cannot see.
type Mistake struct {
	// Path is the keys that lead to it.
	Path  []string
	Cause string
}

// traits gives the flag of a producer that each trait sets.
func traits(p *model.Producer) map[string]*bool {
	return map[string]*bool{
		"loose_tool":      &p.LooseTool,
		"loose_time":      &p.LooseTime,
		"skips_allows":    &p.SkipsAllows,
		"logs_denials":    &p.LogsDenials,
		"may_quote_tool":  &p.MayQuoteTool,
		"one_arrival":     &p.OneArrival,
		"own_server_only": &p.OwnServerOnly,
		"outer_hop":       &p.OuterHop,
		"holds_guard":     &p.HoldsGuard,
		"unaudited":       &p.Unaudited,
	}
}

// ForRole describes a log of which only the role is known, such as a backend's own. Its
// ID may be where a web framework puts it.
func ForRole(role model.Role) *Description {
	d, _ := Compile(&Spec{Role: role.String()})
	d.Mapped |= 1 << model.RequestID
	d.choices[model.RequestID] = []choice{{isInherited: true}}
	for _, whole := range []string{"req.headers.x-request-id", "headers.x-request-id", "http.request.id", "req.id"} {
		d.choices[model.RequestID] = append(d.choices[model.RequestID], choice{path: newPath(whole, nil)})
	}
	return d
}

// MessageKey is the key under which a line of text has the words that are no key=value.
const MessageKey = "msg"

// ForLeftovers makes a record of context of whatever would give none, so that it can be looked at.
func ForLeftovers() *Description {
	anyID := []choiceSpec{{Value: []byte(`"any"`)}}
	d, _ := Compile(&Spec{
		Name: "leftovers", Role: model.Context.String(), OnlyUnread: true, Inherit: []byte("false"),
		Fields: map[string]oneOrMany[choiceSpec]{model.RequestID.String(): anyID},
	})
	d.ReadsText = true
	return d
}

// A compiler turns one Spec into a Description.
type compiler struct {
	// names are those of the lists under each.
	names []string
	// at is the key that is being compiled.
	at       []string
	mistakes []Mistake
}

// Compile makes a description of a Spec that its schema accepts.
func Compile(spec *Spec) (*Description, []Mistake) {
	var c compiler
	d := &Description{Ignores: spec.Role == "ignore", IsBare: len(spec.Fields) == 0, IsForLeftovers: spec.OnlyUnread}
	d.Producer = producerOf(spec)
	d.loops = c.loops(spec.Each)
	c.at = []string{"where"}
	d.where = c.condition(spec.Where)
	d.ofEntry = d.where.withoutItems()
	d.InheritsAll = spec.Inherit == nil || string(spec.Inherit) == "true"
	if len(spec.Inherit) > 0 && spec.Inherit[0] == '"' {
		d.inherit = new(newPath(string(jsonscan.Text(spec.Inherit)), c.names))
	}
	d.IDs, d.Noise = newPaths(spec.IDs), spec.Noise
	if spec.CopyID != "" {
		d.copyID = new(newPath(spec.CopyID, c.names))
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Fields)) {
		field := c.field("fields", name)
		d.Mapped |= 1 << field
		d.choices[field] = c.choices(spec.Fields[name])
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Values)) {
		words := map[string][]byte{}
		for word, meaning := range spec.Values[name] {
			words[word] = meaning
		}
		field := c.field("values", name)
		d.words[field], d.Worded = words, d.Worded|1<<field
	}
	d.ReadsText = slices.ContainsFunc(d.choices[model.RequestID], func(c choice) bool {
		return c.pattern != nil && c.path.whole == MessageKey
	})
	return d, c.mistakes
}

// Unnamed is the name of every producer that the user describes and does not name.
const Unnamed = "mapped"

func producerOf(spec *Spec) model.Producer {
	role, _ := record.RoleNamed(spec.Role) // Entries that are ignored have none.
	p := model.Producer{Name: cmp.Or(spec.Name, Unnamed), Role: role, Required: nativeRequired}
	if role == model.Context {
		p.Name = cmp.Or(spec.Name, spec.Files)
	}
	if spec.Required != nil {
		p.Required = 0
		for _, name := range *spec.Required {
			field, _ := record.FieldNamed(name)
			p.Required |= 1 << field
		}
	}
	p.OneArrival = role == model.Arrival && spec.Traits == nil
	for name, flag := range traits(&p) {
		*flag = *flag || slices.Contains(spec.Traits, name)
	}
	return p
}

func (c *compiler) fail(format string, args ...any) {
	c.mistakes = append(c.mistakes, Mistake{c.at, fmt.Sprintf(format, args...)})
}

func (c *compiler) field(section, name string) model.Field {
	c.at = []string{section, name}
	field, known := record.FieldNamed(name)
	if !known {
		c.fail("%q is no field of a record", name)
	}
	return field
}

func (c *compiler) loops(specs []map[string]string) (loops []loop) {
	c.at = []string{"each"}
	for _, spec := range specs {
		outer := slices.Clone(c.names)
		var lists loop
		for _, name := range slices.Sorted(maps.Keys(spec)) {
			whole, isMembers := strings.CutSuffix(spec[name], ".*")
			lists = append(lists, list{path: newPath(whole, outer), name: len(c.names), isMembers: isMembers})
			c.names = append(c.names, name)
		}
		loops = append(loops, lists)
	}
	if len(c.names) > maxNames {
		c.fail("each names %d lists, and may name %d", len(c.names), maxNames)
	}
	return loops
}

func (c *compiler) condition(specs []whereSpec) (compiled condition) {
	for _, spec := range specs {
		if len(spec) == 0 {
			return nil
		}
		var tests []test
		for _, whole := range slices.Sorted(maps.Keys(spec)) {
			s := spec[whole]
			t := test{path: newPath(whole, c.names), is: texts(s.Is), not: texts(s.Not), exists: s.Exists, means: s.Means}
			t.pattern, t.forbidden = newMatcher(c.pattern(s.Matches)), newMatcher(c.pattern(s.Lacks))
			tests = append(tests, t)
		}
		slices.SortStableFunc(tests, func(a, b test) int { return a.cost() - b.cost() })
		compiled = append(compiled, tests)
	}
	return compiled
}

// cost puts first the tests that are quick, and likely to fail.
func (t *test) cost() int {
	cost := strings.Count(t.path.whole, ".")
	if t.is == nil {
		cost += 2
	}
	if t.pattern != nil {
		cost += 4
	}
	return cost
}

func texts(values []json.RawMessage) (list []string) {
	for _, value := range values {
		list = append(list, string(jsonscan.Text(value)))
	}
	return list
}

func (c *compiler) pattern(text string) *regexp.Regexp {
	if text == "" {
		return nil
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		c.fail("%v", err)
	}
	return pattern
}

func (c *compiler) choices(specs []choiceSpec) (choices []choice) {
	for _, s := range specs {
		if (s.Path == "") == (s.Value == nil) {
			c.fail("give either a path or a value")
		}
		choices = append(choices, choice{
			where:         c.condition(s.Where),
			value:         s.Value,
			isUnknownRule: s.UnknownRule,
			isInherited:   s.Path == "@inherited",
			path:          newPath(s.Path, c.names),
			pattern:       c.pattern(s.Pattern),
		})
	}
	return choices
}
