package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/internal/atomicfile"
	"github.com/govverify/govverify/reports"
	"github.com/govverify/govverify/verify"
	"github.com/govverify/govverify/verify/finding"
)

func (env Env) attestCommand() *cli.Command {
	flags := []cli.Flag{
		keyFlag(),
		outputFlag("write the signed verdict to `FILE`; a further one is a report"),
		&cli.BoolFlag{Name: "public-key", Usage: "only print the key's public half, as PEM", DisableDefaultText: true},
		formatFlag(reports.Formats()...),
		verboseFlag(),
	}
	return &cli.Command{
		Name:      "attest",
		Usage:     "audit sealed evidence, and sign the verdict",
		ArgsUsage: "PATH --key KEY -o FILE",
		Description: "FILE is a Sigstore bundle, which govverify verify or cosign checks offline: " +
			"an in-toto statement about SHA256SUMS. " +
			"A FAIL or an INCOMPLETE is signed too, as FAILED. " +
			"The report and the exit code are those of bundle or, where there is no benchmark result, those of logs.",
		UsageText: "govverify attest ./results --key ~/.ssh/id_ed25519 -o verdict.sigstore.json\n" +
			"govverify attest --key ~/.ssh/id_ed25519 --public-key > release.pem",
		Flags:  slices.Concat(flags, exitFlags(), choiceFlags(), benchmarkFlags(), readingFlags(), judgingFlags()),
		Action: env.attest,
	}
}

func (env Env) attest(c *cli.Context) error {
	if c.String("key") == "" {
		return errors.New("name the key that signs, as in: --key ~/.ssh/id_ed25519")
	}
	if c.Bool("public-key") {
		return env.printPublicKey(c)
	}
	if err := requireArguments(1, 1)(c); err != nil {
		return err
	}
	verdicts, _ := splitOutputs(c)
	if len(verdicts) == 0 || verdicts[0] == "" {
		return errors.New("name a file for the signed verdict, as in: -o verdict.sigstore.json")
	}
	return env.audit(c, c.Args().Slice(), func(options verify.Options) (*finding.Report, error) {
		attestation, err := verify.Attest(c.Context, c.Args().First(), verify.AttestOptions{
			Audit: options, Key: env.attestKey(c), Version: env.version(),
		})
		if err != nil {
			return nil, err
		}
		var files []atomicfile.File
		for _, name := range verdicts {
			files = append(files, atomicfile.File{Name: name, Text: attestation.Bundle, Mode: 0o644})
		}
		return attestation.Report, atomicfile.Write(files...)
	})
}

// splitOutputs parts the files of --output. Under attest, the signed verdict goes to those that end
// in .sigstore.json, or else to the first. Every other file is a report.
func splitOutputs(c *cli.Context) (verdicts, reportFiles []string) {
	names := c.StringSlice("output")
	if c.Command.Name != "attest" || len(names) == 0 {
		return nil, names
	}
	for _, name := range names {
		if strings.HasSuffix(name, ".sigstore.json") {
			verdicts = append(verdicts, name)
		} else {
			reportFiles = append(reportFiles, name)
		}
	}
	if len(verdicts) == 0 {
		return names[:1], names[1:]
	}
	return verdicts, reportFiles
}

func (env Env) printPublicKey(c *cli.Context) error {
	if c.NArg() > 0 || c.IsSet("output") {
		return errors.New("--public-key only prints the key, and goes with neither a PATH nor --output")
	}
	text, err := env.attestKey(c).PublicPEM()
	if err != nil {
		return err
	}
	_, err = env.Stdout.Write(text)
	return err
}

// attestKey asks for a passphrase in place of the line of progress.
func (env Env) attestKey(c *cli.Context) bundle.Key {
	name := c.String("key")
	return bundle.Key{Name: name, Passphrase: env.passphrase(name, func() { fmt.Fprint(env.Stderr, clearLine) })}
}
