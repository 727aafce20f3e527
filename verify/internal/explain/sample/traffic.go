package sample

import (
	"fmt"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// Traffic returns the three logs of so many requests, from 5,000 users. Every
// eighth is denied, and one denial in every bypassEvery reaches the tool.
func Traffic(requests, bypassEvery int) Lab {
	logs := &logs{run: "load"}
	noScenario := new(bench.Scenario)
	tools := []string{"read_file", "read_email", "write_file"}
	scopes := []string{"tools.read", "email.read", "tools.write"}
	for i := range requests {
		// The prime spreads each user's calls over the whole log.
		user := i * 7919 % 5000
		call := bench.Call{
			Tool:   tools[i%len(tools)],
			User:   fmt.Sprint("user-", user),
			Tenant: fmt.Sprint("tenant-", user%40),
			Tier:   "interactive",
		}
		a := attempt{call: call, scopes: []string{scopes[i%len(tools)]}}
		if i%8 == 0 {
			a.denial = "policy_denied"
		}
		logs.add(noScenario, a, i/8%bypassEvery == 0)
	}
	lab := Lab{
		"results/decisions.jsonl": logs.decisions.String(),
		"results/receipts.jsonl":  logs.receipts.String(),
		"results/fixture.jsonl":   logs.fixture.String(),
	}
	lab.Sum()
	return lab
}
