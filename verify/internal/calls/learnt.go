package calls

import (
	"cmp"

	"github.com/govverify/govverify/verify/internal/model"
)

// Learnt is what a replay has found out about the calls, and their records do not say.
type Learnt struct {
	// Scenarios gives the scenario of calls whose records name none, by the place of their first record.
	Scenarios map[model.Place]string
	// Users, Tenants and Agents give the benchmark's name for each name that an adapter has put in its place.
	Users, Tenants, Agents map[Alias]string
}

// An Alias is a name as the logs of one run write it.
type Alias struct{ Run, Name string }

// IsEmpty reports whether nothing was learnt, so that judging the calls again would change nothing.
func (l *Learnt) IsEmpty() bool {
	return len(l.Scenarios)+len(l.Users)+len(l.Tenants)+len(l.Agents) == 0
}

// ScriptUser returns the name by which the scenarios know an actor of the call's run.
func (c *Call) ScriptUser(logged string) string { return c.scriptName(c.Assumed.Learnt.Users, logged) }

// ScriptTenant returns the name by which the scenarios know a tenant of the call's run.
func (c *Call) ScriptTenant(logged string) string {
	return c.scriptName(c.Assumed.Learnt.Tenants, logged)
}

// ScriptAgent returns the name by which the scenarios know an agent of the call's run.
func (c *Call) ScriptAgent(logged string) string {
	return c.scriptName(c.Assumed.Learnt.Agents, logged)
}

func (c *Call) scriptName(names map[Alias]string, logged string) string {
	return cmp.Or(names[Alias{Run: c.Run, Name: logged}], logged)
}
