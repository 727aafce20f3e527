package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/govverify/govverify/bundle"
	"github.com/govverify/govverify/verify"
)

func keyFlag() cli.Flag {
	const usage = "sign with an SSH `KEY`: a private key, a .pub that the agent holds, or agent"
	return &cli.StringFlag{Name: "key", Usage: usage}
}

// sealFlags say who signs a seal, and what it records of the system under test.
func sealFlags() []cli.Flag {
	return []cli.Flag{
		keyFlag(),
		&cli.StringFlag{Name: "system-version", Usage: "record the `VERSION` of the system under test"},
		&cli.StringFlag{Name: "policy", Usage: "record the digest of the policy in `FILE`"},
	}
}

func (env Env) sealCommand() *cli.Command {
	pack := &cli.StringFlag{Name: "pack", Usage: "also write an archive `FILE`: .zip, .tar.gz or .tar.zst"}
	flags := append(sealFlags(), pack)
	return &cli.Command{
		Name:      "seal",
		Usage:     "checksum every file of a folder, sign and pack it",
		ArgsUsage: "DIR",
		Description: "Writes SHA256SUMS and govverify-manifest.json in DIR. " +
			"It refuses, and exits 1, if a file differs from its earlier checksum.",
		UsageText: "govverify seal ./results\n" +
			"govverify seal ./results --key ~/.ssh/id_ed25519 --pack evidence.tar.zst",
		Flags:  append(flags, benchmarkFlags()...),
		Before: requireArguments(1, 1),
		Action: env.seal,
	}
}

func (env Env) seal(c *cli.Context) error {
	_, err := env.options(c)
	if err := cmp.Or(err, refuseEmpty(c, "key")); err != nil {
		return err
	}
	if err := env.guardEvidence(c, c.String("pack")); err != nil {
		return err
	}
	update, erase := env.progress()
	options := env.sealOptions(c, erase)
	options.Progress = update
	seal, err := verify.Seal(c.Context, c.Args().First(), options)
	erase()
	if err != nil {
		return err
	}
	for _, warning := range seal.Warnings {
		env.warn("warning: " + warning)
	}
	text := fmt.Sprintf("Sealed %d files in %s\n  SHA256SUMS  %s\n", seal.Files, c.Args().First(), seal.Digest)
	if seal.Signer != "" {
		text += "  Signed by   " + seal.Signer + "\n"
	}
	if options.Pack != "" {
		text += "  Packed in   " + options.Pack + "\n"
	}
	_, err = fmt.Fprint(env.Stdout, printable(text))
	return err
}

// sealOptions reads whichever of seal's flags the command has.
func (env Env) sealOptions(c *cli.Context, beforeAsking func()) verify.SealOptions {
	options := verify.SealOptions{
		Commit:        c.String("commit"),
		Checkout:      c.String("checkout"),
		SystemVersion: c.String("system-version"),
		Policy:        c.String("policy"),
		Pack:          c.String("pack"),
	}
	if key := c.String("key"); key != "" {
		options.Key = &bundle.Key{Name: key, Passphrase: env.passphrase(key, beforeAsking)}
	}
	return options
}

// passphrase returns a function that calls before and then asks for a key's passphrase.
// It returns nil if there is no terminal to ask on.
func (env Env) passphrase(key string, before func()) func() ([]byte, error) {
	stdin, ok := env.Stdin.(*os.File)
	if !ok || !term.IsTerminal(int(stdin.Fd())) {
		return nil
	}
	return func() ([]byte, error) {
		before()
		fmt.Fprintf(env.Stderr, "Passphrase for %s: ", key)
		defer fmt.Fprintln(env.Stderr)
		// Raw mode makes Ctrl-C end the line, so that the echo is always restored.
		state, err := term.MakeRaw(int(stdin.Fd()))
		if err != nil {
			return nil, err
		}
		silent := struct {
			io.Reader
			io.Writer
		}{stdin, io.Discard}
		text, err := term.NewTerminal(silent, "").ReadPassword("")
		if err != nil {
			err = errors.New("no passphrase was given")
		}
		return []byte(text), errors.Join(err, term.Restore(int(stdin.Fd()), state))
	}
}
