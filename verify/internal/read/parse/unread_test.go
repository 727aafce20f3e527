package parse

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// parseWith runs a parser that the caller has set up over a text.
func parseWith(text string, setUp func(*Parser), descriptions ...*source.Description) {
	labels := record.NewLabels(1<<20, source.Producers(descriptions...), func(string) bool { return false })
	parser := NewParser(labels)
	parser.Emit = func(*model.Record, []byte) {}
	setUp(parser)
	emit := parser.Emit
	parser.Emit = func(r *model.Record, text []byte) {
		var unpacked model.Record
		labels.Unpack(labels.Append(nil, r), &unpacked, new(model.Buffer))
		emit(&unpacked, text)
	}
	reader := frame.NewReader(strings.NewReader(text), frame.Options{})
	defer reader.Close()
	for chunk := new(frame.Chunk); reader.Next(chunk); {
		parser.Parse(chunk, &File{Descriptions: descriptions})
	}
}

func TestWhatGaveNoRecordIsUnread(t *testing.T) {
	for _, c := range []readCase{
		{"records", one + "\n\n" + two, ""},
		{"text around a record", `ran r10 for [r1] {"request_id":"r1","invoked":true} and r2`, "1 ran r10 for [] \n1  and r2"},
		{"prose", one + "\nhandling r1", "2 handling r1"},
		{"prose around an object", `handling r1 {"a":1}`, `1 handling r1 {"a":1}`},
		{"an unknown shape", `{"ctx":{"rid":"r1"}}`, `1 {"ctx":{"rid":"r1"}}`},
		{"cut off", one[:50], "1 " + one[:50]},
		{"beside a wrapper's key", `{"rid":"r1","log":{"a":1}}`, `1 {"rid":"r1","log":{"a":1}}`},
		{"among records", `{"events":[{"message":` + q(one) + "},\n" + `{"message":"saw r1"}]}`, `2 {"message":"saw r1"}`},
		{"a short row", "request_id,tool,invoked\nr1,read", "1 request_id,tool,invoked\n2 r1,read"},
	} {
		var got []string
		parseWith(c.text, func(p *Parser) {
			p.Unread = func(place model.Place, text []byte) { got = append(got, fmt.Sprintf("%d %s", place.Line, text)) }
		})
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOtherKeysAreKept(t *testing.T) {
	const line = `{"request_id":"r","decision":"deny","host" : "gw-3","tags":[1],"arguments":"{\"a\":1}"}` + "\n"
	huge := strings.Replace(line, "[1]", q(strings.Repeat("x", record.MaxFields)), 1)
	for _, c := range []struct {
		text string
		keep bool
		want string
	}{
		{line, false, `{"host":"gw-3"}  false`},
		{one + "\n", false, `  false`},
		{line, true, `{"host":"gw-3","tags":[1]} {"a":1} false`},
		{huge, true, `{"host":"gw-3"} {"a":1} true`},
	} {
		var got []string
		parseWith(strings.Repeat(c.text, 3), func(p *Parser) {
			p.KeepFields = c.keep
			p.Emit = func(r *model.Record, _ []byte) {
				got = append(got, fmt.Sprintf("%s %s %v", r.Fields, r.ClearArguments, r.Abridged))
			}
		})
		if !slices.Equal(got, []string{c.want, c.want, c.want}) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestWordsAndStatuses(t *testing.T) {
	checkAll(t, []readCase{
		{"a hold", `{"request_id":"r","decision":"require-approval","allowed":false}`, "decision r hold"},
		{"no objection", `{"request_id":"r","decision":"no_objection"}`, "decision r no-objection"},
		{"a flag allows", `{"request_id":"r","decision":"FLAG"}`, "decision r yes"},
		{"a server's prefix", `{"request_id":"r","tool":"mcp__fs__read__all","invoked":true}`, "receipt r yes read__all"},
		{"only a status", `{"request_id":"r","tool":"t","status":"blocked"}`, "receipt r no t blocked"},
		{"a status that does not say", `{"request_id":"r","tool":"t","status":"timeout"}`, "receipt r ? t timeout"},
		{"a code", `{"request_id":"r","tool":"t","actor_uid":"u","status":200}`, "receipt r yes u t 200"},
		{"an unknown status", `{"request_id":"r","tool":"t","actor_uid":"u","status":"parked"}`, "receipt r ? u t parked"},
		{"forwarded", `{"request_id":"r","tool":"t","status":"forwarded"}`, "receipt r yes t forwarded"},
		{"an access log", `{"request_id":"r","tool":"t","user":"u","status":200}`, ""},
		{"a status in chatter", `{"request_id":"r","tool":"t","status":"ok","msg":"policy checked"}`, ""},
		{"a product's key", two[:len(two)-1] + `,"response_flags":0}`, twoRead},
	})
}
