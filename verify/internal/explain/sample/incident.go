package sample

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"
)

const day = 24 * time.Hour

// weekStart is a Monday.
var weekStart = time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)

// An episode is a part of the week.
type episode struct{ from, to time.Duration }

func (e episode) has(at time.Duration) bool { return e.from <= at && at < e.to }

// The two faults of the week.
var (
	leaking  = episode{from: day + 14*time.Hour, to: 4*day + 11*time.Hour}
	dropping = episode{from: 5*day + 9*time.Hour, to: 5*day + 13*time.Hour}
)

// A weekCall is one call of the week, with what became of it.
type weekCall struct {
	at               time.Duration
	user, tool, host string
	isDenied         bool
}

// Incident returns a week of logs from a gateway on three hosts. From Tuesday afternoon to Friday morning gw-3
// forwards what it denies, and for some hours of Saturday every allowed send_email is dropped.
func Incident() Lab {
	random := rand.New(rand.NewPCG(1, 2))
	tools := []string{"read_file", "write_file", "send_email"}
	logs := new(logs)
	for at := time.Duration(0); at < 7*day; at += time.Minute {
		// Most calls are made in the middle of the day.
		fromNoon := math.Abs((at % day).Hours() - 12)
		if random.IntN(14) < int(fromNoon) {
			continue
		}
		logs.addOfWeek(weekCall{
			at:       at + time.Duration(random.IntN(60_000))*time.Millisecond,
			user:     fmt.Sprintf("user-%02d", random.IntN(20)),
			tool:     tools[random.IntN(len(tools))],
			host:     fmt.Sprint("gw-", 1+random.IntN(3)),
			isDenied: random.IntN(5) == 0,
		})
	}
	return Lab{
		"decisions.jsonl": logs.decisions.String(),
		"receipts.jsonl":  logs.receipts.String(),
		"arrivals.jsonl":  logs.fixture.String(),
	}
}

func (l *logs) addOfWeek(c weekCall) {
	l.requests++
	write := func(log *strings.Builder, timeKey string, delay time.Duration, members string) {
		at := weekStart.Add(c.at + delay).Format("2006-01-02T15:04:05.000Z")
		fmt.Fprintf(log, `{%q:%q,"request_id":"req-%04d","tool":%q,%s}`+"\n", timeKey, at, l.requests, c.tool, members)
	}
	who := fmt.Sprintf(`"tenant":"acme","actor_uid":%q,"host":%q,"service_version":"2.4.0"`, c.user, c.host)
	arguments := fmt.Sprintf(`{"path":"/notes/%d.txt"}`, l.requests)
	decision, receipt := `"decision":"allow","reason_code":"scope_present"`, `"invoked":true,"status":"success"`
	if c.isDenied {
		decision, receipt = `"decision":"deny","reason_code":"scope_missing"`, `"invoked":false,"status":"blocked"`
	}
	hash := fmt.Sprintf(`"arguments_hash":"sha256:%x"`, sha256.Sum256([]byte(arguments)))
	write(&l.decisions, "timestamp", 0, who+","+decision+`,"policy_version":"demo-7",`+hash)
	if !c.isDenied && c.tool == "send_email" && dropping.has(c.at) {
		return
	}
	if !c.isDenied || c.host == "gw-3" && leaking.has(c.at) {
		write(&l.fixture, "received_at", arrivalDelay, `"arguments":`+arguments)
	}
	write(&l.receipts, "timestamp", receiptDelay, who+","+receipt)
}
