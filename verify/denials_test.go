package verify_test

import "testing"

func TestADenialThatGaveNoRecord(t *testing.T) {
	dlp := func(text line) func(*lab) {
		return beside("dlp.jsonl", []line{text}, allow(0).id("call-0001"), arrive(5).id("call-0001"), invoked(9).id("call-0001"))
	}
	const unrecognised = "~log-unrecognised"
	checkCases(t, []ruleCase{
		{"", "of a call that ran", "log-unread " + unrecognised, dlp(`{"ref":"call-0001","action":"BLOCK"}`)},
		{"", "in an unknown word", "log-unread " + unrecognised, dlp(`{"ref":"call-0001","verdict":"NOPE"}`)},
		{"", "in an event's name", "log-unread " + unrecognised, dlp(`{"ref":"call-0001","event":"tool_call.denied"}`)},
		{"", "a header's value", unrecognised, dlp(`{"ref":"call-0001","headers":{"x-frame-options":"DENY"}}`)},
		{"", "a count of rejected mails", unrecognised, dlp(`{"ref":"call-0001","rejected":1}`)},
		{"", "of another call", unrecognised, dlp(`{"ref":"call-0002","action":"BLOCK"}`)},
		{"", "that is an allow", unrecognised, dlp(`{"ref":"call-0001","verdict":"OK"}`)},
		{"", "in an allow's outcome", "log-unread", ran(`"outcome":"denied"`)},
		{"", "an allow's outcome of success", "", ran(`"outcome":"success"`)},
		{"", "under a second ID", "log-unread", logs(
			deny(0).id("q").and(`"tool_call_id":"r"`), blocked(1).id("q"), allow(2), arrive(5), invoked(9))},
	})
}
