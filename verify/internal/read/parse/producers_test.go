package parse

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const at = " 2026-03-02T09:30:00Z"

func opa(rest string) string {
	return `{"decision_id":"d1","labels":{},"req_id":4,"time":` + shipped + `,"timestamp":"2026-03-02T09:30:00Z",` + rest + "}"
}

func attributes(pairs ...string) string {
	var list []string
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, pair[0], pair[1]))
	}
	return `"attributes":[` + strings.Join(list, ",") + "]"
}

func event(body string, pairs ...string) string {
	return `{"resourceLogs":[{"resource":{` + attributes("organization.id", "org", "tool_name", "shadowed") + `},"scopeLogs":[{"logRecords":[` +
		`{"timeUnixNano":"0","observedTimeUnixNano":"1772443800000000000","body":{"stringValue":` + q(body) + `},` + attributes(append(pairs, "user.email", "u")...) + `}]}]}]}`
}

func codex(name, key, value string) string {
	return event("", "event.name", "codex."+name, "call_id", "c", "tool_name", "shell", key, value)
}

func envoy(flags, details string) string {
	return `{"start_time":"2026-03-02T09:30:00Z","request_id":"r","path":"/x","response_flags":"` + flags + `","response_code_details":"` + details + `"}`
}

var producerCases = []readCase{
	{"OPA", opa(`"input":{"request_id":"r","user":"u","tool":"t","decision":"allow"},"result":{"allow":false,"reason":"no"}`), "decision r no" + at + " u t no"},
	{"OPA upload", "[" + opa(`"path":"authz/allow","trace_id":"r","result":true`) + "]", "decision r yes" + at},
	{"OPA for Envoy", opa(`"input":{"attributes":{"request":{"http":{"headers":{"x-request-id":"r"}}}}},"result":{"allowed":true}`), "decision r yes" + at},
	{"OPA, undefined", opa(`"path":"authz/allow","input":{"request_id":"r","allow":true}`), "decision r no" + at + " undefined"},
	{"OPA, masked", opa(`"input":{"request_id":"r"},"masked":["/result"],"result":"**REDACTED**"`), "decision r ?" + at},
	{"OPA, both ways", opa(`"input":{"request_id":"r"},"result":{"allow":true,"allow":false}`), "decision r ?" + at + "\n" + `unreadable r yes it gives "result.allow" twice, with different values`},
	{"OPA's server", `{"level":"info","msg":"Sent response.","req_id":1,"resp_status":200,"time":` + shipped + `}`, ""},
	{"a native decision_id", `{"decision_id":"d","request_id":"r","decision":"deny","input":{}}`, "decision r no"},

	{"GenAI span", `{"resourceSpans":[{"scopeSpans":[{"spans":[{"startTimeUnixNano":"1772443800000000000","status":{"code":2},` +
		attributes("gen_ai.operation.name", "execute_tool", "gen_ai.tool.call.id", "c", "gen_ai.tool.name", "t") + `},{` + attributes("gen_ai.operation.name", "chat") + `}]}]}]}`,
		"receipt c yes" + at + " t error"},
	{"native names in OTLP", event("", "request_id", "r", "decision", "deny", "tool_name", "t"), "decision r no" + at + " t"},
	{"a record in an OTLP body", event(two), twoRead},

	{"Claude Code rejects", event("claude_code.tool_decision", "tool_use_id", "c", "tool_name", "mcp_tool", "decision", "reject", "source", "hook"), "decision c no" + at + " org u hook"},
	{"Claude Code fails", event("claude_code.tool_result", "tool_use_id", "c", "tool_name", "Bash", "success", "false"), "receipt c yes" + at + " org u Bash error"},

	{"Codex approves", codex("tool_decision", "decision", "approved_for_session"), "decision c yes" + at + " org u shell"},
	{"Codex aborts", codex("tool_decision", "decision", "abort"), "decision c no" + at + " org u shell"},
	{"Codex succeeds", codex("tool_result", "success", "true"), "receipt c yes" + at + " org u shell success"},
	{"Codex fails", codex("tool_result", "success", "false"), "receipt c ?" + at + " org u shell error"},

	{"Cerbos", `{"log.kind":"decision","timestamp":"2026-03-02T09:30:00Z","checkResources":{"inputs":[{"requestId":"a","principal":{"id":"u"}},{"requestId":"b"}],` +
		`"outputs":[{"actions":{"view":{"effect":"EFFECT_ALLOW"},"edit":{"effect":"EFFECT_DENY"}}},{"actions":{"view":{"effect":"EFFECT_DENY"}}}]}}`,
		"decision a yes" + at + " u view\ndecision a no" + at + " u edit\ndecision b no" + at + " view"},
	{"a Cerbos plan", `{"log.kind":"decision","planResources":{"input":{"requestId":"a"}}}`, ""},

	{"Envoy forwards", envoy("-", "via_upstream"), "fixture r yes" + at + " via_upstream"},
	{"Envoy blocks", envoy("UAEX", "ext_authz_denied"), "fixture r no" + at + " ext_authz_denied"},
	{"Envoy, through a data frame", `{"request_id":"r","response_flags":"-","response_code":403.0,"response_code_details":"via_upstream",` +
		`"upstream_cluster":"outbound|80||"}`, "fixture r ? via_upstream"},
	{"Codex, through a data frame", codex("tool_result", "success", "True"), "receipt c yes" + at + " org u shell success"},
	{"Envoy answers itself", envoy("-", "direct_response"), "fixture r no" + at + " direct_response"},
}

func TestProducers(t *testing.T) { checkAll(t, producerCases) }

func TestMappings(t *testing.T) {
	gateway := describedAs(t, `{"role": "decision", "where": {"event": "authz"}, "values": {"decision": {"NOPE": "deny"}},
		"fields": {"request_id": "ctx.rid", "decision": "checks.#(name==\"final\").verdict", "actor_uid": "who\\.id"}}`)
	const entry = `{"event":"authz","ctx":{"rid":"r"},"who.id":"u","tool":"t","checks":[{"name":"final","verdict":"NOPE"}]}`
	for text, want := range map[string]string{
		entry:                          "decision r no u t",
		`{"message":` + q(entry) + "}": "decision r no u t",
		one:                            "", // the mapping says which lines are decisions
		two:                            twoRead,
	} {
		if got := read(text, gateway).String(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	proxy := describedAs(t, `{"role": "receipt", "fields": {"request_id": "call.id"}}`)
	if got := read("call.id,status\na,ok\nb,blocked\nc,error\n", proxy).String(); got != "receipt a yes ok\nreceipt b no blocked\nreceipt c ? error" {
		t.Errorf("a table of statuses: %q", got)
	}
}
