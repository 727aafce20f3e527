package parse

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/govverify/govverify/schemas"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/frame"
)

const (
	one     = `{"timestamp":"2026-03-02T09:30:00Z","request_id":"r1","tool":"read","decision":"deny"}`
	two     = `{"received_at":1772443801,"request_id":"r1","tool":"read"}`
	oneRead = "decision r1 no 2026-03-02T09:30:00Z read"
	twoRead = "fixture r1 yes 2026-03-02T09:30:01Z read"
	both    = oneRead + "\n" + twoRead
	shipped = `"2030-01-01T00:00:00Z"`
)

var q = strconv.Quote

func indent(text string) string {
	return strings.NewReplacer("{", "{\n  ", `,"`, ",\n  \"", "}", "\n}").Replace(text)
}

func asBytes(text string) string {
	return strings.ReplaceAll(fmt.Sprintf("%d", []byte(text)), " ", ",")
}

var framings = []readCase{
	{"lines", one + "\r\n\r\n" + two, both},
	{"one line", one + two, both},
	{"array", "[" + one + "," + two + "]", both},
	{"arrays", "[" + one + "]\n[]\n[\n" + indent(two) + "\n]\n", both},
	{"indented", indent(one) + "\n" + indent(two), both},
	{"trailing commas", one + ",\n" + two + ",\n", both},
	{"prefixes", "[INFO] up {at last}\n09:30 " + one + " took 3ms\n\x1e" + two, both},
	{"quoted lines", q(one) + "\n" + q(two), both},
	{"zeros after a crash", "\x00\x00\x00" + one + "\n" + two, both},
	{"a picture", "\x89PNG\x00\xff\xfe\n{\"\xc0", ""},
	{"binary framing", "\x00\xff\xfe\xff\xfe" + one + "\xff\n", oneRead},
	{"spellings", `{"Time":"2026-03-02 10:30:00+01:00","Request-ID":"r1","toolName":{"name":"read"},"allowed":"FALSE"}`, oneRead},
	{"a number for an ID", `{"request_id":9007199254740993,"invoked":1}`, "receipt 9007199254740993 yes"},
	{"decision and receipt", `{"request_id":"r","decision":"deny","reason":"x","invoked":true}`, "decision r no x\nreceipt r yes x"},
	{"an envelope", `{"decision":"permit","execution":{"request_id":"r","tenant_id":"t","subject":{"uid":"u"},"delegation":[{"from":"a","to":"b"}]},"input":{"request_id":"forged"}}`, "decision r yes t u a>b"},

	{"cut off", one[:50] + "\n" + two, "unreadable  yes the JSON is cut off\n" + twoRead},
	{"cut off, and written on", one[:52] + two, "mention r1{ yes request_id\nmention r1 yes request_id\nunreadable  yes the JSON is malformed: unexpected 'r' in column 55\n" + twoRead},
	{"indented, and cut off", "{\n  \"spec_version\": \"0.", "unreadable  yes the JSON is cut off"},
	{"an array cut off", "[" + one + "," + two, both + "\nunreadable  yes the JSON is cut off"},
	{"a wrapper cut off", `{"events":[{"message":` + q(one) + `},{"mess`, oneRead + "\nunreadable  yes the JSON is cut off"},
	{"Python's repr", `{'request_id': 'r1'}`, "unreadable  yes it names a request, and is not a whole JSON object"},
	{"two IDs", `{"request_id":"a","requestId":"b","invoked":true}`, "receipt a ?\n" + `unreadable a yes it gives "request_id" twice, with different values`},
	{"word against flag", `{"request_id":"a","decision":"allow","allowed":false}`, "decision a ?\nunreadable a yes its decision and its allowed flag disagree"},
	{"too deep", `{"request_id":` + strings.Repeat("[", 1001) + "}", "unreadable  yes the JSON nests deeper than 1000 levels"},
}

