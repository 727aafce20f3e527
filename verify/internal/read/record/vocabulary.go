// Package record builds the records of the model from an entry's JSON values, and packs them.
//
// A parser gathers the values in a Draft. Those that repeat from line to line become a Party
// and an Event, which Labels interns, so that a record packs into a few dozen bytes.
package record

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/govverify/govverify/verify/internal/model"
)

// MaxFields is the size up to which a record's Fields and its ClearArguments are each kept whole.
const MaxFields = 256 << 10

const (
	// SharedFields stay among a record's other keys too, and may mark a product's entry.
	SharedFields model.FieldSet = 1<<model.DecisionID | 1<<model.TraceID | 1<<model.Denied
	// doubted, among a draft's keys, marks a record that contradicts itself.
	doubted model.FieldSet = 1 << model.FieldCount
)

//go:embed words.txt
var wordTable string

// words maps each meaning in the table to its words.
var words = func() map[string][]string {
	all := map[string][]string{}
	for line := range strings.Lines(wordTable) {
		meaning, list, isRow := strings.Cut(line, ":")
		if isRow && line[0] != '#' {
			all[meaning] = append(all[meaning], strings.Fields(list)...)
		}
	}
	return all
}()

var (
	decisionWords = vocabulary("allows", "denies", "holds", "no objection")
	flagWords     = vocabulary("yes", "no")
	statusWords   = vocabulary("was invoked", "was not invoked")
)

// vocabulary takes meanings in the order of the effects, from Yes on.
func vocabulary(meanings ...string) map[string]model.Effect {
	all := map[string]model.Effect{}
	for i, meaning := range meanings {
		for _, word := range words[meaning] {
			all[word] = model.Yes + model.Effect(i)
		}
	}
	return all
}

// A spelling is the field that a key names. Its rank is 1 for the native name, and higher for less trusted ones.
type spelling struct {
	field model.Field
	rank  uint8
}

var spellings = func() map[string]spelling {
	all := map[string]spelling{}
	for f := range model.FieldCount {
		for i, name := range append([]string{f.String()}, words[f.String()]...) {
			all[Fold(name)] = spelling{f, uint8(i + 1)}
		}
	}
	return all
}()

// Spelling returns the field that a key names, and its rank. The rank is 0 if the key is no field.
func Spelling(key string) (field model.Field, rank uint8) {
	s := spellings[Fold(key)]
	return s.field, s.rank
}

// FieldNamed returns the field that a key names.
func FieldNamed(key string) (model.Field, bool) {
	field, rank := Spelling(key)
	return field, rank > 0
}

// Fold removes the letter case and the separators from a key.
func Fold(key string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. ", r) {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// RoleNamed returns the role of a log.
func RoleNamed(name string) (model.Role, error) {
	for _, role := range []model.Role{model.Decision, model.Receipt, model.Arrival, model.Context} {
		if role.String() == name {
			return role, nil
		}
	}
	return 0, fmt.Errorf("%q is no role; the roles are decision, receipt and fixture", name)
}
