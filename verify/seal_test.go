package verify_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func TestEveryChangeToASealedBundleIsCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes many audits")
	}
	l := newLab(t)
	l.files["results/notes/empty.txt"], l.files["results/runner/adapter.py"] = "", "pass\n"
	signed("")(l)
	caught := func(what, name string) {
		t.Helper()
		if report := l.audit(); report.Verdict != finding.Fail {
			t.Errorf("%s %s gave %s: %s", what, name, report.Verdict, broken(report))
		}
	}
	files := 0
	l.must(filepath.WalkDir(l.write(), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files++
		content, err := os.ReadFile(name)
		l.must(err)
		changed := append(slices.Clone(content), 'x')
		if len(content) > 0 {
			changed = slices.Clone(content)
			changed[len(content)/2] ^= 1
		}
		l.must(os.WriteFile(name, changed, 0o600))
		caught("changing", name)
		l.must(os.Remove(name))
		caught("removing", name)
		l.must(os.WriteFile(name, content, 0o600))
		l.must(os.WriteFile(name+".copy", content, 0o600))
		caught("adding a copy of", name)
		return os.Remove(name + ".copy")
	}))
	if report := l.audit(); files != 11 || report.Verdict != finding.Pass || report.Provenance.Signature != "verified" {
		t.Errorf("after %d files: %s, signature %s", files, report.Verdict, report.Provenance.Signature)
	}
}

func TestAPackStandsAloneAndIsReproducible(t *testing.T) {
	for _, extension := range []string{".zip", ".tar.gz", ".tar.zst"} {
		l := newLab(t)
		key, signers := l.newKey("")
		var packs [2][]byte
		pack := filepath.Join(t.TempDir(), "evidence"+extension)
		for i, version := range []string{"3.1", ""} { // the second seal keeps the first one's version
			l.seal(verify.SealOptions{Key: key, Pack: pack, SystemVersion: version})
			var err error
			packs[i], err = os.ReadFile(pack)
			l.must(err)
		}
		l.must(os.RemoveAll(l.dir))
		report, err := verify.Bundle(t.Context(), pack, verify.Options{Signers: signers})
		l.must(err)
		if p := report.Provenance; !slices.Equal(packs[0], packs[1]) || broken(report) != "" || p.Commit == "" || p.SystemVersion != "3.1" {
			t.Errorf("%s: equal %t, findings %q, %+v", extension, slices.Equal(packs[0], packs[1]), broken(report), p)
		}
	}
}

func TestSealRefusesOverAChange(t *testing.T) {
	l := newLab(t)
	l.stale, l.files[fixture] = true, l.files[fixture]+"\n"
	_, err := verify.Seal(t.Context(), l.write(), verify.SealOptions{})
	after, _ := os.ReadFile(filepath.Join(l.dir, sums))
	if !errors.Is(err, verify.ErrRefused) || !strings.Contains(err.Error(), "fixture.jsonl") || string(after) != l.files[sums] {
		t.Errorf("%v; checksums unchanged: %t", err, string(after) == l.files[sums])
	}
}

func TestSealWarnsOfASecretDeepInALogAndOfAPartialExport(t *testing.T) {
	l := newLab(t)
	l.files["results/long.jsonl"] = strings.Repeat(string(allow(0))+"\n", 2000) + string(deny(0).and(`"a":"`+token+`"`))
	page := `{"took":1,"hits":{"total":{"value":%d},"hits":[{"_source":` + string(deny(0)) + "}]}}\n"
	l.files["results/whole.json"] = strings.Repeat(fmt.Sprintf(page, 900), 900)
	rows := strings.Repeat(`{"_source":`+string(deny(0))+"},\n", 8999) + `{"_source":` + string(deny(0)) + "}"
	l.files["results/large.json"] = `{"took":1,"hits":{"total":{"value":9000},"hits":[` + rows + "]}}"
	l.files["results/part.json"] = fmt.Sprintf(page, 2)
	seal, err := verify.Seal(t.Context(), l.write(), verify.SealOptions{})
	l.must(err)
	warnings := strings.Join(seal.Warnings, "\n")
	isNamed := strings.Contains(warnings, "token, on line 2001") && strings.Contains(warnings, "part.json is a partial")
	if len(seal.Warnings) != 2 || !isNamed {
		t.Errorf("%q", seal.Warnings)
	}
}

func TestSealWarnsOfSecrets(t *testing.T) {
	l := newLab(t)
	l.files["results/env.txt"] = "\nGITHUB=" + token
	seal, err := verify.Seal(t.Context(), l.write(), verify.SealOptions{})
	l.must(err)
	if len(seal.Warnings) != 1 || !strings.Contains(seal.Warnings[0], "env.txt holds a GitHub token, on line 2") {
		t.Errorf("%q", seal.Warnings)
	}
}
