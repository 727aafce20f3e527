// Package query picks calls, and gives them back in order of time or counted in groups.
//
// It is a visitor that comes after the judge, so that a row has its findings. What it
// picks goes through a sorter, which bounds its memory. Every text that leaves it has its
// secrets masked and is valid UTF-8, and the answer does not depend on the order in which
// the calls come.
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/govverify/govverify/verify/internal/explain/catalogue"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/prove/team/expression"
	"github.com/govverify/govverify/verify/internal/prove/team/row"
	"github.com/govverify/govverify/verify/internal/read/config"
)

// A Query is a question, checked. An empty part picks every call.
type Query struct {
	Actors, Tenants, Agents, Tools model.Patterns
	// Since and Until are the first and the last nanosecond of the calls to pick, or 0.
	Since, Until int64
	Where, Sum   *expression.Condition
	By           []row.Column
	// Brief leaves arguments, fields and context out of the rows.
	Brief bool
}

// SetExpressions compiles the query's condition and the number that it adds up. Either may be empty.
func (q *Query) SetExpressions(where, sum string, c *config.Config, all catalogue.Catalogue) error {
	if where == "" && sum == "" {
		return nil
	}
	compiler, err := expression.NewCompiler(expression.Names{Sources: c.ContextNames(), Rules: all.IDs()})
	if err != nil {
		return err
	}
	if where != "" {
		if q.Where, err = compiler.Compile(where); err != nil {
			return fmt.Errorf("--where: %w", err)
		}
	}
	if sum != "" {
		if q.Sum, err = compiler.CompileNumber(sum); err != nil {
			return fmt.Errorf("--sum: %w", err)
		}
	}
	return nil
}

// isGrouped reports whether the answer has groups. A sum with nothing to group by has one.
func (q *Query) isGrouped() bool { return len(q.By) > 0 || q.Sum != nil }

// SetBy checks the names of the fields by which calls are grouped.
func (q *Query) SetBy(names []string) error {
	for _, name := range names {
		column, err := row.NewColumn(strings.TrimSpace(name))
		if err != nil {
			return fmt.Errorf("--by: %w", err)
		}
		if slices.ContainsFunc(q.By, func(other row.Column) bool { return other.Name == column.Name }) {
			return errors.New("--by names " + column.Name + " twice")
		}
		q.By = append(q.By, column)
	}
	return nil
}

// NeedsDetail reports whether the records must keep their arguments and other keys.
func (q *Query) NeedsDetail() bool {
	printsDetail := !q.isGrouped() && !q.Brief
	return printsDetail || q.Where.NeedsDetail() || q.Sum.NeedsDetail() || slices.ContainsFunc(q.By, row.Column.NeedsDetail)
}

// fits reports whether a row fits the query's patterns.
func (q *Query) fits(r *row.Row) bool {
	return (len(q.Actors) == 0 || q.Actors.Match(r.Actor()) || q.Actors.Match(r.Display())) &&
		(len(q.Tenants) == 0 || q.Tenants.Match(r.Tenant())) &&
		(len(q.Agents) == 0 || q.Agents.Match(r.Agent())) &&
		(len(q.Tools) == 0 || q.Tools.Match(r.Tool()) || q.Tools.Match(r.WrittenTool()))
}

func (q *Query) hasWindow() bool { return q.Since != 0 || q.Until != 0 }

func (q *Query) inWindow(ns int64) bool {
	return (q.Since == 0 || ns >= q.Since) && (q.Until == 0 || ns <= q.Until)
}
