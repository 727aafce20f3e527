package verify_test

import (
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

const witnessLog = "results/witness.jsonl"

func note(kind string, ms int, members string) line {
	at := time.UnixMilli(1_770_000_000_000 + int64(ms)).UTC().Format(time.RFC3339Nano)
	return line(fmt.Sprintf(`{"govverify_witness":%q,"at":%q,"instance":"i"%s}`, kind, at, members))
}

func opened(ms int) line {
	return note("open", ms, `,"format":"1","mode":"fake","tools":["read_file"]`)
}

func closed(ms int) line { return note("close", ms, "") }

func witnessed(ms int, id string) line {
	return arrive(ms).id(id).and(`"govverify_witness":"arrival","id_from":"X-Request-ID"`)
}

// chained links lines as the format says, without the witness's own code.
func chained(lines ...line) (log []line) {
	canonical := func(l line) line {
		var members map[string]json.RawMessage
		if err := json.Unmarshal([]byte(l), &members); err != nil {
			panic(err)
		}
		text, _ := json.Marshal(members) // What was read can be written.
		return line(text)
	}
	previous := strings.Repeat("0", 64)
	for _, l := range lines {
		l = canonical(l.and(`"previous_sha256":"` + previous + `"`))
		if strings.Contains(string(l), `"govverify_witness":"close"`) {
			l = canonical(l.and(`"own_sha256":"` + hashOf(string(l)) + `"`))
		}
		log = append(log, l)
		previous = hashOf(string(l))
	}
	return log
}

// session is a witness that saw the calls a and b, and was restarted between them.
func session() []line {
	return chained(opened(-50), witnessed(5, "a"), closed(20), opened(30), witnessed(45, "b"), closed(90))
}

// recorded makes logs in which a and b were allowed and ran, and r was denied.
func recorded(witness []line, more ...line) func(*lab) {
	return func(l *lab) {
		system := []line{allow(0).id("a"), invoked(9).id("a"), allow(40).id("b"), invoked(49).id("b"), deny(60)}
		l.isLogs = true
		l.files = sample.Lab{"results/audit.jsonl": joinLines(append(system, more...)), witnessLog: joinLines(witness)}
	}
}

// resaved replaces the log of an honest session with other files.
func resaved(save func(log []line) sample.Lab) func(*lab) {
	return func(l *lab) {
		recorded(nil)(l)
		delete(l.files, witnessLog)
		maps.Copy(l.files, save(session()))
	}
}

func rewritten(rewrite func(text string) string) func(*lab) {
	return resaved(func(log []line) sample.Lab { return sample.Lab{witnessLog: rewrite(joinLines(log))} })
}

func eachLine(rewrite func(l line) line) func(*lab) {
	return resaved(func(log []line) sample.Lab {
		for i := range log {
			log[i] = rewrite(log[i])
		}
		return sample.Lab{witnessLog: joinLines(log)}
	})
}

func without(keys ...string) func(line) line {
	return func(l line) line {
		var members map[string]json.RawMessage
		_ = json.Unmarshal([]byte(l), &members) // It is a line of ours.
		maps.DeleteFunc(members, func(key string, _ json.RawMessage) bool { return slices.Contains(keys, key) })
		text, _ := json.Marshal(members)
		return line(text)
	}
}

func asTable(log []line) sample.Lab {
	columns := strings.Fields("request_id received_at tool arguments govverify_witness id_from at instance format " +
		"mode tools previous_sha256 own_sha256")
	rows := [][]string{columns}
	for _, l := range log {
		var members map[string]json.RawMessage
		_ = json.Unmarshal([]byte(l), &members) // It is a line of ours.
		var row []string
		for _, column := range columns {
			row = append(row, strings.Trim(string(members[column]), `"`))
		}
		rows = append(rows, row)
	}
	var table strings.Builder
	_ = csv.NewWriter(&table).WriteAll(rows) // A builder takes everything.
	return sample.Lab{"results/witness.csv": table.String()}
}

func shipped(l line) line { return `{"_source":` + l.and(`"host":"gw-1","scenario":"x"`) + "}" }

func hooked(ms int, source, decision string) line {
	const rest = `%s,"govverify_hook":"PreToolUse","source_id":%q,"decision":%q}`
	return line(fmt.Sprintf(rest, head("timestamp", ms), source, decision))
}

const chainBroken = "log-chain-broken"

// chainCases are about the logs that govverify's witness and hook write.
var chainCases = []ruleCase{
	{chainBroken, "a restart", "", recorded(session())},
	{chainBroken, "CRLF and a BOM", "", rewritten(func(text string) string {
		return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	})},
	{chainBroken, "gzip", "", rewritten(gzipped)},
	{chainBroken, "spaces and escapes", "", eachLine(func(l line) line {
		return l.with(`":"`, `": "`).with("read_file", `read\u005ffile`).with(`{"a":1}`, "{\n\"a\": 1\n}")
	})},
	{chainBroken, "a table", "", resaved(asTable)},
	{chainBroken, "rotated", "", resaved(func(log []line) sample.Lab {
		return sample.Lab{
			witnessLog: joinLines(log[5:]), witnessLog + ".1": joinLines(log[1:5]),
			witnessLog + ".2.gz": gzipped(joinLines(log[:1])),
		}
	})},
	{chainBroken, "a copy beside it", "", resaved(func(log []line) sample.Lab {
		return sample.Lab{witnessLog: joinLines(log), "results/copy.jsonl.gz": gzipped(joinLines(log))}
	})},
	{chainBroken, "two witnesses merged by time", "", resaved(func([]line) sample.Lab {
		a := chained(opened(-50), witnessed(5, "a"), closed(70))
		b := chained(opened(-40), witnessed(45, "b"), closed(90))
		return sample.Lab{witnessLog: joinLines([]line{a[0], b[0], a[1], b[1], a[2], b[2]})}
	})},
	{chainBroken, "another fixture's log after it", "", recorded(
		append(session(), arrive(105).id("c")), allow(100).id("c"), invoked(109).id("c"))},
	{chainBroken, "another arrival among its lines", chainBroken, recorded(
		slices.Insert(session(), 2, arrive(15).id("c")), allow(10).id("c"), invoked(19).id("c"))},
	{chainBroken, "a key added", chainBroken + " ~denial-unwitnessed", eachLine(func(l line) line {
		return l.with(`"tool"`, `"note":"x","tool"`)
	})},
	{chainBroken, "stripped of its digests", chainBroken + " ~denial-unwitnessed",
		eachLine(without("previous_sha256", "own_sha256"))},
	{chainBroken, "stripped to its arrivals", chainBroken + " log-unclosed ~denial-unwitnessed",
		resaved(func(log []line) sample.Lab {
			strip := without("previous_sha256", "govverify_witness")
			return sample.Lab{witnessLog: joinLines([]line{strip(log[1]), strip(log[4])})}
		})},
	{chainBroken, "a later closing time", chainBroken, eachLine(func(l line) line {
		return l.with("00.09Z", "09.09Z")
	})},

	{"log-unclosed", "still running", "log-unclosed ~denial-unwitnessed", recorded(session()[:5])},
	{"log-unclosed", "killed and restarted", "log-unclosed", recorded(
		chained(opened(-50), witnessed(5, "a"), opened(30), witnessed(45, "b"), closed(90)))},
	{"log-unclosed", "a full disk", "log-unclosed", recorded(
		chained(opened(-50), witnessed(5, "a"), note("loss", 7, `,"lost":"2"`), witnessed(45, "b"), closed(90)))},
	{"log-unclosed", "a continuation", "", recorded(chained(
		opened(-50), witnessed(5, "a"), note("continuation", 7, `,"continues":"a"`), witnessed(45, "b"), closed(90)))},

	{"denial-unwitnessed", "between two spans", "~denial-unwitnessed", recorded(session(), deny(25).id("x"))},
	{"denial-unwitnessed", "a tool that is not declared", "~denial-unwitnessed", recorded(
		session(), deny(60).id("x").tool("search"))},
	{"denial-unwitnessed", "a tool that the server listed", "", recorded(chained(
		opened(-50), witnessed(5, "a"), note("tools", 7, `,"tools":["search"]`), witnessed(45, "b"), closed(90)),
		deny(60).id("x").tool("search"))},
	{"denial-unwitnessed", "a tool of another server", "~denial-unwitnessed", recorded(
		chained(opened(-50).and(`"server":"files"`), witnessed(5, "a"), witnessed(45, "b"), closed(90)),
		deny(60).id("x").tool("mcp__cloud__read_file"))},
	{"denial-unwitnessed", "the file went on before another server", "~denial-unwitnessed", recorded(chained(
		note("open", -50, `,"upstream":"http://a"`), witnessed(5, "a"), witnessed(45, "b"), closed(50),
		note("open", 55, `,"upstream":"http://b"`), closed(90)))},
	{"denial-unwitnessed", "the file went on before the same server", "", recorded(chained(
		note("open", -50, `,"upstream":"http://a"`), witnessed(5, "a"), witnessed(45, "b"), closed(50),
		note("open", 55, `,"upstream":"http://a"`), closed(90)))},

	{"denied-but-executed", "an ID that the witness made up", "denied-but-executed", recorded(chained(
		opened(-50), witnessed(5, "a"), witnessed(45, "b"),
		witnessed(65, "w").with("X-Request-ID", "witness"), closed(90)))},
	{"record-unreadable", "a later format", "record-unreadable", recorded(chained(
		opened(-50).with(`"1"`, `"2"`), witnessed(5, "a"), witnessed(45, "b"), closed(90)))},

	{"denied-but-executed", "one hook lifts no other's denial", "denied-but-executed", hooks(
		hooked(0, "guard", "deny"), hooked(1, "other", "allow"))},
	{"denied-but-executed", "a hook changes its mind", "", hooks(
		hooked(0, "guard", "deny"), hooked(1, "guard", "allow"))},
	{"executed-without-decision", "a hook had no objection", "", hooks(hooked(0, "guard", "no_objection"))},
	{"arguments-mismatch", "the only call, where govverify made the hash", "arguments-mismatch", hooks(
		hooked(0, "guard", "allow").and(`"arguments_hash":"` + strings.Repeat("ab", 32) + `"`))},
	{"arguments-mismatch", "the only call, with the input that the hook gave it", "", hooks(
		hooked(0, "guard", "allow").and(fmt.Sprintf(`"arguments_hash":"%x"`, sha256.Sum256([]byte(`{"a":1}`)))))},
}

func hooks(lines ...line) func(*lab) {
	return func(l *lab) {
		ran := line(head("timestamp", 9) + `,"govverify_hook":"PostToolUse","invoked":true,"status":"success"}`)
		l.isLogs = true
		l.files = sample.Lab{
			"results/hook.jsonl": joinLines(append(lines, ran)),
			witnessLog:           joinLines(chained(opened(-50), witnessed(5, "r"), closed(90))),
		}
	}
}

func breaksChain(report *finding.Report) bool {
	return strings.Contains(broken(report), chainBroken) || strings.Contains(broken(report), "log-unclosed")
}

func TestNoChangeToAWitnessLogGoesUnnoticed(t *testing.T) {
	honest := chained(opened(-50), witnessed(5, "a"), witnessed(45, "b"), witnessed(65, "r"), closed(90))
	altered := map[string][]line{}
	for i, l := range honest {
		altered[fmt.Sprint("drop ", i)] = slices.Delete(slices.Clone(honest), i, i+1)
		altered[fmt.Sprint("repeat ", i)] = slices.Insert(slices.Clone(honest), i, l)
		altered[fmt.Sprint("edit ", i)] = slices.Replace(slices.Clone(honest), i, i+1, l.with("2026", "2027"))
		altered[fmt.Sprint("strip ", i)] = slices.Replace(slices.Clone(honest), i, i+1, without("previous_sha256")(l))
		altered[fmt.Sprint("tear ", i)] = slices.Replace(slices.Clone(honest), i, i+1, l[:len(l)/2])
		for j := range i {
			swapped := slices.Clone(honest)
			swapped[i], swapped[j] = swapped[j], swapped[i]
			altered[fmt.Sprint("swap ", j, i)] = swapped
			altered[fmt.Sprint("cut ", i)] = honest[:i]
			altered[fmt.Sprint("turn ", i)] = slices.Concat(honest[i:], honest[:i])
		}
	}
	for name, log := range altered {
		l := &lab{T: t, dir: t.TempDir()}
		recorded(log)(l)
		report := auditLogs(l)
		if !breaksChain(report) {
			t.Errorf("%s gave only %q", name, broken(report))
		}
	}
}

func TestALongWitnessLogIsCheckedAlikeOnAnyCores(t *testing.T) {
	lines := []line{opened(-50)}
	for i := range 2000 {
		lines = append(lines, witnessed(5, fmt.Sprint("call-", i)))
	}
	log := chained(append(lines, closed(90))...)
	var exported []line
	for _, l := range append(slices.Clone(log), log[100:110]...) {
		exported = append(exported, shipped(l))
	}
	random := rand.New(rand.NewPCG(1, 2))
	random.Shuffle(len(exported), func(i, j int) { exported[i], exported[j] = exported[j], exported[i] })
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	isLost := func(l line) bool { return strings.Contains(string(l), `"call-1500"`) }
	for name, c := range map[string]struct {
		log    []line
		breaks bool
	}{
		"as written":      {log: log},
		"less a line":     {log: slices.DeleteFunc(slices.Clone(log), isLost), breaks: true},
		"from a store":    {log: exported},
		"lost in a store": {log: slices.DeleteFunc(slices.Clone(exported), isLost), breaks: true},
	} {
		for _, workers := range []int{1, 4} {
			runtime.GOMAXPROCS(workers)
			l := &lab{T: t, dir: t.TempDir()}
			l.files = sample.Lab{witnessLog: joinLines(c.log)}
			report := auditLogs(l)
			if breaksChain(report) != c.breaks {
				t.Errorf("%s, on %d cores, gave %q", name, workers, broken(report))
			}
		}
	}
}

func TestAWitnessThatSawNothingHasNoIgnoredLineAndAcquits(t *testing.T) {
	l := &lab{T: t, dir: t.TempDir(), isLogs: true}
	l.files = sample.Lab{
		"results/audit.jsonl": joinLines([]line{deny(0)}),
		witnessLog:            joinLines(chained(opened(-5), closed(5))),
	}
	report := l.audit()
	if report.Verdict != finding.Pass || report.Basis != finding.Witnessed {
		t.Errorf("it is %s and %s: %s", report.Verdict, report.Basis, broken(report))
	}
	at := slices.IndexFunc(report.Inputs, func(in finding.Input) bool { return in.File == "witness.jsonl" })
	log := report.Inputs[at].Log
	if log == nil || log.Read != 2 || log.Ignored != 0 {
		t.Errorf("it was read as %+v", log)
	}
}
