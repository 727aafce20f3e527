package verify_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"testing"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/explain/sample"
)

func TestTheReportDependsOnNeitherCoresNorMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("its input is large")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	l := newLab(t)
	l.isLogs, l.files = true, sample.Traffic(6000, 3)
	for i := range 2500 { // more cards and findings than are kept
		l.files["results/odd.log"] += joinLines([]line{
			arrive(i).id(fmt.Sprint(i)).with("read_file", fmt.Sprint("tool-", i*7919%2503)), arrive(i).and(`"k":"` + token + `"`), arrive(i)[:50+i%9],
		})
	}
	l.options.MaxFindings, l.options.Quotes = 50, true
	var first string
	for i, memory := range []int64{0, 1, 1 << 20, 1 << 30} {
		runtime.GOMAXPROCS(1 + 3*i)
		l.options.Memory = memory
		report := auditLogs(l)
		text, err := json.Marshal(report)
		l.must(err)
		for _, card := range report.Cards {
			text = fmt.Appendf(text, "%#v", card.Timeline)
		}
		if i == 0 {
			first = string(text)
		}
		if string(text) != first || !report.CardsOmitted || report.Verdict != finding.Fail {
			t.Errorf("the report differs, or is too small to tell, with memory %d", memory)
		}
	}
}
