package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/verify"
)

// prepare checks the flags of a command that has --format.
func (env Env) prepare(c *cli.Context) (output, verify.Options, error) {
	out, err := env.output(c)
	if err != nil {
		return out, verify.Options{}, err
	}
	options, err := env.options(c)
	return out, options, err
}

// present runs some work under the flags' options, with a meter, and delivers its result.
func present[M any](env Env, c *cli.Context, write writeFunc[M], work func(verify.Options) (M, error)) error {
	out, options, err := env.prepare(c)
	if err != nil {
		return err
	}
	result, err := withProgress(env, options, work)
	if err != nil {
		return err
	}
	return deliver(out, result, write)
}
