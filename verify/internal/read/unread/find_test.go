package unread

import (
	"bytes"
	"strings"
	"testing"
)

func finderOf(ids ...string) *finder {
	f := &finder{denials: new(filter)}
	for _, id := range ids {
		f.denials.noteLength([]byte(id))
		f.denials.add(hashOf([]byte(id)))
	}
	return f
}

func TestFind(t *testing.T) {
	const uuid = "6b1f0c3e-52ad-4e7b-9c10-aa03fe5d7721"
	f := finderOf("call-0a71c4", "job/7:step 2", "42", uuid)
	for line, want := range map[string]string{
		`call-0a71c4`:                                  "call-0a71c4",
		`<call id='call-0a71c4'/>`:                     "call-0a71c4 under id",
		`12:00 {"a":[0,{"r.id":"call-0a71c4"}]}`:       `call-0a71c4 under a.1.r\.id`,
		`{"log":"{\"rid\":\"call\\u002d0a71c4\"}"}`:    "call-0a71c4 under rid",
		`ran job/7:step 2, at last`:                    "job/7:step 2",
		`GET /x?id=job%2F7%3Astep%202`:                 "job/7:step 2 under id",
		`trace ` + strings.ToUpper(uuid):               strings.ToUpper(uuid),
		`run_id=nightly request_id=42`:                 "42 under request_id in nightly",
		`<request_id>42</request_id>`:                  "42 under request_id",
		"c\x00a\x00l\x00l\x00-0a71c4\x00":              "call-0a71c4",
		`call-0a71c4 call-0a71c4`:                      "call-0a71c4",
		`request_id=42.5 status=42 42 call-0a71c45`:    "",
		`my-call-0a71c4 CALL-0A71C4 "job/7:","step 2"`: "",
	} {
		var got string
		for _, m := range f.find([]byte(line)) {
			got += string(m.id)
			if m.key != "" {
				got += " under " + m.key
			}
			if m.run != "" {
				got += " in " + m.run
			}
		}
		if got != want {
			t.Errorf("in %s: got %q, want %q", line, got, want)
		}
	}
}

func FuzzAnIDBetweenSpacesIsFound(f *testing.F) {
	f.Add([]byte(`{"a":"\u00`), []byte(`%2 \\\\\\\\\\`))
	f.Add([]byte("\x1b[3"), []byte(`"}]`))
	const id = "call.0a71:c4"
	finder := finderOf(id, "7", strings.Repeat("x", 60))
	f.Fuzz(func(t *testing.T, before, after []byte) {
		for _, m := range finder.find(bytes.Join([][]byte{before, []byte(id), after}, []byte(" "))) {
			if string(m.id) == id {
				return
			}
		}
		t.Error("the ID was not found")
	})
}
