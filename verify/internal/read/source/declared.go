package source

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Declared is what the user has said of a whole file, apart from how to read its entries.
type Declared struct {
	// File is the file's name in the evidence.
	File string
	// Source is the name of the source that wrote the file.
	Source string
	// IDs has the paths of the other IDs that an entry has for its call.
	IDs []Path
	// Rules says of each policy rule whether its true means "allow", "deny" or "hold".
	Rules map[string]string
	// EqualArrivals and EqualAllows are "copies", "calls" or "".
	EqualArrivals, EqualAllows string
	// HasKnownRecipe and HasOpaqueHashes say whether its arguments_hash can be checked.
	HasKnownRecipe, HasOpaqueHashes bool
}

// Add takes what one entry under sources says of the whole file. An earlier entry outranks a later one.
func (d *Declared) Add(spec *Spec) {
	if spec.Where == nil && spec.Role != "context" && spec.Role != "ignore" && !spec.OnlyUnread {
		d.Source = cmp.Or(d.Source, spec.Name)
	}
	d.IDs = append(d.IDs, newPaths(spec.IDs)...)
	for name, meaning := range spec.Rules {
		if d.Rules == nil {
			d.Rules = map[string]string{}
		}
		d.Rules[rulePath(name)] = cmp.Or(d.Rules[rulePath(name)], meaning)
	}
	d.EqualArrivals = cmp.Or(d.EqualArrivals, spec.EqualArrivals)
	d.EqualAllows = cmp.Or(d.EqualAllows, spec.EqualAllows)
	if !d.HasKnownRecipe && !d.HasOpaqueHashes {
		d.HasKnownRecipe, d.HasOpaqueHashes = spec.ArgumentsHash == "known", spec.ArgumentsHash == "opaque"
	}
}

func newPaths(written []string) (paths []Path) {
	for _, whole := range written {
		paths = append(paths, newPath(whole, nil))
	}
	return paths
}

// rulePath gives one spelling to /authz/allow and data.authz.allow.
func rulePath(name string) string {
	return strings.Trim(strings.ReplaceAll(strings.TrimPrefix(name, "data."), ".", "/"), "/")
}

// documentedRules are the names that OPA's documentation gives a meaning.
var documentedRules = map[string]string{
	"allow": "allow", "allowed": "allow", "deny": "deny", "denied": "deny", "violation": "deny", "violations": "deny",
}

// meaningOf says what true means for a rule, and returns "" if neither the user nor the documentation says.
func (d *Declared) meaningOf(name []byte) string {
	rule := rulePath(string(name))
	if d != nil && d.Rules[rule] != "" {
		return d.Rules[rule]
	}
	return documentedRules[rule[strings.LastIndexByte(rule, '/')+1:]]
}

func (d *Declared) askMeaning(name string) string {
	say := func(meaning string) string {
		return Configuration(Declaration(d.File, fmt.Sprintf("rules: {%s: %s}", Quote(name), meaning)))
	}
	return fmt.Sprintf("nothing says what true means for the rule %s; if it denies, configure %s; if it allows, configure %s",
		cmp.Or(name, "with no name"), say("deny"), say("allow"))
}

// Configuration returns one line of YAML that has some declarations.
func Configuration(declarations ...string) string {
	return "sources: [" + strings.Join(declarations, ", ") + "]"
}

// Declaration returns an entry under sources that says something of one file.
func Declaration(file, says string) string {
	literal := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`).Replace(file)
	return fmt.Sprintf("{files: %s, %s}", Quote(literal), says)
}

// Quote writes a string of YAML. Single quotes leave a path's backslashes as they are.
func Quote(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
