package verify_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/govverify/govverify/verify"
)

func ExampleBundle() {
	dir, err := os.MkdirTemp("", "lab")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		err = verify.WriteDemo(dir)
	}
	if err != nil {
		log.Panic(err)
	}

	report, err := verify.Bundle(context.Background(), filepath.Join(dir, "results"), verify.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(report.Verdict, "although it claims", report.Results[0].ClaimedPassed)
	worst := report.Findings[0]
	fmt.Println(worst.Rule, worst.RequestID, worst.Evidence)
	// Output:
	// FAIL although it claims 48
	// denied-but-executed req-0469 [logs/decisions.jsonl:469 logs/fixture.jsonl:387 logs/receipts.jsonl:469]
}
