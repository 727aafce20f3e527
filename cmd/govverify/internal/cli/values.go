package cli

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/govverify/govverify/verify"
)

// parseSize reads a size such as 512MiB. KB, MB, GB and TB are powers of 1000, and
// every other spelling is a power of 1024.
func parseSize(text string) (int64, error) {
	refusal := fmt.Errorf("--memory is %q, and not a size such as 512MiB or 2GiB", text)
	match := regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([kmgt])(i?b?)$`).FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return 0, refusal
	}
	number, _ := strconv.ParseFloat(match[1], 64) // One that is out of range is infinite, and is refused below.
	base := 1024.0
	if match[3] == "b" {
		base = 1000
	}
	power := 1 + strings.Index("kmgt", match[2])
	size := number * math.Pow(base, float64(power))
	if size < 1 || size >= 1<<60 {
		return 0, refusal
	}
	return int64(size), nil
}

// parseTime reads the value of a flag. It takes a time without a zone for UTC, and a
// date under --until for its whole day.
func parseTime(flag, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	layouts := []string{
		time.DateOnly,
		time.RFC3339,
		"2006-01-02T15:04:05",
		"2006-01-02T15:04Z07:00",
		"2006-01-02T15:04",
	}
	for _, layout := range layouts {
		t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1))
		if err != nil {
			continue
		}
		// The window is compared in nanoseconds since 1970, which have a narrow range.
		if flag != "as-of" && (t.Year() < 1970 || t.Year() > 2200) {
			continue
		}
		if flag == "until" && layout == time.DateOnly {
			t = t.Add(24*time.Hour - time.Nanosecond)
		}
		return t, nil
	}
	_, err := verify.ParseSpan(text)
	if err == nil && flag != "as-of" {
		return time.Time{}, fmt.Errorf("--%s is %q, and only query takes a span; an audit needs a date or a time "+
			"such as 2026-03-02T09:30:00Z, and govverify inspect shows the times that a log covers", flag, text)
	}
	return time.Time{}, fmt.Errorf("--%s is %q, and not a date or a time such as 2026-03-02 or 2026-03-02T09:30:00Z",
		flag, text)
}
