package source

import (
	"io/fs"
	"slices"
	"testing"

	"github.com/govverify/govverify/schemas"
)

// Whatever a built-in product says, a user can say too.
func TestEachProductIsAValidConfiguration(t *testing.T) {
	names, err := fs.Glob(productFiles, "products/*")
	if err != nil || len(names) != len(Products()) || len(names) > 64 {
		t.Fatalf("%d files give %d products: %v", len(names), len(Products()), err)
	}
	for i, name := range names {
		text, err := toJSON(Products()[i].text)
		if err != nil {
			t.Fatal(err)
		}
		violations, err := schemas.Validate("config", text)
		if err != nil || len(violations) > 0 {
			t.Errorf("%s: %v %v", name, violations, err)
		}
		for n, d := range Products()[i].Descriptions() {
			isLost := func(key string) bool { return key == "" || ProductsWith(key)&(1<<i) == 0 }
			if len(d.markers()) == 0 || slices.ContainsFunc(d.markers(), isLost) {
				t.Errorf("%s: source %d has the markers %q, and would not always be tried", name, n+1, d.markers())
			}
		}
	}
}

func BenchmarkCompilingProducts(b *testing.B) {
	for b.Loop() {
		for _, p := range Products() {
			if _, err := (&Product{text: p.text}).compile(); err != nil {
				b.Fatal(err)
			}
		}
	}
}
