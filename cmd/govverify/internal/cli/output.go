package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/govverify/govverify/internal/atomicfile"
	"github.com/govverify/govverify/reports"
)

// formatFlag is --format, for a command that has these formats. The first is the default.
func formatFlag(formats ...reports.Format) cli.Flag {
	return newChoiceFlag(&cli.StringFlag{
		Name:    "format",
		Aliases: []string{"f"},
		Value:   string(formats[0]),
		Usage:   "print as `FORMAT`: " + strings.Join(texts(formats), ", "),
	}, formats)
}

// outputFlags are --format, --output and --verbose.
func outputFlags(formats ...reports.Format) []cli.Flag {
	return []cli.Flag{formatFlag(formats...), outputFlag("also write `FILE`, in its extension's format"), verboseFlag()}
}

func outputFlag(usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: "output", Aliases: []string{"o"}, Usage: usage, KeepSpace: true}
}

func verboseFlag() cli.Flag {
	return &cli.BoolFlag{Name: "verbose", Usage: "leave nothing out of the table", DisableDefaultText: true}
}

// An output says where a command's result goes, and in which formats.
type output struct {
	stdout  io.Writer
	format  reports.Format // This is the format of stdout.
	files   []outputFile
	verbose bool
}

type outputFile struct {
	name   string
	format reports.Format
}

// output reads whichever of outputFlags the command has, so that a wrong format, or
// a file that is evidence, is refused before the work begins.
func (env Env) output(c *cli.Context) (output, error) {
	format, err := choice[reports.Format](c, "format")
	if err != nil {
		return output{}, err
	}
	out := output{stdout: env.Stdout, format: format, verbose: c.Bool("verbose")}
	known := choices(c.Command, "format")
	verdicts, reportFiles := splitOutputs(c)
	for _, name := range reportFiles {
		if slices.ContainsFunc(verdicts, func(v string) bool { return filepath.Clean(v) == filepath.Clean(name) }) {
			return output{}, fmt.Errorf("%s cannot hold both the signed verdict and a report", name)
		}
		format, err := reports.FormatOf(name)
		if err != nil {
			return output{}, err
		}
		if !slices.Contains(known, string(format)) {
			return output{}, fmt.Errorf("%s: %s writes only %s", name, c.Command.Name, strings.Join(known, ", "))
		}
		out.files = append(out.files, outputFile{name: name, format: format})
	}
	return out, env.guardEvidence(c, c.StringSlice("output")...)
}

// has reports whether standard output or any file is in a format.
func (o output) has(format reports.Format) bool {
	return o.format == format || slices.ContainsFunc(o.files, func(f outputFile) bool { return f.format == format })
}

// A writeFunc is one of the Write functions of package reports.
type writeFunc[M any] func(w io.Writer, model M, format reports.Format, options reports.Options) error

// deliver writes a model to the files and then to standard output, so that a closed
// pipe loses none of the files.
func deliver[M any](o output, model M, write writeFunc[M]) error {
	var files []atomicfile.File
	for _, file := range o.files {
		var text bytes.Buffer
		if err := write(&text, model, file.format, reports.Options{Verbose: o.verbose}); err != nil {
			return err
		}
		files = append(files, atomicfile.File{Name: file.name, Text: text.Bytes(), Mode: 0o644})
	}
	if err := atomicfile.Write(files...); err != nil {
		return err
	}
	return write(o.stdout, model, o.format, o.stdoutOptions())
}

// stdoutOptions fits a table to the terminal or, where there is none, to $COLUMNS.
// A width that cannot be told is 0, which stands for the default.
func (o output) stdoutOptions() reports.Options {
	stdout := screenOf(o.stdout)
	options := reports.Options{Verbose: o.verbose, Width: stdout.width}
	if stdout.isTerminal {
		options.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	} else {
		options.Width, _ = strconv.Atoi(os.Getenv("COLUMNS"))
	}
	return options
}
