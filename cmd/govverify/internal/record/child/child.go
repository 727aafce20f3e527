// Package child runs a program that govverify stands in front of, so that the
// caller can hardly tell: signals go in, and the output and the exit code come out.
package child

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
)

// Interrupted is the exit code of a program that an interrupt has ended.
const Interrupted = 130

// A Program is a command line, and where its streams go.
type Program struct {
	Command []string
	// Feed writes the program's input, which ends when it returns. It is not waited for.
	Feed           func(input io.Writer)
	Stdout, Stderr io.Writer
	// Stopping, unless it is nil, is called before a request to stop is passed on.
	Stopping func()
	// AwaitsOutput makes Run wait until the program's outputs are closed, even by a process that outlives it.
	AwaitsOutput bool
}

// Run returns the program's exit code, or 128 and the number of the signal that
// ended it. An error means that it did not start. The context tells only of an
// interrupt that came before Run could listen for it.
func (p Program) Run(ctx context.Context) (int, error) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, relayed()...)
	defer signal.Stop(signals)
	if ctx.Err() != nil {
		return Interrupted, nil
	}

	var outputs outputs
	defer outputs.finish()
	stdout, outErr := outputs.to(p.Stdout)
	stderr, errErr := outputs.to(p.Stderr)
	if err := errors.Join(outErr, errErr); err != nil {
		return 0, err
	}
	cmd, input, err := start(p.Command, stdout, stderr)
	if errors.Is(err, syscall.ENOEXEC) {
		// A shell takes a file without #! for a script of its own.
		cmd, input, err = start(slices.Concat([]string{"/bin/sh", cmd.Path}, p.Command[1:]), stdout, stderr)
	}
	if err != nil {
		return 0, err
	}
	go func() {
		p.Feed(input)
		input.Close()
	}()
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case received := <-signals:
			p.pass(received, cmd.Process)
		case err := <-ended:
			if cmd.ProcessState == nil {
				return 0, err
			}
			if p.AwaitsOutput && !outputs.await(signals) {
				return Interrupted, nil
			}
			return exitCode(cmd.ProcessState), nil
		}
	}
}

func start(command []string, stdout, stderr *os.File) (*exec.Cmd, io.WriteCloser, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	input, err := cmd.StdinPipe()
	if err != nil {
		return cmd, nil, err
	}
	return cmd, input, cmd.Start()
}

func (p Program) pass(received os.Signal, process *os.Process) {
	isStop := received == os.Interrupt || received == syscall.SIGTERM || received == syscall.SIGHUP
	if isStop && p.Stopping != nil {
		p.Stopping()
	}
	// It fails if the program has just ended, and on Windows, where the console has told it already.
	_ = process.Signal(received)
}

func exitCode(state *os.ProcessState) int {
	status, ok := state.Sys().(syscall.WaitStatus)
	if ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
