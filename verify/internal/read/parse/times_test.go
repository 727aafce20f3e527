package parse

import (
	"testing"
	"time"

	"github.com/govverify/govverify/verify/internal/phrase"
)

func TestTimes(t *testing.T) {
	const whole, half = "2026-03-02T09:30:00Z", "2026-03-02T09:30:00.5Z"
	var c clock
	for text, want := range map[string]string{
		whole: whole, "2026-03-02t09:30:00z": whole, "2026-03-02 09:30:00": whole, "2026/03/02 09:30:00 UTC": whole,
		"2026-03-02 09:30:00,500": half, "2026-03-02T15:00:00.5+05:30": half, "2026-03-02T04:30:00-0500": whole, "2026-03-02 10:30:00+01": whole,
		"2026-03-02 10:30:00.5 +0100 CET": half, "02/Mar/2026:09:30:00 +0000": whole, "Mon, 02 Mar 2026 09:30:00 GMT": whole,
		"1772443800": whole, "1772443800.5": half, "1772443800500": half, "1772443800500000": half, "1772443800500000000": half, "1.7724438e9": whole,
		"03/02/2026 09:30:00": "", "2026-02-30T09:30:00Z": "", "2026-03-02T24:30:00Z": "", "2026-03-02 09:30:00 CST": "", "2026-03-02": "", "-5": "", "1e999": "", "9999-01-01T00:00:00Z": "",
	} {
		if ns, ok := c.parse([]byte(text)); phrase.Time(ns) != want || ok != (want != "") {
			t.Errorf("%s: got %q, want %q", text, phrase.Time(ns), want)
		}
	}
}

func FuzzTimesAgreeWithTheStandardLibrary(f *testing.F) {
	for _, text := range []string{"2026-03-02T09:30:00.123456789123Z", "2024-02-29T23:59:59-11:45", "1772443800.25", "2026-03-02 09:30:00 +"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var c clock
		got, ok := c.parse([]byte(text))
		if again, _ := c.parse([]byte(text)); again != got || got < 0 {
			t.Fatalf("%d, and then %d", got, again)
		}
		if quick, isQuick := c.inSameHour([]byte(text)); isQuick && (!ok || quick != got) {
			t.Fatalf("%d, and the quick way %d", got, quick)
		}
		var want time.Time
		if want.UnmarshalText([]byte(text)) == nil && want.Year() > 1970 && want.Year() < 2200 && ok && got != want.UnixNano() {
			t.Fatalf("got %s, want %s", phrase.Time(got), want)
		} else if want.Format(time.RFC3339Nano) == text && want.Year() > 1970 && want.Year() < 2200 && !ok && want.Format("Z07") != "+24" && want.Format("Z07") != "-24" {
			t.Fatal("refused")
		}
	})
}