var wrappings = []readCase{
	{"Docker", `{"log":` + q(one[:30]) + `,"stream":"stdout","time":` + shipped + "}\n" + `{"log":` + q(two+"\n") + `,"stream":"stderr"}` + "\n" + `{"log":` + q(one[30:]+"\n") + `,"stream":"stdout"}`, twoRead + "\n" + oneRead},
	{"seven wrappers", strings.Repeat(`{"log":`, 7) + one + strings.Repeat("}", 7), oneRead},
	{"eight wrappers", strings.Repeat(`{"log":`, 8) + one + strings.Repeat("}", 8), "unreadable  no it is wrapped too many times over"},
	{"CRI", "2030-01-01T00:00:00Z stdout P " + one[:30] + "\n2030-01-01T00:00:00Z stdout F " + one[30:] + "\n2030-01-01T00:00:00Z stdout P " + two, both},
	{"CloudWatch", `{"logEvents":[{"timestamp":1,"message":` + q(one) + `},{"message":"START"},{"message":` + q("INFO "+two) + `}]}`, both},
	{"Cloud Logging", `[{"insertId":"a","timestamp":` + shipped + `,"jsonPayload":` + one + `},{"textPayload":` + q(two) + `}]`, both},
	{"Splunk", `{"preview":true,"result":{"_raw":` + q(two) + "}}\n" + `{"preview":false,"result":{"_raw":` + q(one) + "}}\n" + `{"results":[{"_raw":` + q(two) + `}]}`, both},
	{"Elasticsearch", `{"hits":{"total":2,"hits":[{"_source":` + one + `},{"_source":{"message":` + q(two) + `}}]}}`, both},
	{"journald", `{"MESSAGE":` + q(one) + "}\n" + `{"MESSAGE":[` + strings.Trim(asBytes(two), "[]") + `]}`, both},
	{"logcli", `{"labels":{"job":"a"},"line":` + q(one) + `,"timestamp":` + shipped + "}\n" + `{"labels":{},"line":` + q("INFO "+two) + `,"timestamp":` + shipped + "}", both},
	{"Loki's API", `{"status":"success","data":{"resultType":"streams","result":[{"stream":{"job":"a"},"values":[["1",` + q(one) + `],["2","started"],["3",` + q(two) + `,{"pod":"b"}]]}]}}`, both},
	{"Loki's warning", `{"data":{"resultType":"streams","result":[]},"warnings":["cut"]}`, `unreadable  yes the export is partial: it ends with the warning "cut"`},
	{"a label that the line lacks", `[{"line":"{\"decision\":\"deny\"}","timestamp":"1","fields":{"request_id":"r","decision":"allow"}}]`, "decision r no"},
	{"a record in the labels", `{"labels":{"request_id":"r","invoked":"true"},"line":"done","timestamp":"2026-03-02T09:30:00Z"}`, "receipt r yes 2026-03-02T09:30:00Z"},
	{"Azure", `{"tables":[{"columns":[{"name":"TimeGenerated"},{"name":"LogMessage"}],"rows":[[` + shipped + `,` + q(one) + `],[` + shipped + `,` + two + `]]}]}`, both},
	{"Azure's own columns", `{"tables":[{"columns":[{"name":"TimeGenerated"},{"name":"RequestId"},{"name":"Invoked"}],"rows":[["2026-03-02T09:30:00Z","r",true],["x"]]}]}`,
		"receipt r yes 2026-03-02T09:30:00Z\nunreadable  yes the row does not have one cell for each column"},
	{"Azure's error", `{"tables":[],"error":{"code":"PartialError"}}`, "unreadable  yes the export is partial: it ends with the error PartialError"},
	{"a record's own message", one[:len(one)-1] + `,"message":` + q(two) + "}", oneRead},
}

