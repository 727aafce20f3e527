package parse

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/frame"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
	"github.com/govverify/govverify/verify/internal/read/source"
)

// oddValues change how a line is read, or must be noticed in it.
var oddValues = strings.Fields(`null "" "-" true false 0 7 {} [] "allow" "deny" "ask" "x" "a\"b" NaN "2026-03-02T09:31:00Z"
	"01/02/2026" {"allow":true} {"name":"n"} "{\"tool\":\"t\"}" ["a"] "ghp_Zx81kQ2mB7vT4nR9sL0pW3yH" "4111111111111111"
	"\u0067hp_Zx81kQ2mB7vT4nR9sL0pW3yH" "219-09-9999" 123456789 "00000000-77ec-111f-950f-9bbf8286df36" "via_upstream" "UC,UO"
	"\q" "guard/deny" "tools/call" "failed" "Vq7rT2mk9Lp3xW"`)

// valuesIn lists the values of an object, at any depth.
func valuesIn(object []byte, offset int32) (spans []jsonscan.Span) {
	for _, m := range jsonscan.Members(object) {
		spans = append(spans, jsonscan.Span{Start: offset + m.Start, End: offset + m.End})
		spans = append(spans, valuesIn(m.Value(object), offset+m.Start)...)
	}
	return spans
}

// variants returns lines in which a few values of a sample vary among a few others, so that they recur.
func variants(random *rand.Rand, sample string) (lines []string) {
	spans := valuesIn([]byte(sample), 0)
	choices := map[jsonscan.Span][]string{}
	for range 4 {
		s := spans[random.IntN(len(spans))]
		for range 3 {
			choices[s] = append(choices[s], oddValues[random.IntN(len(oddValues))])
		}
	}
	for n := range 120 {
		line, after := "", int32(0)
		for _, s := range spans {
			value := sample[s.Start:s.End]
			switch {
			case s.Start < after:
				continue
			case choices[s] != nil && random.IntN(6) == 0:
				value = choices[s][random.IntN(3)]
			case strings.HasPrefix(value, `"call-`):
				value = fmt.Sprintf(`"call-%d"`, n)
			default:
				continue
			}
			line, after = line+sample[after:s.Start]+value, s.End
		}
		lines = append(lines, line+sample[after:])
	}
	return lines
}

// readInFull returns all that each record has, and how many records a plan gave.
func readInFull(text string, file *File, keepsFields, isPlain bool) (records []string, planned int) {
	labels := record.NewLabels(1<<20, source.Producers(file.Descriptions...), func(string) bool { return false })
	parser := NewParser(labels)
	parser.KeepFields = keepsFields
	if isPlain {
		parser.Mapped = func(model.Role, model.Field, string) {}
	}
	parser.Emit = func(emitted *model.Record, text []byte) {
		if parser.lesson == nil && parser.described == nil && emitted.Event.Role.IsLog() {
			planned++
		}
		var r model.Record
		labels.Unpack(labels.Append(nil, emitted), &r, new(model.Buffer))
		records = append(records, fmt.Sprintf("%v %s %x %d %x %x %x %x %q %q %s %s %t\n%s", r.Place, r.ID, emitted.Key, r.Time, r.Aliases,
			r.Trace, r.Digest, r.Arguments, r.Party.Label.Text, r.Event.Label.Text, r.Fields, r.ClearArguments, r.IsShipped, text))
	}
	reader := frame.NewReader(strings.NewReader(text), frame.Options{Name: "log"})
	defer reader.Close()
	for chunk := new(frame.Chunk); reader.Next(chunk); {
		tally := *parser.Parse(chunk, file)
		tally.Producers, tally.Namers = nil, nil
		records = append(records, fmt.Sprintf("%+v", tally))
	}
	return records, planned
}

