package source

import "github.com/govverify/govverify/verify/internal/model"

// RunKey marks the lines of govverify run, and has each line's kind.
const RunKey = "govverify_run"

var (
	// Witness is the producer of the arrivals that govverify witness logs.
	Witness = &model.Producer{Name: "govverify witness", Role: model.Arrival, KnownRecipe: true}
	// Hook is the producer of what govverify hook logs. A hook is not told of a user, a tenant or a policy.
	Hook = &model.Producer{
		Name:        "govverify hook",
		Required:    1<<model.Timestamp | 1<<model.Verdict,
		KnownRecipe: true,
	}
	// Prompt is the producer of what govverify hook logs of a client's own permissions: a prompt, and the answer.
	// A transcript dates an answer by the end of its call.
	Prompt = &model.Producer{
		Name:        "govverify hook, for the client",
		Required:    1<<model.Timestamp | 1<<model.Verdict,
		KnownRecipe: true,
		LooseTime:   true,
	}
)
