// Package early runs the usual form of "govverify hook" while the program is still being initialised, and exits.
//
// A hook runs before every tool call, and most of the program's start goes to libraries that it does not use,
// such as the schema compiler. Go initialises a package as soon as its imports allow, in the order of their paths,
// which puts this one before them. Only speed rests on that order. Any other command line is left to package cli.
package early

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/govverify/govverify/cmd/govverify/internal/record/hook"
	"github.com/govverify/govverify/cmd/govverify/internal/record/logfile"
	"github.com/govverify/govverify/internal/ownlog"
)

func init() {
	args := os.Args
	isUsual := len(args) >= 4 && args[1] == "hook" && args[2] == "--log" && (len(args) == 4 || args[4] == "--")
	if !isUsual || !isHookLog(logfile.Resolve(args[3], hook.LogName)) {
		return
	}
	// A client that stops listening must not end the process before the log is written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	command := args[min(5, len(args)):]
	h := hook.Hook{Log: args[3], Command: command, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	code := h.Run(ctx)
	stop()
	os.Exit(code)
}

// isHookLog reports whether a file is new or begins with a hook's line, so that it needs no closer check.
func isHookLog(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return errors.Is(err, fs.ErrNotExist)
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 1<<10)
	size, _ := io.ReadFull(file, head) // A short file is no fault.
	first, _, _ := bytes.Cut(head[:size], []byte("\n"))
	return bytes.HasPrefix(first, []byte(`{"`)) && bytes.Contains(first, []byte(`"`+ownlog.HookKey+`":"`))
}
