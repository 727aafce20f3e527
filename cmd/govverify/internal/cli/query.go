package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) queryCommand() *cli.Command {
	format := []cli.Flag{formatFlag(reports.Table, reports.CSV, reports.JSONLines)}
	return &cli.Command{
		Name:      "query",
		Usage:     "list calls in order of time, or count them in groups",
		ArgsUsage: "PATH...",
		Description: "A call has the fields id, run, session, scenario, time, tenant, actor, agent, tier, chain, " +
			"server, tool, decision, reason, policy, scopes, ran, status, findings, arguments, fields, context, " +
			"file, link and defects. " +
			"In a PATTERN, * is any text. Exits 0 whatever the calls show.",
		UsageText: "govverify query ./logs --actor ada --since 24h\n" +
			"govverify query ./logs --where 'decision == \"deny\" && ran' --by fields.host\n" +
			"govverify query ./logs --format jsonl > calls.jsonl",
		Flags:  slices.Concat(format, questionFlags(), benchmarkFlags(), readingFlags(), judgingFlags()),
		Action: env.query,
	}
}

func questionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "actor", Usage: "only users whose ID or address fits `PATTERN`", KeepSpace: true},
		&cli.StringSliceFlag{Name: "tenant", Usage: "only tenants that fit `PATTERN`", KeepSpace: true},
		&cli.StringSliceFlag{Name: "agent", Usage: "only agents that fit `PATTERN`", KeepSpace: true},
		&cli.StringSliceFlag{Name: "tool", Usage: "only tools that fit `PATTERN`", KeepSpace: true},
		&cli.StringFlag{Name: "since", Usage: "only calls from this `TIME` on; 24h or 7d counts back from the logs' end"},
		&cli.StringFlag{Name: "until", Usage: "only calls up to this `TIME`, or so long before the logs' end"},
		&cli.StringSliceFlag{Name: "where", Usage: "only calls of which this CEL `EXPRESSION` is true", KeepSpace: true},
		&cli.StringSliceFlag{Name: "by", Usage: "count by `FIELD,...`; also hour, day, fields.KEY and arguments.KEY"},
		&cli.StringFlag{Name: "sum", Usage: "add up a CEL `EXPRESSION` for each group, or for all calls"},
	}
}

func (env Env) query(c *cli.Context) error {
	question, err := readQuestion(c)
	if err != nil {
		return err
	}
	if err := requireArguments(leastPaths(c), many)(c); err != nil {
		return err
	}
	out, options, err := env.prepare(c)
	if err != nil {
		return err
	}
	question.Brief = out.format == reports.Table
	update, erase := env.progress()
	defer erase()
	options.Progress = update
	return verify.Query(c.Context, question, c.Args().Slice(), options, func(answer *finding.Answer) error {
		erase()
		err := deliver(out, answer, reports.WriteAnswer)
		for _, note := range answer.Notes {
			env.warn(note)
		}
		return err
	})
}

func readQuestion(c *cli.Context) (verify.Question, error) {
	q := verify.Question{
		Actors:  c.StringSlice("actor"),
		Tenants: c.StringSlice("tenant"),
		Agents:  c.StringSlice("agent"),
		Tools:   c.StringSlice("tool"),
		Sum:     c.String("sum"),
	}
	for _, list := range c.StringSlice("by") {
		q.By = append(q.By, strings.Split(list, ",")...)
	}
	var whereErr, sinceErr, untilErr error
	q.Where, whereErr = allOf(c.StringSlice("where"))
	q.SinceEnd, sinceErr = takeSpan(c, "since")
	q.UntilEnd, untilErr = takeSpan(c, "until")
	return q, cmp.Or(whereErr, sinceErr, untilErr)
}

// allOf joins conditions. Each stands on lines of its own, since it may end in a comment.
func allOf(conditions []string) (string, error) {
	if slices.ContainsFunc(conditions, func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return "", errors.New("--where is empty")
	}
	if len(conditions) < 2 {
		return strings.Join(conditions, ""), nil
	}
	return "(\n" + strings.Join(conditions, "\n) && (\n") + "\n)", nil
}

// takeSpan returns a flag's value if that is a span of time such as 90m or 7d. It then
// empties the flag, which would otherwise be read as a time.
func takeSpan(c *cli.Context, flag string) (time.Duration, error) {
	span, err := verify.ParseSpan(c.String(flag))
	isSpan := err == nil
	if !isSpan {
		return 0, nil
	}
	return span, c.Set(flag, "")
}
