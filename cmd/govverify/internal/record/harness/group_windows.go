package harness

import (
	"errors"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object, whose members end when it is closed or govverify dies.
type group struct{ job windows.Handle }

// startGroup can join the job after the start, since the wrapper starts nothing before it has its plan.
func startGroup(command *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job: job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		g.stop()
		return nil, err
	}
	if err := g.admit(command.Process.Pid); err != nil {
		g.stop()
		return nil, errors.Join(err, command.Process.Kill())
	}
	return g, nil
}

func (g *group) admit(id int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(id))
	if err != nil {
		return err
	}
	return errors.Join(windows.AssignProcessToJobObject(g.job, process), windows.CloseHandle(process))
}

// adopt has nothing to do, since no program leaves a job.
func (g *group) adopt() {}

// stop ends every member. Windows has no way to ask first.
func (g *group) stop() {
	// Closing fails only on a handle that is not valid.
	_ = windows.CloseHandle(g.job)
}