var tables = []readCase{
	{"CSV", "timestamp,request_id,tool,decision\n2026-03-02T09:30:00Z,r1,read,deny\n", oneRead},
	{"a title and a footer", "Export, March\n\nsep=;\nTimestamp;Request ID;Tool;Decision\n2026-03-02T09:30:00Z; r1;read;deny\n;;;\n(1 row)\n", oneRead},
	{"TSV", "received_at\trequest_id\ttool\targuments\n1772443801\tr1\tread\t{\"a\": \"b\"}\n", twoRead},
	{"lists", "request_id,decision,delegation_chain,effective_scopes\nr,allow,\"['a', 'b']\",x y\nr,allow,a -> b,\"[\"\"x\"\"]\"\n", "decision r yes a>b x+y\ndecision r yes a>b x"},
	{"a wrapper's column", "_time,_raw\n1,\"" + strings.ReplaceAll(one, `"`, `""`) + "\"\n", oneRead},
	{"zeros in a table", "request_id,invoked\nr1,true\n\x00\x00", "receipt r1 yes\nunreadable  yes the row has 1 cells, and the header 2"},
	{"a short row", "request_id,tool,invoked\nr1,read\n", "unreadable  yes the row has 2 cells, and the header 3"},
	{"a row of one cell", "received_at,request_id,tool\n2026-03-02 09\n", "unreadable  yes the row has 1 cells, and the header 3"},
	{"an open quote", "request_id,invoked\nr1,\"true\nr2,true\n", `unreadable  yes the row is cut off or malformed: extraneous or missing " in quoted-field`},
	{"Markdown", "| request_id | decision |\n|---|---|\n| r1 | deny |\n", ""},
}

func TestFraming(t *testing.T)  { checkAll(t, framings) }
func TestWrappers(t *testing.T) { checkAll(t, wrappings) }
func TestTables(t *testing.T)   { checkAll(t, tables) }

func TestLargeContainersAreStreamedWithTheirLines(t *testing.T) {
	if testing.Short() {
		t.Skip("its input is large")
	}
	const n = 30_000
	for name, form := range map[string][3]string{
		"array":         {"[\n", "%s", "\n]"},
		"CloudWatch":    {"{\"events\": [\n", `{"message":%q}`, "\n], \"next\": 1}"},
		"Loki":          {`{"data":{"resultType":"streams","result":[{"stream":{"job":"a"},"values":[` + "\n", `["1",%q]`, "]}]}}"},
		"Azure":         {`{"tables":[{"name":"t","columns":[{"name":"TimeGenerated"},{"name":"LogMessage"}],"rows":[` + "\n", `["1",%q]`, "]}]}"},
		"Elasticsearch": {`{"took":1,"hits":{"total":{"value":30001},"hits":[` + "\n", `{"_source":%s}`, "]}}"},
	} {
		got := read(form[0] + strings.Join(slices.Repeat([]string{fmt.Sprintf(form[1], two)}, n), ",\n") + form[2])
		if got.Read != n || got.Unreadable != 0 || got.lines[0] != 2 || got.lines[n-1] != n+1 || name == "Elasticsearch" && (got.Hits != n || got.HitsTotal != n+1) {
			t.Errorf("%s: %+v", name, got.Tally)
		}
	}
}

func TestARecordOverTheLimitHidesNoOther(t *testing.T) {
	if testing.Short() {
		t.Skip("its input is large")
	}
	got := read(`{"request_id":"big","note":"` + strings.Repeat("x", frame.MaxEntry) + "\"}\n" + two)
	if want := "unreadable  yes it is larger than 64 MiB\n" + twoRead; got.String() != want || got.lines[1] != 2 {
		t.Errorf("%s at %v", got, got.lines)
	}
}

func fuzzReading(f *testing.F, seeds []readCase) {
	for _, c := range seeds {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.Repeat(text+"\n", 3) // A plan is used from its second line on.
		fast, slow := read(text), readWith(text, true, nil)
		if fast.String() != slow.String() || !slices.Equal(fast.lines, slow.lines) || !slices.Equal(fast.digests, slow.digests) || fast.Read != slow.Read || fast.Ignored != slow.Ignored {
			t.Fatalf("the plans read\n%s\nand the plain path\n%s", fast, slow)
		}
		if len(fast.lines) > 0 && (slices.Min(fast.lines) < 1 || slices.Max(fast.lines) > 1+strings.Count(text, "\n")) {
			t.Fatalf("lines %v lie outside the text", fast.lines)
		}
		if strings.ContainsAny(text, "abc") && fast.Read+fast.Ignored+fast.Unreadable == 0 && fast.HitsTotal == 0 && !strings.Contains(text, "resource") && !strings.Contains(text, "hits") {
			t.Fatal("nothing was counted")
		}
	})
}

