package hook

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/internal/ownlog"
)

// findPythonDenial returns a denial that was printed as a Python dictionary, on a line of its own.
func findPythonDenial(output []byte) gjson.Result {
	asJSON := strings.NewReplacer(`'`, `"`, ": True", ": true", ": False", ": false", ": None", ": null")
	for line := range bytes.Lines(output) {
		if !bytes.HasPrefix(line, []byte("{'")) {
			continue
		}
		object := gjson.Parse(asJSON.Replace(string(line)))
		decision := readObject(object, ownlog.PreToolUse).decision
		if decision == deny || decision == ask {
			return object
		}
	}
	return gjson.Result{}
}

// denyingFlag returns the key by which an object such as {"allowed": false} denies, or "". The object
// may hold little else, since a hook may also print a tool's input, in which "block" can mean to wait.
func denyingFlag(output gjson.Result) (flag string) {
	allowing := strings.Fields("allow allowed approve approved permit permitted")
	explaining := strings.Fields("reason message error rule policy code tool tool_name systemMessage")
	output.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.Type == gjson.True && decisionOf(key.Str) == deny,
			value.Type == gjson.False && slices.Contains(allowing, key.Str):
			flag = key.Str
		case !slices.Contains(explaining, key.Str):
			flag = ""
			return false
		}
		return true
	})
	return flag
}

// readWords tells a hook that denied in plain words from one that crashed, or only chatted.
func readWords(said answer) meaning {
	for _, text := range [][]byte{said.stderr, said.stdout} {
		line := summary(string(text))
		if isVerdict(line) || said.code != 0 && beginsWithDenial(line) {
			ignored := fmt.Sprintf("only exit code 2 blocks a call, and not %d", said.code)
			return meaning{decision: deny, reason: line, ignored: ignored}
		}
	}
	if said.code == 0 {
		return meaning{decision: noObjection}
	}
	return meaning{decision: noObjection, reason: fmt.Sprintf("the hook ended with exit code %d", said.code)}
}

func beginsWithDenial(line string) bool {
	words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
	return len(words) > 0 && decisionOf(words[0]) == deny
}

// isVerdict knows a line such as "[guard] DENIED: rm", and leaves out a count and a rehearsal.
func isVerdict(line string) bool {
	if line == "" {
		return false
	}
	const (
		tags    = `^[^\pL\d{"']*?(?:\[[^\]]*\]\s*|[\w.-]+:\s+){0,3}[^\pL\d{"']*`
		verdict = `(?:(?i:blocked|denied|rejected)|BLOCK|DENY|REJECT)(?:$|[:!\]]| [-—] | by )`
		count   = `(?i)(?:blocked|denied|rejected|block|deny|reject): *(?:\d+\b|(?:none|nothing|no|false|\[\])(?:$|[,.;]))`
		trial   = `(?i)^[^:]*(?:dry.?run|shadow)`
	)
	return regexp.MustCompile(tags+verdict).MatchString(line) && !regexp.MustCompile(count+"|"+trial).MatchString(line)
}
