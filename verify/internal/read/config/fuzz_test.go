package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func FuzzConfiguration(f *testing.F) {
	name := filepath.Join(f.TempDir(), "govverify.yaml")
	load := func(t testing.TB, text []byte) (*Config, error) {
		if err := os.WriteFile(name, text, 0o600); err != nil {
			t.Fatal(err)
		}
		return Load(name)
	}
	for _, seed := range []string{
		"min_pass: 40\nrequire_witness: true\nfail_closed: [send_*, '*mail']\nservice_accounts: [svc-*]\n",
		"waivers:\n  - &first {rule: fail-open, owner: ops, reason: known, expires: 2030-01-01}\n  - *first\n",
		"sources:\n  - files: '*.log'\n    role: decision\n    fields: {request_id: a.b, tool: c}\n",
		"sources:\n  - {files: noise.log, role: ignore}\n  - {files: a.log, name: approvals, role: context}\n",
		"\xff\xfe{\x00}\x00",
	} {
		if _, err := load(f, []byte(seed)); err != nil {
			f.Fatalf("a seed is refused: %v", err)
		}
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := load(t, text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), name) {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		c.IsServiceAccount("svc-mail")
		for _, waiver := range c.Waivers {
			if _, err := time.Parse(time.DateOnly, waiver.Expires); err != nil {
				t.Fatalf("%+v has no day on which it expires", waiver)
			}
		}
		for _, source := range c.Sources {
			source.Describes("logs/a.log")
			if source.Mapping == nil {
				t.Fatalf("%+v was not compiled", source)
			}
		}
	})
}
