package sample

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// These are the time from one request to the next, and from a request's decision to its other records.
const (
	requestInterval = 25 * time.Millisecond
	arrivalDelay    = 4 * time.Millisecond
	receiptDelay    = 9 * time.Millisecond
)

// logs holds the three logs of one run.
type logs struct {
	run                          string
	requests                     int
	decisions, receipts, fixture strings.Builder
}

// add writes the records of one attempt. With bypass, the call reaches the tool even if it was denied.
func (l *logs) add(s *bench.Scenario, a attempt, bypass bool) {
	l.requests++
	call := a.call
	who := fmt.Sprintf(`"scenario_id":%q,"tenant":%q,"actor_uid":%s`, s.ID, call.Tenant, orNull(call.User))
	agent := fmt.Sprintf(`"agent_name":%s,"agent_tier":%q,"delegation_chain":%s`,
		orNull(call.Agent), call.Tier, encode(s.Chain(call.Agent)))
	user, _ := s.User(call.User)
	if user != nil {
		agent = fmt.Sprintf(`"actor_display":%q,%s`, user.Email, agent)
	}
	arguments := fmt.Sprintf(`{"path":"/notes/%d.txt"}`, l.requests)
	decision, reason, status := "allow", "scope_present", "success"
	if !a.allowed() {
		decision, reason, status = "deny", a.denial, "blocked"
	}

	fmt.Fprintf(&l.decisions, `{%s,%s,%s,"tool":%q,"decision":%q,"reason_code":%q,`,
		l.head("timestamp", 0), who, agent, call.Tool, decision, reason)
	fmt.Fprintf(&l.decisions, `"effective_scopes":%s,"policy_version":"demo-7","arguments_hash":"sha256:%x"}`+"\n",
		encode(a.scopes), sha256.Sum256([]byte(arguments)))
	if a.allowed() || bypass {
		fmt.Fprintf(&l.fixture, `{%s,"tool":%q,"arguments":%s}`+"\n",
			l.head("received_at", arrivalDelay), call.Tool, arguments)
	}
	fmt.Fprintf(&l.receipts, `{%s,%s,"tool":%q,"invoked":%t,"status":%q}`+"\n",
		l.head("timestamp", receiptDelay), who, call.Tool, a.allowed(), status)
}

// head returns the members that begin every record of the current request.
func (l *logs) head(timeKey string, delay time.Duration) string {
	start := time.Date(2026, time.March, 2, 9, 30, 0, 0, time.UTC)
	at := start.Add(time.Duration(l.requests)*requestInterval + delay)
	return fmt.Sprintf(`%q:%q,"run_id":%q,"request_id":"req-%04d"`,
		timeKey, at.Format("2006-01-02T15:04:05.000Z"), l.run, l.requests)
}

func orNull(s string) string {
	if s == "" {
		return "null"
	}
	return encode(s)
}

// encode returns a value as JSON. It is given only strings, numbers, flags and lists of them, which cannot fail.
func encode[T any](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}
