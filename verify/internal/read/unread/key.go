package unread

import (
	"bytes"
	"regexp"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/read/jsonscan"
	"github.com/govverify/govverify/verify/internal/read/record"
)

const (
	// maxKey is how far before an ID its key is looked for.
	maxKey = 64
	// maxDepth is how many steps a path may have.
	maxDepth = 8
)

// keyBefore returns the key that a text ends with, as in `"rid": "`, `rid=` or `<rid>`, or nothing.
func keyBefore(text []byte) string {
	const padding = ` "'\`
	text = bytes.TrimRight(text[max(0, len(text)-maxKey):], padding)
	if len(text) == 0 || !bytes.ContainsAny(text[len(text)-1:], ":=>") {
		return ""
	}
	text = bytes.TrimRight(text[:len(text)-1], padding)
	start := len(text)
	for start > 0 && (inToken[text[start-1]] || text[start-1] == '.') {
		start--
	}
	return string(text[start:])
}

// endsValue reports whether a short token is a whole value, and not the 7 of 7.5.
func endsValue(rest []byte) bool {
	return len(rest) == 0 || bytes.ContainsAny(rest[:1], valueEnds)
}

var idKey = sync.OnceValue(func() *regexp.Regexp {
	const word = `(?:^|[._-])(?:rid|req|request|call)$`
	const wordAndID = `(?:req|request|call|use|trace|correlation)[._-]?id$`
	return regexp.MustCompile("(?i)" + word + "|" + wordAndID)
})

// holdsIDs reports whether a key's name says that its values are request IDs.
func holdsIDs(key string) bool {
	if key == "" {
		return false
	}
	field, isNative := record.FieldNamed(key)
	return isNative && field == model.RequestID || idKey().MatchString(key)
}

// pathTo returns the gjson path of the value that lies at an offset, if the text is JSON from its first brace on.
func pathTo(text []byte, offset int) (path string) {
	start := bytes.IndexByte(text[:offset], '{')
	if start < 0 {
		return ""
	}
	value, offset := text[start:], offset-start
	_, fault := jsonscan.Value(value, 0)
	if fault != jsonscan.None {
		return ""
	}
	for range maxDepth {
		step, inner, at := stepInto(value, offset)
		if inner == nil {
			break
		}
		if path != "" {
			path += "."
		}
		path, value, offset = path+step, inner, offset-at
	}
	return path
}

// stepInto returns the member or element of a value in which an offset lies, and where that begins.
func stepInto(value []byte, offset int) (step string, inner []byte, at int) {
	for _, m := range jsonscan.Members(value) {
		if int(m.Start) <= offset && offset < int(m.End) {
			return gjson.Escape(string(jsonscan.Unescape(m.Key(value)))), m.Value(value), int(m.Start)
		}
	}
	index := 0
	for start, element := range jsonscan.Elements(value) {
		if start <= offset && offset < start+len(element) {
			return strconv.Itoa(index), element, start
		}
		index++
	}
	return "", nil, 0
}

var runKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\brun_id(?:":\s*"([^"\\]{1,200})"|=([\w.-]{1,200})(?:\s|$))`)
})

// runOf returns the run that a line names, if it names just one.
func runOf(line []byte) string {
	if bytes.Count(line, []byte("run_id")) != 1 {
		return ""
	}
	match := runKey().FindSubmatch(line)
	if match == nil {
		return ""
	}
	return string(match[1]) + string(match[2])
}
