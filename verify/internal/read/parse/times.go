package parse

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"time"
)

var otherLayouts = []string{
	"02/Jan/2006:15:04:05 -0700", time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT", "20060102T150405Z0700",
}

// Time returns the nanoseconds since 1970 that a text would be read as, or 0.
func Time(text string) int64 {
	ns, _ := new(clock).parse([]byte(text))
	return ns
}

// A clock reads times. It remembers the last date and hour, which rarely change.
type clock struct {
	hour  [13]byte
	start int64 // of that hour, in seconds since 1970
}

// parse returns nanoseconds since 1970. It refuses a date such as 01/02/2026,
// whose order cannot be told.
func (c *clock) parse(s []byte) (ns int64, ok bool) {
	if len(s) >= 19 && (s[4] == '-' || s[4] == '/') && s[7] == s[4] && s[13] == ':' && s[16] == ':' {
		return c.calendar(s)
	}
	ns, ok = epoch(s)
	if ok {
		return ns, true
	}
	for _, layout := range otherLayouts {
		if t, err := time.Parse(layout, string(s)); err == nil {
			return nanoseconds(t.Unix(), int64(t.Nanosecond()))
		}
	}
	return 0, false
}

// inSameHour is a quick parse for the usual time: one that ends in Z, in the hour of the one before.
func (c *clock) inSameHour(s []byte) (ns int64, ok bool) {
	if len(s) < len("2006-01-02T15:04:05Z") {
		return 0, false
	}
	order := binary.LittleEndian
	isSameHour := order.Uint64(s) == order.Uint64(c.hour[:]) && order.Uint64(s[5:]) == order.Uint64(c.hour[5:])
	if !isSameHour || s[13] != ':' || s[16] != ':' {
		return 0, false
	}
	minute, second := twoDigits(s[14:16]), twoDigits(s[17:19])
	fraction, rest := cutFraction(s[19:])
	if minute > 59 || second > 60 || string(rest) != "Z" {
		return 0, false
	}
	return nanoseconds(c.start+minute*60+second, fraction)
}

func (c *clock) calendar(s []byte) (int64, bool) {
	if [13]byte(s) != c.hour {
		t, err := time.Parse(time.DateOnly, string(bytes.ReplaceAll(s[:10], []byte("/"), []byte("-"))))
		if err != nil || twoDigits(s[11:]) > 23 || s[10]|0x20 != 't' && s[10] != ' ' {
			return 0, false
		}
		c.hour, c.start = [13]byte(s), t.Unix()+twoDigits(s[11:])*3600
	}
	minute, second := twoDigits(s[14:]), twoDigits(s[17:])
	if minute > 59 || second > 60 {
		return 0, false
	}
	fraction, rest := cutFraction(s[19:])
	offset, ok := zone(rest)
	if !ok {
		return 0, false
	}
	return nanoseconds(c.start+minute*60+second-offset, fraction)
}

// twoDigits returns more than 99 for anything else.
func twoDigits(s []byte) int64 {
	if len(s) < 2 || s[0]-'0' > 9 || s[1]-'0' > 9 {
		return 100
	}
	return int64(s[0]-'0')*10 + int64(s[1]-'0')
}

var scale = [...]int64{1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// cutFraction reads ".123" or ",123" as billionths.
func cutFraction(s []byte) (billionths int64, rest []byte) {
	if len(s) < 2 || s[0] != '.' && s[0] != ',' {
		return 0, s
	}
	i := 1
	for ; i < len(s) && s[i]-'0' <= 9; i++ {
		if i <= len(scale) {
			billionths += int64(s[i]-'0') * scale[i-1]
		}
	}
	return billionths, s[i:]
}

// zone returns seconds east of UTC. A name such as CST says too little.
func zone(s []byte) (int64, bool) {
	if len(s) == 0 || len(s) == 1 && s[0]|0x20 == 'z' {
		return 0, true
	}
	s, _, _ = bytes.Cut(bytes.TrimLeft(s, " "), []byte(" ")) // Go adds the zone's name
	if len(s) == 0 || string(s) == "UTC" || string(s) == "GMT" || string(s) == "Z" {
		return 0, true
	}
	hours, minutes := twoDigits(s[1:]), int64(0)
	if hours > 23 || s[0] != '+' && s[0] != '-' {
		return 0, false
	}
	if len(s) > 3 {
		rest := bytes.TrimPrefix(s[3:], []byte(":"))
		minutes = twoDigits(rest)
		if minutes > 59 || len(rest) > 2 {
			return 0, false
		}
	}
	if s[0] == '-' {
		return -hours*3600 - minutes*60, true
	}
	return hours*3600 + minutes*60, true
}

// epoch tells seconds, ms, µs and ns apart by their size.
func epoch(s []byte) (int64, bool) {
	if bytes.ContainsAny(s, "eE") {
		f, err := strconv.ParseFloat(string(s), 64)
		if err != nil {
			return 0, false
		}
		s = strconv.AppendFloat(nil, f, 'f', -1, 64)
	}
	digits := len(s) - len(bytes.TrimLeft(s, "0123456789"))
	whole, err := strconv.ParseInt(string(s[:digits]), 10, 64)
	fraction, rest := cutFraction(s[digits:])
	if err != nil || len(rest) > 0 {
		return 0, false
	}
	perSecond := int64(1)
	for whole/perSecond >= 1e11 {
		perSecond *= 1000
	}
	return nanoseconds(whole/perSecond, whole%perSecond*(1e9/perSecond)+fraction/perSecond)
}

func nanoseconds(seconds, billionths int64) (int64, bool) {
	if seconds < 0 || seconds >= math.MaxInt64/int64(time.Second) {
		return 0, false
	}
	return seconds*1e9 + billionths, true
}
