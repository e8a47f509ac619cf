package process

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// exitKilled is the status of the processes that kill ends.
const exitKilled = 137

// group is a program and its children, held in a job object.
type group struct{ job windows.Handle }

// startGroup starts a new process group, which keeps the console's Ctrl-C from looking like the program's own end.
func startGroup(command *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job: job}
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := command.Start(); err != nil {
		g.close()
		return nil, err
	}
	// Joining fails when the program has already ended, which leaves nothing to kill.
	_ = command.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return g, nil
}

// terminate kills, since Windows has no gentler way to end a job.
func (g *group) terminate() { g.kill() }

func (g *group) kill() {
	_ = windows.TerminateJobObject(g.job, exitKilled)
}

func (g *group) close() {
	g.kill()
	_ = windows.CloseHandle(g.job)
}

// exitStatus also reports whether the end may be the work of kill.
func exitStatus(state *os.ProcessState) (code int, killed bool) {
	return state.ExitCode(), state.ExitCode() == exitKilled
}
