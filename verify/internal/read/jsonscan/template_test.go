package jsonscan

import (
	"slices"
	"testing"
)

func FuzzATemplateMatchesOnlyWellFormedObjects(f *testing.F) {
	const first, second = `{"a":"x", "b":{"c":1,"d":[1]},"e":null}`, `{"a":"y", "b":{"c":2,"d":[1]},"e":{"f":1}}`
	for _, text := range []string{first, second + " rest", `{"a":"x`, `{"a":"\q", "b":{"c":1,"d":[1]},"e":1}`, `{"a":1, "b":{"c":1.,"d":[1]},"e":1}`} {
		f.Add([]byte(first), []byte(second), []byte(text))
	}
	f.Fuzz(func(t *testing.T, first, second, text []byte) {
		if !IsValue(first) || !IsValue(second) || first[0] != '{' || second[0] != '{' {
			return
		}
		template := NewTemplate(first).Widen(second, func(Span) Use { return Unused })
		if template == nil {
			return
		}
		found := make([]Span, len(template.Holes))
		if len(first)+len(second) < MaxDepth && (template.Match(first, found) != len(first) || template.Match(second, found) != len(second)) {
			t.Fatal("a template does not match the objects that it was made of")
		}
		// Nothing may rest on what lies in the spare capacity.
		end := template.Match(slices.Concat(text, first, second)[:len(text)], found)
		if wantEnd, fault := Value(text, 0); end >= 0 && (fault != None || end != wantEnd) {
			t.Fatalf("it matches up to %d, and a scan goes to %d with the fault %d", end, wantEnd, fault)
		}
	})
}

func TestAnObjectThatIsEnteredIsNoHole(t *testing.T) {
	template := NewTemplate([]byte(`{"a":{"b":1}}`))
	for use, isWidened := range map[Use]bool{Unused: true, Whole: true, Entered: false} {
		if got := template.Widen([]byte(`{"a":{"c":1}}`), func(Span) Use { return use }); (got != nil) != isWidened {
			t.Errorf("use %d gives %v", use, got)
		}
	}
}
