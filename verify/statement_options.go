package verify

import (
	"flag"
	"io"
	"time"
)

// auditOptions returns the options under which a statement's verdict was reached. It reads back what
// setup.arguments spells. A file from outside the evidence is the auditor's, and never one that the statement names.
func (signed *statement) auditOptions(given ConfirmOptions) (Options, error) {
	o := Options{Config: given.Config, Checkout: given.Checkout, Progress: given.Progress}
	flags := flag.NewFlagSet("statement", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	config := flags.String("config", "", "")
	signers := flags.String("signers", "", "")
	checkout := flags.String("checkout", "", "")
	flags.StringVar(&o.Commit, "commit", "", "")
	flags.StringVar(&o.Subject, "subject", "", "")
	flags.StringVar(&o.Run, "run", "", "")
	flags.TextVar(&o.Since, "since", time.Time{}, "")
	flags.TextVar(&o.Until, "until", time.Time{}, "")
	flags.TextVar(&o.AsOf, "as-of", time.Time{}, "")
	flags.DurationVar(&o.ClockSkew, "clock-skew", DefaultClockSkew, "")
	flags.BoolVar(&o.RequireWitness, "require-witness", false, "")
	flags.BoolVar(&o.RequireIDs, "require-ids", false, "")
	lists := map[string]*[]string{"decisions": &o.Decisions, "receipts": &o.Receipts, "fixture": &o.Fixture}
	for name, list := range lists {
		flags.Func(name, "", func(file string) error {
			*list = append(*list, file)
			return nil
		})
	}
	err := flags.Parse(signed.Predicate.Audit.Arguments)
	switch {
	case err != nil || flags.NArg() > 0:
		return o, unconfirmed("the verdict has arguments that this version does not know; upgrade govverify")
	case *config != "" && given.Config == "":
		return o, unconfirmed("the verdict was reached with the configuration %q; name it with --config", *config)
	case *config == "" && given.Config != "":
		return o, unconfirmed("the verdict was reached with no configuration; leave out --config")
	case *checkout != "" && given.Checkout == "":
		return o, unconfirmed("the verdict was reached with a checkout of the benchmark; name one with --checkout")
	}
	if *signers != "" {
		o.Signers = given.Signers
	}
	if o.ClockSkew == 0 {
		o.ClockSkew = -1
	}
	return o, nil
}
