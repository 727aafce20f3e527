package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/verify"
)

func (env Env) verifyCommand() *cli.Command {
	kind := &cli.StringFlag{Name: "kind", Usage: "accept only a verdict of this `KIND`: release or logs"}
	return &cli.Command{
		Name:      "verify",
		Usage:     "check a signed verdict against its evidence",
		ArgsUsage: "VERDICT PATH --signers FILE",
		Description: "It checks that an allowed key signed VERDICT, that VERDICT is about this very evidence and " +
			"configuration, and that a fresh audit agrees. It exits 0 only if all that holds and the verdict is " +
			"PASS, and otherwise 1, with the reason.",
		UsageText: "govverify verify verdict.sigstore.json results --signers allowed_signers",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "signers", Usage: "trust the keys in this allowed_signers `FILE`"},
			&cli.StringFlag{Name: "config", Usage: "the configuration `FILE` that the verdict was reached with"},
			&cli.StringFlag{Name: "checkout", Usage: "the benchmark in `DIR`, if the verdict was reached with one"},
			newChoiceFlag(kind, []verify.Kind{verify.OfRelease, verify.OfLogs}),
			&cli.StringFlag{Name: "as-of", Usage: "judge the key's expiry on `DATE`", DefaultText: "today"},
		},
		Before: requireArguments(2, 2),
		Action: env.verify,
	}
}

func (env Env) verify(c *cli.Context) error {
	if c.String("signers") == "" {
		return errors.New("name the keys that you trust, as in: --signers allowed_signers")
	}
	kind, err := choice[verify.Kind](c, "kind")
	if err != nil {
		return err
	}
	options, err := env.options(c)
	if err != nil {
		return err
	}
	claim, err := withProgress(env, options, func(o verify.Options) (*verify.Claim, error) {
		return verify.Confirm(c.Context, c.Args().Get(0), c.Args().Get(1), verify.ConfirmOptions{
			Signers: o.Signers, Config: o.Config, Checkout: o.Checkout, Kind: kind, AsOf: o.AsOf, Progress: o.Progress,
		})
	})
	if claim == nil {
		return err
	}
	lines := describeClaim(claim)
	if err == nil {
		lines = append(lines, "", "Verified: the signature holds, this is the evidence, and a fresh audit agrees.")
	}
	return cmp.Or(env.printLines(lines), err)
}

func describeClaim(claim *verify.Claim) (lines []string) {
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, fmt.Sprintf("%-10s %s", label, printable(strings.ReplaceAll(text, "\n", " "))))
		}
	}
	kinds := map[verify.Kind]string{verify.OfRelease: "a release", verify.OfLogs: "logs alone, with no benchmark"}
	add("Signed by", claim.Signer)
	add("Signed at", cmp.Or(claim.SignedAt, "a time that it does not state"))
	add("Verdict", fmt.Sprintf("%s, on %s", claim.Verdict, kinds[claim.Kind]))
	add("Summary", claim.Summary)
	add("Evidence", "SHA256SUMS with the SHA-256 "+claim.SealSHA256)
	add("System", claim.SystemVersion)
	add("Audited", strings.TrimSpace("by govverify "+claim.Version+" "+strings.Join(claim.Arguments, " ")))
	if claim.Waived > 0 {
		add("Waived", fmt.Sprint(claim.Waived, " of its findings"))
	}
	return lines
}
