package model

// A Producer is one product writing one role, with the traits that the rules must know of.
type Producer struct {
	Name string
	Role Role
	// Required lists the fields without which a decision is incomplete.
	Required FieldSet
	// LooseTool says that the tool field names an action, which a tool need not be called by.
	LooseTool bool
	// LooseTime says that its time is not the event's, so that order says nothing.
	LooseTime bool
	// SkipsAllows says that it logs no decision for a call that needs no approval, so that an
	// execution without one is no finding where its own receipt tells of it.
	SkipsAllows bool
	// LogsDenials says that its receipts stand in a log that would show a denial too, so that
	// one without any is still a decision log.
	LogsDenials bool
	// MayQuoteTool says that its denials are read from words that a tool could have returned too, so that
	// they yield to a receipt of the same product that says invoked.
	MayQuoteTool bool
	// OneArrival says that its lines with one ID and different messages are one arrival.
	OneArrival bool
	// OwnServerOnly says that, as a witness, it covers only the tools of its own MCP server.
	OwnServerOnly bool
	// OuterHop says that it sees only as far as the next proxy, whose word on the call outranks its own.
	OuterHop bool
	// Unaudited says that its decision is an outcome that a runner saw, and no audit record.
	Unaudited bool
	// OfRun says that govverify run wrote it, from what a benchmark's runner reported.
	OfRun bool
	// KnownRecipe says that govverify itself hashed its arguments.
	KnownRecipe bool
}
