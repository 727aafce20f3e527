package jsonscan

import (
	"bytes"
	"slices"
	"testing"
)

// Whatever lies in the spare capacity, a match is what Object would have found.
func FuzzLayoutAgreesWithObject(f *testing.F) {
	const learnt = `{"a":"x", "a_rather_longer_key" : [1],"c":null}`
	for _, text := range []string{learnt, `{"a":1, "a_rather_longer_key" : "\n","c":"" } rest`, `{"a":"x`, `{"a":"x", "a_rather_longer_kez" : 1,"c":2}`, `{"a":"x", "a_rather_longer_key" : 1,"c":"y`} {
		f.Add([]byte(learnt), []byte(text), []byte(`"}`))
	}
	f.Fuzz(func(t *testing.T, model, text, beyond []byte) {
		var layout Layout
		if !layout.Learn(model, Members(model)) {
			return
		}
		room := slices.Concat(text, beyond, make([]byte, Room))
		var got, want []Member
		end := layout.Match(room[:len(text)], &got)
		wantEnd, fault := 0, Syntax
		if bytes.HasPrefix(text, []byte("{")) {
			wantEnd, fault = Object(text, 0, &want)
		}
		if end >= 0 && (fault != None || end != wantEnd || !slices.Equal(got, want)) {
			t.Fatalf("matched %v to %d; Object gives %v to %d, fault %d", got, end, want, wantEnd, fault)
		}
		if end < 0 && fault == None && bytes.Equal(model, text) && len(text) < Reach {
			t.Fatal("an object does not match its own layout")
		}
	})
}
