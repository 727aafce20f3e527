package row

// IsMissing reports whether a field is empty because the records do not tell. Others, such as
// agent, chain, server and reason, are empty when the call has no such thing.
func (f *Field) IsMissing(r *Row) bool {
	switch f.Name {
	case "tool":
		return !f.IsLogged(r)
	case "actor", "tenant", "tier":
		// A caller who was turned away without a name has none of these.
		return !f.IsLogged(r) && (!r.Call.Blocked() || r.Actor() != "")
	case "policy":
		return !f.IsLogged(r) && r.outcome != nil
	case "scopes":
		return !f.IsLogged(r) && !r.Call.Blocked()
	}
	return false
}
