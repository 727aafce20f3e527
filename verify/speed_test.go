package verify_test

import (
	"bytes"
	"compress/gzip"
	"path/filepath"
	"strings"
	"testing"

	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/sample"
)

func BenchmarkLogs(b *testing.B) {
	const requests = 100_000
	same := func(text string) string { return text }
	for _, c := range []struct {
		name   string
		write  func(string) string
		memory int64
	}{
		{"compact", same, 0},
		{"spilled", same, 32 << 20},
		{"spaced", strings.NewReplacer(`":`, `": `, `,"`, `, "`).Replace, 0},
		{"prefixed", strings.NewReplacer(`{"timestamp`, `09:30:00 INFO {"timestamp`).Replace, 0},
		{"gzip", func(text string) string {
			var out bytes.Buffer
			w := gzip.NewWriter(&out)
			_, _ = w.Write([]byte(text)) // a Buffer takes every write
			_ = w.Close()
			return out.String()
		}, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			files, dir, size := sample.Traffic(requests, 100), b.TempDir(), 0
			for name, text := range files {
				files[name], size = c.write(text), size+len(text)
			}
			files.Sum()
			if err := files.Write(dir); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(size))
			for b.Loop() {
				report, err := verify.Logs(b.Context(), []string{dir}, verify.Options{Memory: c.memory})
				if err != nil || report.Totals != (finding.Totals{Critical: requests / 800}) {
					b.Fatal(report.Totals, err)
				}
			}
		})
	}
}

func BenchmarkBundle(b *testing.B) {
	dir := b.TempDir()
	if err := sample.New("").Write(dir); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if report, err := verify.Bundle(b.Context(), filepath.Join(dir, "results"), verify.Options{}); err != nil || report.Verdict != finding.Pass {
			b.Fatal(report.Summary, err)
		}
	}
}
