//go:build unix

package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// grace is how long programs that are told to stop may take, as to write their logs out.
	grace = 800 * time.Millisecond
	poll  = 10 * time.Millisecond
)

// A group is a program's process group, and those that its descendants have made.
type group struct {
	leader int

	mutex sync.Mutex
	ids   map[int]bool
}

// startGroup gives the program a session with no terminal, so that a prompt fails where it would hang.
func startGroup(command *exec.Cmd) (*group, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	leader := command.Process.Pid
	return &group{leader: leader, ids: map[int]bool{leader: true}}, nil
}

// adopt notes the groups of the leader's descendants, which cannot be found once it has ended. Only Linux lists them.
func (g *group) adopt() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for queue := children(g.leader); len(queue) > 0; queue = append(queue[1:], children(queue[0])...) {
		id, err := unix.Getpgid(queue[0])
		if err == nil {
			g.ids[id] = true
		}
	}
}

func children(parent int) (ids []int) {
	// The pattern is well formed.
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, list := range lists {
		// A thread that has ended meanwhile has no children.
		text, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(text)) {
			id, err := strconv.Atoi(word)
			if err == nil {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// stop asks every member to end, and then kills those that have not.
func (g *group) stop() {
	deadline := time.Now().Add(grace)
	for hasMembers := g.signal(syscall.SIGTERM); hasMembers; hasMembers = g.signal(0) {
		if time.Now().After(deadline) {
			g.signal(syscall.SIGKILL)
			return
		}
		time.Sleep(poll)
	}
}

// signal reports whether there was a member to send it to.
func (g *group) signal(signal syscall.Signal) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for id := range g.ids {
		if syscall.Kill(-id, signal) != nil {
			delete(g.ids, id)
		}
	}
	return len(g.ids) > 0
}
