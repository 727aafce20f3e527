package spelling

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// maxDays keeps a span within a time.Duration.
const maxDays = 36_500

// ParseSpan reads a span of time such as 30s, 1h30m or 7d. It must be longer than nothing.
func ParseSpan(text string) (time.Duration, error) {
	span, err := time.ParseDuration(text)
	number, inDays := strings.CutSuffix(text, "d")
	if inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		span = time.Duration(min(days, maxDays)) * 24 * time.Hour
	}
	if err != nil || span <= 0 {
		return 0, fmt.Errorf("%q is no span of time such as 30s, 1m, 24h or 7d", text)
	}
	return span, nil
}
