package secret

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPrivateDataIsFoundAndMasked(t *testing.T) {
	letter := strings.Repeat("Dear Bob, the results are in. ", 3)
	for _, c := range []struct{ before, value, after, kind string }{
		{"pay with ", "4111 1111 1111 1111", ".", CardNumber},
		{`{"note":"`, "5500-0000-0000-0004", `"}`, CardNumber},
		{`{"note":"use `, "4012888888881881", ` today"}`, CardNumber},
		{`{"card":{"number":`, "4111111111111111", `}}`, CardNumber},
		{`line\n`, "3782 822463 10005", "", CardNumber},
		{"her number is ", "219-09-9999", ", she said", NationalID},
		{`{"customerSsn": "`, "219099999", `"}`, NationalID},
		{`{"national_insurance_number": "`, "QQ 12 34 56 C", `"}`, NationalID},
		{`{"email_body": "`, letter, `"}`, MessageBody},
		{`{\"text\":\"`, strings.Repeat(letter, 3), `\"}`, MessageBody},
		{`{"body": "`, strings.Repeat(letter, 500), `"}`, MessageBody},
	} {
		text := c.before + c.value + c.after
		hits := FindPrivate([]byte(text))
		if len(hits) != 1 || hits[0].Kind != c.kind || Mask(text) != c.before+Placeholder+c.after {
			t.Errorf("%.80s gives %v and %.80s", text, hits, Mask(text))
		}
	}
}

func TestEveryPrivateNamePassesTheQuickTest(t *testing.T) {
	for _, name := range slices.Concat(nationalIDNames, bodyNames) {
		if !isPrivateEnding([]byte(name[len(name)-3:])) {
			t.Errorf("%s is never looked at", name)
		}
	}
}

func TestNumbersAndTextsThatAreNotPrivate(t *testing.T) {
	for _, text := range []string{
		"4111 1111 1111 1112", "4111111111111111", `{"order_id": 4111111111111111}`, `{"n": 0.4111111111111111}`,
		`{"at": "2026-03-02 09:00:00", "ns": 1772442000000000005}`, "41111111-1111-1111-1111-111111111111",
		`{"card": "**** **** **** 1111"}`, "900-12-3456", "req-219-09-9999", `{"ticket_id": "219-09-9999"}`,
		`{"ssn": "[redacted]"}`, `{"body": "ok"}`, `{"message": "the policy denied this call, as rule 7 says it must"}`,
		`{"reason": "` + strings.Repeat("word ", 100) + `"}`, `{"body": "{` + strings.Repeat(`\"a\": 1, `, 50) + `}"}`,
	} {
		if got := Mask(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestACredentialIsMaskedWhereItStandsAgain(t *testing.T) {
	got := Mask(`{"old":"opensesame","password":"opensesame","note":"it is opensesame"}`)
	if want := `{"old":"[redacted]","password":"[redacted]","note":"it is [redacted]"}`; got != want {
		t.Errorf("got %s", got)
	}
	var known Known
	known.Add([]byte(noise))
	known.Add([]byte("critical"))
	if got := known.Masker()("critical: " + noise); got != "critical: "+Placeholder {
		t.Errorf("in another text, got %s", got)
	}
}

func TestEveryKnownCredentialIsMasked(t *testing.T) {
	var known Known
	const count = 20_000
	for i := range count {
		known.Add(fmt.Append(nil, "password", i))
	}
	long := strings.Repeat(noise, 40)
	known.Add([]byte(long))
	mask := known.Masker()
	for i := range count {
		if got := mask(fmt.Sprint("it is password", i, ".")); got != "it is "+Placeholder+"." {
			t.Fatalf("credential %d: got %s", i, got)
		}
	}
	if got := mask("passwords, " + long); got != "passwords, "+Placeholder {
		t.Errorf("a long one: got %s", got)
	}
}

func TestEscapesHideNoCredential(t *testing.T) {
	for _, spelt := range []string{`\u0067hp\u005F` + noise, `\\u0067hp_` + noise, `ghp_\u0041` + noise + `\u0041`} {
		text := `{"a":"\u0041 \u003c","note":"with ` + spelt + ` again"}`
		if got, want := Mask(text), strings.Replace(text, spelt, Placeholder, 1); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		padding := strings.Repeat(" ", 32)
		if !MayBegin([]byte(padding+spelt+padding), len(padding), len(padding)+len(spelt)) {
			t.Errorf("MayBegin rules out %s", spelt)
		}
	}
	var known Known
	known.Add([]byte(`a\u002B` + noise))
	if got := known.Masker()(`a+` + noise + ` \u0061+` + noise); got != Placeholder+" "+Placeholder {
		t.Errorf("in other spellings, got %s", got)
	}
	if honest := `{"note":"\u0067hp is short \u00e9 \u00"}`; Mask(honest) != honest {
		t.Errorf("got %s", Mask(honest))
	}
}

func FuzzHitsLieInTheText(f *testing.F) {
	for _, c := range credentials {
		f.Add(c.before + c.value + c.after)
	}
	f.Add(`{"body":"card 4111 1111 1111 1111","ssn":"219-09-9999"}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, hits := range [][]Hit{Find([]byte(text)), FindPrivate([]byte(text))} {
			end := 0
			for _, hit := range hits {
				if hit.Start < end || hit.End <= hit.Start || hit.End > len(text) {
					t.Fatalf("%v is out of place", hit)
				}
				end = hit.End
			}
			if len(hits) > 0 && !strings.Contains(Mask(text), Placeholder) {
				t.Fatal("nothing was masked")
			}
		}
	})
}
