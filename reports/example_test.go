package reports_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
)

func ExampleWrite() {
	records := strings.NewReader(`
{"timestamp":"2026-03-02T09:30:00Z","request_id":"r1","actor_uid":"ada","tool":"wipe","decision":"deny"}
{"received_at":"2026-03-02T09:30:01Z","request_id":"r1","tool":"wipe"}`)
	report, err := verify.Logs(context.Background(), []string{"-"}, verify.Options{Stdin: records})
	if err != nil {
		log.Fatal(err)
	}

	var comment strings.Builder
	if err := reports.Write(&comment, report, reports.Jira, reports.Options{}); err != nil {
		log.Fatal(err)
	}
	lead, _, _ := strings.Cut(comment.String(), "Findings")
	fmt.Print(lead)
	// Output:
	// h2. govverify: FAIL
	//
	// wipe was denied to ada and ran anyway.
}
