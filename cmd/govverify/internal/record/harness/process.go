package harness

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
)

// A process is a program, with all that it starts.
type process struct {
	command *exec.Cmd
	group   *group
	input   io.Writer
	output  io.Reader
	// done is closed when the program itself has ended.
	done chan struct{}
	// stop ends the program and all that it has started. It may be called again.
	stop func()
}

// start runs a command line in a folder, with its standard error in a file.
func start(line []string, dir string, environment []string, stderr *os.File) (*process, error) {
	p := &process{command: exec.Command(line[0], line[1:]...), done: make(chan struct{})}
	p.command.Dir = dir
	p.command.Env = environment
	p.command.Stderr = stderr
	var inputErr, outputErr error
	p.input, inputErr = p.command.StdinPipe()
	p.output, outputErr = p.command.StdoutPipe()
	err := errors.Join(inputErr, outputErr)
	if err != nil {
		return nil, err
	}
	p.group, err = startGroup(p.command)
	if err != nil {
		return nil, err
	}
	go func() {
		// Wait closes the pipes, even if a forked child still holds them. How the program ended is in its state.
		_ = p.command.Wait()
		close(p.done)
	}()
	p.stop = sync.OnceFunc(func() {
		select {
		case <-p.done: // Its process ID may be another's by now.
		default:
			p.group.adopt()
		}
		p.group.stop()
		<-p.done
	})
	return p, nil
}
