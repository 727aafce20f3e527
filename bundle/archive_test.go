package bundle

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, filepath.FromSlash(name))
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// verified returns the integrity of a path.
func verified(t *testing.T, path string, signers *Signers) *Integrity {
	t.Helper()
	tree, err := Open(t.Context(), []string{path}, nil)
	must(t, err)
	defer func() { must(t, tree.Close()) }()
	integrity, err := tree.Verify(t.Context(), signers)
	must(t, err)
	return integrity
}

// survey lists the files that may be evidence, and then the faults.
func survey(t *testing.T, paths ...string) string {
	t.Helper()
	tree, err := Open(t.Context(), paths, nil)
	must(t, err)
	defer func() { must(t, tree.Close()) }()
	integrity, err := tree.Verify(t.Context(), nil)
	must(t, err)
	var lines []string
	for _, f := range tree.Files {
		if f.Kind == Evidence {
			lines = append(lines, f.Name)
		}
	}
	for _, f := range integrity.Faults {
		lines = append(lines, f.File+": "+f.Detail)
	}
	return strings.Join(lines, "\n")
}

func tarOf(t testing.TB, headers ...tar.Header) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, h := range headers {
		must(t, w.WriteHeader(&h))
		_, err := w.Write(make([]byte, min(h.Size, 4096)))
		must(t, err)
	}
	if w.Close() != nil { // a size that is only claimed
		t.Log("the archive is left unfinished")
	}
	return out.String()
}

func TestOddMembersAreNamedAndNeverFollowed(t *testing.T) {
	dir := t.TempDir()
	got := survey(t, save(t, dir, "in/a.tar", tarOf(t,
		tar.Header{Name: "./top/a.log", Size: 3},
		tar.Header{Name: "top/a.log"},
		tar.Header{Name: "../up"},
		tar.Header{Name: "/root"},
		tar.Header{Name: "top/out", Typeflag: tar.TypeSymlink, Linkname: "../../x"},
		tar.Header{Name: "top/latest", Typeflag: tar.TypeSymlink, Linkname: "a.log"},
		tar.Header{Name: "top/pipe", Typeflag: tar.TypeFifo},
		tar.Header{Name: "top/._a.log"})))
	want := `top/a.log
top/a.log: the archive holds this member more than once; only the first was read
../up: this member's path, ../up, leaves the archive; it was not read
root: this member's path, /root, leaves the archive; it was not read
top/out: it is a link that leaves the archive, and was not followed
top/pipe: it is a pipe or a device, and was not opened`
	if entries, _ := os.ReadDir(dir); got != want || len(entries) != 1 {
		t.Errorf("got\n%s", got)
	}
}

func TestZipsFromFinderAndPowerShell(t *testing.T) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range []string{`results\`, `results\logs\a.log`, "__MACOSX/results/._a.log", "results/.DS_Store"} {
		_, err := w.Create(name)
		must(t, err)
	}
	must(t, w.Close())
	got := survey(t, save(t, t.TempDir(), "a.zip", out.String()))
	if got != "results/logs/a.log" {
		t.Error(got)
	}
}

func TestArchiveLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("its input is large")
	}
	many := make([]tar.Header, maxMembers+1)
	for i := range many {
		many[i] = tar.Header{Name: fmt.Sprint(i, "/"), Typeflag: tar.TypeDir}
	}
	for want, content := range map[string]string{
		"expands to over":          tarOf(t, tar.Header{Name: "a", Size: 1 << 32}),
		"more than 100000 members": tarOf(t, many...),
	} {
		_, err := Open(t.Context(), []string{save(t, t.TempDir(), "a.tar", content)}, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	whole := tarOf(t, tar.Header{Name: "a", Size: 3}, tar.Header{Name: "b", Size: 2000})
	got := survey(t, save(t, t.TempDir(), "a.tar", whole[:2000]))
	if !strings.Contains(got, "a.tar: the archive is cut off") {
		t.Error(got)
	}
}

func gzipOf(t testing.TB, text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	must(t, errors.Join(err, w.Close()))
	return out.String()
}

func FuzzArchives(f *testing.F) {
	tarred := tarOf(f, tar.Header{Name: "a/b.log", Size: 3},
		tar.Header{Name: "l", Typeflag: tar.TypeLink, Linkname: "a/b.log"})
	zipped := zipOf(f, "a.log", "a", sumsName, strings.Repeat("0", 64)+"  a.log\n", manifestName, "{}", "b.tar", tarred)
	for _, seed := range []string{tarred, zipped, gzipOf(f, tarred), zipOf(f, "../a", "a", "c.zip", zipped)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		tree, err := Open(t.Context(), []string{"-"}, bytes.NewReader(content))
		if err != nil {
			return
		}
		defer func() { must(t, tree.Close()) }()
		_, err = tree.Verify(t.Context(), nil)
		must(t, err)
		for i, f := range tree.Files {
			if escapes(f.Name) || i > 0 && tree.Files[i-1].Name >= f.Name {
				t.Fatalf("%q leaves the archive, or is out of order", f.Name)
			}
			if digest, err := f.Digest(); err == nil && len(digest) != 64 {
				t.Fatalf("%s has the digest %q", f.Name, digest)
			}
		}
	})
}
