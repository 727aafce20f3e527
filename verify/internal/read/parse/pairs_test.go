package parse

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

var pairCases = []readCase{
	{"logfmt", `time=2026-03-02T09:30:00Z request_id=r tool=t decision=deny reason="not \"today\""`, "decision r no" + at + ` t not "today"`},
	{"after a prefix", `2026-03-02 09:30:00,000 INFO proxy [request_id=r, invoked=True] tool='a b'`, "receipt r yes" + at + " a b"},
	{"JSON as a value", `received_at=1772443800 request_id=r arguments={"a": "b c"} tool=t`, "fixture r yes" + at + " t"},
	{"no role", `level=info msg=checking request_id=r tool=t`, ""},
	{"prose", `set decision=deny for tool=t`, ""},
	{"a record after pairs", `host=a request_id=x ` + two, twoRead},
	{"in a wrapper", `{"textPayload":"request_id=r decision=deny"}`, "decision r no"},
	{"cut off", `request_id=r decision=deny reason="not`, "unreadable  yes a quote in the line is never closed"},
	{"both ways", `request_id=r decision=deny decision=allow`,
		"decision r ?\n" + `unreadable r yes it gives "decision" twice, with different values`},
}

func TestPairs(t *testing.T) { checkAll(t, pairCases) }

var exportCases = []readCase{
	{"Insights", `{"results":[[{"field":"@ptr","value":"p"},{"field":"@message","value":` + q(two) + `}]],"status":"Complete"}`, twoRead},
	{"Insights by fields", `{"results":[[{"field":"request_id","value":"r"},{"field":"decision","value":"deny"}]]}`, "decision r no"},
	{"Insights, running", `{"results":[],"status":"Running"}`, "unreadable  yes the export is partial: the query's status is Running"},
	{"a timeout", `{"timed_out":true,"hits":{"hits":[]}}`, "unreadable  yes the export is partial: the search timed out"},
	{"a shard", `{"_shards":{"failed":1},"hits":{"hits":[]}}`, "unreadable  yes the export is partial: a shard failed"},
	{"no shard", `{"timed_out":false,"_shards":{"failed":0},"hits":{"hits":[]}}`, ""},
	{"journald", `{"__CURSOR":"s","MESSAGE":null}`,
		"unreadable  yes the export is partial: journald left out a long message; export it with journalctl --all"},
	{"stored", `{"Timestamp":"2026-03-02T09:30:00Z","attributes":{"request_id":"r","decision":"deny"}}`, "decision r no" + at},
	{"NaN", `{"request_id":"r","score":NaN,"limit":-Infinity,"decision":"deny"}`, "decision r no"},
	{"a banner with commas", "Fields: ts, request_id, tool\n" + two, twoRead},
}

func TestExports(t *testing.T) { checkAll(t, exportCases) }

func FuzzPairs(f *testing.F)   { fuzzReading(f, pairCases) }
func FuzzExports(f *testing.F) { fuzzReading(f, exportCases) }

// Whatever a logger quotes, the pairs after it are still its own.
func FuzzAQuotedValueHidesNoPair(f *testing.F) {
	for _, value := range []string{"", `a "b" c`, `decision=allow`, `{"request_id":"x"}`, "\\", "a\nb"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) {
			return
		}
		line := fmt.Sprintf("note=%s request_id=r decision=deny", strconv.Quote(value))
		got := read(line)
		if len(got.records) == 0 || got.records[0] != "decision r no" {
			t.Fatalf("%s gives %s", line, got)
		}
	})
}

// The quick way through an attribute and the long one agree.
func FuzzOTLPIsReadAlikeHoweverItIsSpaced(f *testing.F) {
	f.Add("claude_code.tool_decision", "decision", "reject")
	f.Add("claude_code.api_request", "tool_name", "x")
	f.Fuzz(func(t *testing.T, body, key, value string) {
		compact := event(body, "tool_use_id", "c", key, value)
		spaced := strings.ReplaceAll(compact, `{"key":"`, `{ "key": "`)
		if strings.Contains(body+key+value, "{") || read(compact).Unreadable > 0 {
			return
		}
		if a, b := read(compact).String(), read(spaced).String(); a != b {
			t.Fatalf("%s gives %q, and spaced %q", compact, a, b)
		}
	})
}

func FuzzLeftovers(f *testing.F) {
	for _, c := range pairCases {
		f.Add(c.text)
	}
	f.Add("09:30 ran it, for r1\n" + one)
	f.Fuzz(func(t *testing.T, text string) {
		leftovers := source.ForLeftovers()
		plain, sampled := read(text), readFile(text, &File{Leftovers: []*source.Description{leftovers}})
		if sampled.Total() < plain.Total() && plain.Unreadable+sampled.Unreadable == 0 {
			t.Fatalf("%d records became %d", plain.Total(), sampled.Total())
		}
	})
}

func readFile(text string, file *File) (tally record.Tally) {
	labels := record.NewLabels(1<<20, source.Producers(file.Leftovers...), func(string) bool { return false })
	parser := NewParser(labels)
	parser.Emit = func(*model.Record, []byte) {}
	reader := frame.NewReader(strings.NewReader(text), frame.Options{Name: "log"})
	defer reader.Close()
	for chunk := new(frame.Chunk); reader.Next(chunk); {
		tally.Add(parser.Parse(chunk, file))
	}
	return tally
}
