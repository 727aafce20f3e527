package decode

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDecode(t *testing.T) {
	var zipped bytes.Buffer
	for _, part := range []string{"\xff\xfea\x00\n\x00", "b\x00"} {
		w := gzip.NewWriter(&zipped)
		_, err := io.WriteString(w, part)
		must(t, err)
		must(t, w.Close())
	}
	for _, raw := range []string{
		"a\nb", "\ufeffa\nb", "a\rb", "\xfe\xff\x00a\x00\n\x00b", zipped.String(),
	} {
		text, err := Stream(strings.NewReader(raw), int64(len(raw)))
		must(t, err)
		if got, err := io.ReadAll(text); string(got) != "a\nb" || err != nil {
			t.Errorf("%q gives %q, %v", raw, got, err)
		}
	}
	if _, err := Stream(strings.NewReader("\xfd7zXZ\x00...."), 10); err == nil || !strings.Contains(err.Error(), "xz") {
		t.Errorf("xz gives %v", err)
	}
	if _, err := All([]byte("a\x00\n\x00b\x00"), 10); !errors.Is(err, errUnmarked) {
		t.Errorf("UTF-16 without a mark gives %v", err)
	}
}

func gzipOf(t testing.TB, text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	must(t, errors.Join(err, w.Close()))
	return out.String()
}

func TestOnlyZerosMayPadGzip(t *testing.T) {
	zeros := strings.Repeat("\x00", 512)
	for _, c := range []struct {
		raw, want string
		isWhole   bool
	}{
		{gzipOf(t, "a") + zeros, "a", true},
		{gzipOf(t, "a") + "\x00", "a", true},
		{gzipOf(t, "a") + zeros + gzipOf(t, "") + gzipOf(t, "b") + zeros, "ab", true},
		{gzipOf(t, "a") + zeros + "a hidden line", "a", false},
		{gzipOf(t, "a") + "\x1f", "a", false},
	} {
		text, err := Stream(strings.NewReader(c.raw), int64(len(c.raw)))
		must(t, err)
		got, err := io.ReadAll(text)
		if string(got) != c.want || (err == nil) != c.isWhole {
			t.Errorf("%q gives %q, %v", c.raw, got, err)
		}
	}
}
