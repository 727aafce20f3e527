package model

// A Producer is a product that writes the records of one role. docs/sources.md explains its traits.
type Producer struct {
	Name string
	Role Role
	// Required lists the fields without which a decision is incomplete.
	Required FieldSet

	IsNative      bool // It writes the native format.
	IsDeclared    bool // The user gave it its name.
	LooseTool     bool // Its tool field names an action, which may differ from the tool's name.
	LooseTime     bool // Its timestamps are not those of the events, so they show no order.
	SkipsAllows   bool // It logs no decision for a call that needs no approval.
	LogsDenials   bool // It logs every denial, so its log counts as a decision log even if it has no decision.
	MayQuoteTool  bool // The reader infers its denials from text that a tool could also return.
	OneArrival    bool // Its lines with one ID and different messages are one arrival.
	OwnServerOnly bool // As a witness, it covers only the tools of its own MCP server.
	OuterHop      bool // It sees a call only as far as the next proxy, whose log takes precedence.
	HoldsGuard    bool // Its receipt covers a guard as well as the tool, and the guard may have stopped the call.
	Unaudited     bool // Its decision is an outcome that a runner saw, and no audit record.
	OfRun         bool // govverify run wrote it, from what a benchmark's runner reported.
	KnownRecipe   bool // govverify itself hashed its arguments.
}
