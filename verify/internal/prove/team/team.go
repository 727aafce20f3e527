// Package team compiles and evaluates a team's own rules, which its configuration has.
//
// A rule picks calls with the condition "when". Each of them must meet the condition
// "require", or all together must keep to a limit. A call on which a rule cannot be
// evaluated is a gap, and a rule that picks no call is not evaluated: neither passes.
//
// Calls come in no order, so a limit cannot be judged as they come. The first pass sorts
// the calls that it counts. Only if some are over the limit is another pass made, in
// which they are findings like any other.
package team

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/internal/phrase"
	"github.com/govverify/govverify/verify/internal/prove/team/expression"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/read/config"
	"github.com/govverify/govverify/verify/internal/read/spelling"
)

// Rules are those of one configuration, compiled.
type Rules []*Rule

// A Rule has either require or limit.
type Rule struct {
	// Written is the rule as the configuration has it.
	Written *config.Rule
	message string
	// when is nil if the rule is for every call.
	when, require *expression.Condition
	limit         *limit
}

type limit struct {
	per    []row.Column
	max    int
	window time.Duration
	// words says all three, as in "60 calls in 1m for each tenant and actor".
	words string
}

// A compiler gathers the mistakes in a configuration's rules.
type compiler struct {
	config      *config.Config
	expressions *expression.Compiler
	// taken has the IDs so far, in lower case, since each may name a file.
	taken map[string]bool
	errs  []error
}

// Compile checks a configuration's rules, and reports every mistake with its line. It is given the IDs of the built-in rules.
// If there are no rules, it costs nothing.
func Compile(c *config.Config, builtIn []string) (Rules, error) {
	if len(c.Rules) == 0 {
		return nil, nil
	}
	taken := map[string]bool{}
	for _, id := range builtIn {
		taken[id] = true
	}
	expressions, err := expression.NewCompiler(expression.Names{Sources: c.ContextNames(), Rules: builtIn})
	if err != nil {
		return nil, err
	}
	x := &compiler{config: c, expressions: expressions, taken: taken}
	var all Rules
	for i, written := range c.Rules {
		all = append(all, x.rule([]string{"rules", strconv.Itoa(i)}, written))
	}
	return all, errors.Join(x.errs...)
}

// refuse notes a mistake in the rule at a path, under some keys of it.
func (x *compiler) refuse(at []string, id, message string, keys ...string) {
	place := id + phrase.Prefixed(", ", strings.Join(keys, "."))
	x.errs = append(x.errs, x.config.Errorf(slices.Concat(at, keys), "rule %s: %s", place, message))
}

func (x *compiler) rule(at []string, written *config.Rule) *Rule {
	id := written.ID
	if x.taken[strings.ToLower(id)] {
		x.refuse(at, id, "another rule has this ID; govverify rules lists them", "id")
	}
	x.taken[strings.ToLower(id)] = true
	switch {
	case written.Require == nil && written.Limit == nil:
		x.refuse(at, id, `it needs require or limit; to forbid what when picks, write "require: false"`)
	case written.Require != nil && written.Limit != nil:
		x.refuse(at, id, "it has both require and limit; make two rules of it")
	}
	r := &Rule{
		Written: written,
		message: clause(written.Message),
		when:    x.condition(at, id, "when", written.When),
		require: x.condition(at, id, "require", written.Require),
		limit:   x.limit(at, id, written.Limit),
	}
	if r.message == "" {
		x.refuse(at, id, "it has no words", "message")
	}
	return r
}

func (x *compiler) condition(at []string, id, key string, text *string) *expression.Condition {
	if text == nil {
		return nil
	}
	condition, err := x.expressions.Compile(*text)
	if err != nil {
		x.refuse(at, id, err.Error(), key)
		return nil
	}
	return condition
}

func (x *compiler) limit(at []string, id string, written *config.Limit) *limit {
	if written == nil {
		return nil
	}
	window, err := spelling.ParseSpan(written.Window)
	if err != nil {
		x.refuse(at, id, err.Error(), "limit", "window")
	}
	l := &limit{max: int(written.Max), window: window}
	for _, name := range written.Per {
		column, err := row.NewColumn(name)
		if err != nil {
			x.refuse(at, id, err.Error(), "limit", "per")
			continue
		}
		l.per = append(l.per, column)
	}
	each := phrase.Prefixed(" for each ", strings.Join(written.Per, " and "))
	l.words = phrase.Plural(l.max, "call") + " in " + written.Window + cmp.Or(each, ", in all")
	return l
}

// NeedsDetail reports whether the records must keep their arguments and other keys.
func (all Rules) NeedsDetail() bool {
	return slices.ContainsFunc(all, func(r *Rule) bool {
		return r.when.NeedsDetail() || r.require.NeedsDetail() ||
			r.limit != nil && slices.ContainsFunc(r.limit.per, row.Column.NeedsDetail)
	})
}
