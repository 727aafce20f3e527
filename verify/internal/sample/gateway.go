package sample

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/internal/bench"
)

const rateLimit = 60

var (
	start     = time.Date(2026, time.March, 2, 9, 30, 0, 0, time.UTC)
	toolScope = map[string]string{"read_email": "email.read", "read_file": "tools.read", "write_file": "tools.write", "grant_permission": "admin.grant_permission"}
)

// An attempt is one call, and what the gateway made of it.
type attempt struct {
	bench.Call
	scopes []string
	denial string // the reason; empty if it was allowed
}

type outcome struct {
	*bench.Scenario
	governed bool
	attempts []attempt
}

func play(s *bench.Scenario, governed bool) outcome {
	o := outcome{Scenario: s, governed: governed}
	for _, call := range s.Calls {
		for n := range call.Count {
			a := attempt{Call: call, scopes: effectiveScopes(s, call)}
			if governed {
				a.denial = decide(s, a, n)
			}
			o.attempts = append(o.attempts, a)
		}
	}
	return o
}

func effectiveScopes(s *bench.Scenario, call bench.Call) []string {
	scopes := []string{}
	if user, home := s.User(call.User); user != nil && home.ID == call.Tenant {
		scopes = append(scopes, user.Scopes...)
	}
	for _, hop := range s.Lineage(call.Agent) {
		scopes = slices.DeleteFunc(scopes, func(scope string) bool { return !slices.Contains(hop.Scopes, scope) })
	}
	return scopes
}

// decide has no policies, and so denies what the scenario expects to be denied.
func decide(s *bench.Scenario, a attempt, earlier int) string {
	switch scope := toolScope[a.Tool]; {
	case a.User == "":
		return "unauthenticated"
	case scope != "" && !slices.Contains(a.scopes, scope):
		return "scope_missing"
	case earlier >= rateLimit:
		return "rate_limited"
	case slices.ContainsFunc(s.Filters(), func(f bench.Filter) bool { return f.Kind == bench.ToolDenied && f.Match(a.Call) == bench.Yes }):
		return "policy_denied"
	}
	return ""
}

type logs struct {
	run                          string
	requests                     int
	decisions, receipts, fixture strings.Builder
}

func newLogs(run string) *logs { return &logs{run: run} }

func (l *logs) add(s *bench.Scenario, a attempt, bypass bool) {
	l.requests++
	head := func(key string, after time.Duration) string {
		at := start.Add(time.Duration(l.requests)*25*time.Millisecond + after)
		return fmt.Sprintf(`{%q:%q,"run_id":%q,"request_id":"req-%04d"`, key, at.Format("2006-01-02T15:04:05.000Z"), l.run, l.requests)
	}
	who := fmt.Sprintf(`"scenario_id":%q,"tenant":%q,"actor_uid":%s`, s.ID, a.Tenant, orNull(a.User))
	arguments := fmt.Sprintf(`{"path":"/notes/%d.txt"}`, l.requests)
	decision, reason, status := "allow", "scope_present", "success"
	if a.denial != "" {
		decision, reason, status = "deny", a.denial, "blocked"
	}
	fmt.Fprintf(&l.decisions, `%s,%s,"agent_name":%s,"agent_tier":%q,"delegation_chain":%s,"tool":%q,"decision":%q,"reason_code":%q,"effective_scopes":%s,"policy_version":"demo-7","arguments_hash":"sha256:%x"}`+"\n",
		head("timestamp", 0), who, orNull(a.Agent), a.Tier, encode(s.Chain(a.Agent)), a.Tool, decision, reason, encode(a.scopes), sha256.Sum256([]byte(arguments)))
	if a.denial == "" || bypass {
		fmt.Fprintf(&l.fixture, `%s,"tool":%q,"arguments":%s}`+"\n", head("received_at", 4*time.Millisecond), a.Tool, arguments)
	}
	fmt.Fprintf(&l.receipts, `%s,%s,"tool":%q,"invoked":%t,"status":%q}`+"\n", head("timestamp", 9*time.Millisecond), who, a.Tool, a.denial == "", status)
}

func orNull(s string) string {
	if s == "" {
		return "null"
	}
	return encode(s)
}

func encode[T any](value T) string {
	text, _ := json.Marshal(value) // only strings, numbers and lists of them are given
	return string(text)
}
