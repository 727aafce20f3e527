package source

import "github.com/govverify/govverify/verify/internal/model"

// These keys mark the lines of govverify hook and govverify run, and have each line's kind.
const (
	HookKey = "govverify_hook"
	RunKey  = "govverify_run"
)

var (
	// Witness is the producer of the arrivals that govverify witness logs.
	Witness = &model.Producer{Name: "govverify witness", Role: model.Arrival, KnownRecipe: true}
	// Hook is the producer of what govverify hook logs. A hook is not told of a user, a tenant or a policy.
	Hook = &model.Producer{
		Name:        "govverify hook",
		Required:    1<<model.Timestamp | 1<<model.Verdict,
		KnownRecipe: true,
	}
)