func TestASecretIsFoundAmongFamiliarLines(t *testing.T) {
	const line = `{"request_id":"rID","tenant":"acmeTENANT","decision":"deny","reason":"xREASON","note":"NOTE","arguments":{"a":"ARGUMENT"}}` + "\n"
	for _, place := range []string{"ID", "TENANT", "REASON", "NOTE", "ARGUMENT"} {
		for padding := range 20 {
			leak := strings.Replace(line, place, strings.Repeat(" ", padding+1)+"ghp"+"_Zk3vQ9xLm2Rt7Yb4Nc8Wd1Hs6Jp0Ga5Ue2Fi", 1)
			if got := read(line + line + leak + leak + line); strings.Count(got.String(), "a GitHub token") != 2 {
				t.Errorf("in %s, after %d spaces:\n%s", place, padding, got)
			}
		}
	}
}

func TestASecretIsFoundBesideAUUIDATimeOrAHash(t *testing.T) {
	const token = "ghp" + "_Zk3vQ9xLm2Rt7Yb4Nc8Wd1Hs6Jp0Ga5Ue2Fi"
	const id, at, received = "0a1b2c3d-4e5f-6789-abcd-ef0123456789", "2026-03-02T09:30:01.5Z", "2026-03-02T09:30:02Z"
	hash := "sha256:" + strings.Repeat("5e", 32)
	line := fmt.Sprintf(`{"timestamp":%q,"received_at":%q,"request_id":%q,"decision":"deny","arguments_hash":%q}`+"\n", at, received, id, hash)
	if got := read(strings.Repeat(line, 5)); strings.Contains(got.String(), "token") || got.Records[model.Decision] != 5 {
		t.Fatalf("of lines without a secret:\n%s", got)
	}
	for _, stamp := range []string{id, at, received, hash} {
		for _, leaky := range []string{token, stamp + " " + token, strings.TrimSuffix(stamp, "Z") + " UTC " + token + " Z"} {
			leak := strings.Replace(line, stamp, leaky, 1)
			if got := read(line + line + line + leak + line); strings.Count(got.String(), "a GitHub token") != 1 {
				t.Errorf("in %s:\n%s", leaky, got)
			}
		}
	}
}

func FuzzFraming(f *testing.F)   { fuzzReading(f, framings) }
func FuzzWrappers(f *testing.F)  { fuzzReading(f, wrappings) }
func FuzzTables(f *testing.F)    { fuzzReading(f, tables) }
func FuzzProducers(f *testing.F) { fuzzReading(f, producerCases) }

// The scan finds a decision complete only if the schema does, and one that the
// schema accepts is complete unless a value cannot be understood.
func FuzzDecisionsAgreeWithTheSchema(f *testing.F) {
	keys := []string{"timestamp", "request_id", "tenant", "tool", "decision", "reason_code", "policy_version"}
	for i := range keys {
		for _, value := range []string{"", "null", `""`, "7", `"deny"`, "true", "[]", `{"id":"x"}`} {
			f.Add(uint8(i), value)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, value string) {
		if value != "" && !json.Valid([]byte(value)) || strings.ContainsAny(value, "\r\n") {
			return
		}
		var members []string
		for i, usual := range []string{"1772443801", `"r"`, `"t"`, `"x"`, `"deny"`, `"y"`, `"1"`} {
			if i == int(which)%len(keys) {
				usual = value
			}
			if usual != "" {
				members = append(members, q(keys[i])+":"+usual)
			}
		}
		text := "{" + strings.Join(members, ",") + "}"
		violations, err := schemas.Validate("decision", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		got := read(text)
		complete := got.Records[model.Decision] == 1 && got.Named == got.Records && got.Required&^got.Values == 0
		if complete && got.Unreadable == 0 && len(violations) > 0 || !complete && got.Unreadable == 0 && len(violations) == 0 && !slices.Contains([]string{"", "[]"}, asName(value)) {
			t.Fatalf("%s: the scan gives %s, and the schema %v", text, got, violations)
		}
	})
}