func TestThePlansReadWhatThePlainPathReads(t *testing.T) {
	if testing.Short() {
		t.Skip("its input is large")
	}
	mapped := &File{Descriptions: []*source.Description{describedAs(t, `{"role":"decision","where":{"event":"authz"},"ids":["ctx.via"],
		"fields":{"request_id":["ctx.rid","id"],"timestamp":"at","tool":"op","actor_uid":"who.id","decision":"out.verdict"},
		"values":{"decision":{"x":"deny"},"request_id":{"-":null},"tool":{"x":"wipe"}}}`)}}
	samples := map[string]*File{
		`{"at":1772443800,"id":"i","event":"authz","ctx":{"rid":"call-1","via":"v"},"who":{"id":"ada"},"op":"read","out":{"verdict":"allow"}}`: mapped,
		`{"request_id":"call-1","decision":"deny","tool":"t","user":"u","password":"","ssn":"","h":{"name":"api_key","value":""}}`:             {},
		`{"request_id":"call-1","time":"2026-03-02T09:30:00Z","tool":"t","status":"success","allowed":true,"deny":false,"blocked":false}`:      {},
	}
	archives, _ := filepath.Glob("../../../testdata/products/*.txtar")
	for _, name := range archives {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); len(line) < 1500 && len(jsonscan.Members([]byte(line))) > 2 && jsonscan.IsValue([]byte(line)) {
				samples[line] = new(File)
			}
		}
	}
	wrappers := []func(string) string{
		func(line string) string { return line },
		func(line string) string { return "INFO " + line },
		func(line string) string { return `{"insertId":"a","jsonPayload":` + line + "}" },
		func(line string) string {
			return `{"labels":{"job":"a","time":"b"},"timestamp":"1","line":` + q(line) + "}"
		},
	}
	random := rand.New(rand.NewPCG(1, 2))
	all, planned := 0, 0
	for i, sample := range slices.Repeat(slices.Sorted(maps.Keys(samples)), 3) {
		lines := variants(random, sample)
		wrap := wrappers[max(0, random.IntN(2*len(wrappers))-len(wrappers))]
		for n := range lines {
			lines[n] = wrap(lines[n])
		}
		text := strings.Join(lines, "\n")
		got, byPlan := readInFull(text, samples[sample], i%2 == 0, false)
		want, _ := readInFull(text, samples[sample], i%2 == 0, true)
		for n := range want {
			if n >= len(got) || got[n] != want[n] {
				t.Fatalf("the plans read\n%s\nand the plain path\n%s", got[min(n, len(got)-1)], want[n])
			}
		}
		all, planned = all+len(want), planned+byPlan
	}
	if planned < all/4 {
		t.Errorf("plans read only %d of %d records", planned, all)
	}
}

// The text in a plan's longest run is not scanned, so these lines hide a flaw or another value there.
func TestALineThatDiffersInsideTheSkippedRunIsReadInFull(t *testing.T) {
	const line = `{"request_id":"call-%d","user":"u%d","tool":%s,"host":"h","decision":%s,"note":%s,"reason_code":%s,"n":"%03d"}`
	tools := []string{`"a"`, `"read_file"`, `"a\q"`, `"a","decision":"deny"`}
	decisions := []string{`"allow"`, `"deny"`, `"allow`, "\"al\tlow\""}
	reasons := []string{`"ok"`, `"no_scope"`, `null`, `"ghp_Zx81kQ2mB7vT4nR9sL0pW3yH"`}
	random := rand.New(rand.NewPCG(3, 4))
	var lines []string
	for n := range 600 {
		// The first lines are all well formed, so that a plan is made of them.
		pick := func(values []string) string { return values[random.IntN(min(2+n/200, len(values)))] }
		lines = append(lines, fmt.Sprintf(line, n, n%7, pick(tools), pick(decisions), `"x"`, pick(reasons), n))
	}
	got, planned := readInFull(strings.Join(lines, "\n"), new(File), true, false)
	want, _ := readInFull(strings.Join(lines, "\n"), new(File), true, true)
	if !slices.Equal(got, want) || planned < 200 {
		t.Errorf("plans read %d lines, and agree with the plain path: %t", planned, slices.Equal(got, want))
	}
}
