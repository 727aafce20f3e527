package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

// An auditFunc audits some evidence under the options that the flags give.
type auditFunc func(verify.Options) (*finding.Report, error)

// reportFlags say where an audit's report goes.
func reportFlags() []cli.Flag {
	cards := &cli.StringFlag{Name: "cards", Usage: "write each failure card to a Markdown file in `DIR`"}
	tickets := &cli.StringFlag{Name: "tickets", Usage: "write each defect to a Markdown file in `DIR`"}
	return append(outputFlags(reports.Formats()...), tickets, cards)
}

// exitFlags say which findings decide the exit code.
func exitFlags() []cli.Flag {
	failOn := &cli.StringFlag{
		Name:  "fail-on",
		Value: string(finding.Gap),
		Usage: "exit 0 below this `SEVERITY`: critical, error, gap or warning",
	}
	severities := []finding.Severity{finding.Critical, finding.Error, finding.Gap, finding.Warning}
	return []cli.Flag{newChoiceFlag(failOn, severities)}
}

// audit runs an audit of paths, writes its report, and ends with the exit code of its findings.
func (env Env) audit(c *cli.Context, paths []string, run auditFunc) error {
	threshold, err := choice[finding.Severity](c, "fail-on")
	if err != nil {
		return err
	}
	report, err := env.report(c, paths, run)
	if err != nil {
		return err
	}
	return exitFor(report.Totals, threshold)
}

// exitFor returns the exit code of the worst finding that is not waived, or nil if that is below the threshold.
func exitFor(totals finding.Totals, threshold finding.Severity) error {
	counts := func(severity finding.Severity, n int) bool { return n > 0 && severity.Rank() >= threshold.Rank() }
	switch {
	case counts(finding.Critical, totals.Critical), counts(finding.Error, totals.Error):
		return exitCode(exitFail)
	case counts(finding.Gap, totals.Gap):
		return exitCode(exitIncomplete)
	case counts(finding.Warning, totals.Warning):
		return exitCode(exitFail)
	}
	return nil
}

// report runs an audit of paths, and writes its report wherever the flags say.
func (env Env) report(c *cli.Context, paths []string, run auditFunc) (*finding.Report, error) {
	out, options, err := env.prepare(c)
	if err != nil {
		return nil, err
	}
	options.Quotes = c.String("tickets") != "" || c.String("cards") != "" || out.has(reports.HTML)
	report, err := withProgress(env, options, run)
	if err != nil {
		return nil, err
	}
	if err := env.writeTickets(c, paths, report); err != nil {
		return nil, err
	}
	write := func(w io.Writer, report *finding.Report, format reports.Format, options reports.Options) error {
		options.Base = evidenceFolder(paths)
		return reports.Write(w, report, format, options)
	}
	return report, deliver(out, report, write)
}

// writeTickets fills the folders of --tickets and --cards, unless one of the files is evidence.
func (env Env) writeTickets(c *cli.Context, paths []string, report *finding.Report) error {
	ticketsDir, cardsDir := c.String("tickets"), c.String("cards")
	var files []string
	if ticketsDir != "" {
		for _, defect := range report.Defects {
			files = append(files, filepath.Join(ticketsDir, defect.ID+".md"))
		}
	}
	if cardsDir != "" {
		for _, card := range report.Cards {
			files = append(files, filepath.Join(cardsDir, card.ID+".md"))
		}
	}
	report.Arguments = evidenceArguments(c, paths)
	err := env.guardEvidence(c, files...)
	if err == nil && ticketsDir != "" {
		err = reports.WriteTickets(ticketsDir, report)
	}
	if err == nil && cardsDir != "" {
		err = reports.WriteCards(cardsDir, report)
	}
	return err
}

// evidenceArguments returns the paths and the flags by which another command reads this one's evidence.
func evidenceArguments(c *cli.Context, paths []string) []string {
	arguments := slices.Clone(paths)
	if c.IsSet("out") {
		arguments = []string{c.String("out")}
	}
	if slices.Contains(arguments, "-") {
		return nil
	}
	for _, name := range []string{"decisions", "receipts", "fixture"} {
		for _, file := range c.StringSlice(name) {
			arguments = append(arguments, "--"+name, file)
		}
	}
	for _, name := range []string{"config", "checkout", "clock-skew"} {
		if c.IsSet(name) && len(arguments) > 0 {
			arguments = append(arguments, "--"+name, fmt.Sprint(c.Value(name)))
		}
	}
	return arguments
}

// evidenceFolder returns the folder that a report's files are relative to, if it
// lies under the working folder, and otherwise "".
func evidenceFolder(paths []string) string {
	if len(paths) != 1 {
		return ""
	}
	here, hereErr := os.Getwd()
	dir, err := filepath.Abs(paths[0])
	if hereErr != nil || err != nil {
		return ""
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	relative, err := filepath.Rel(here, dir)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}
