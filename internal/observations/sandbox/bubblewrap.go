package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/rescore/rescore/internal/process"
	"github.com/rescore/rescore/rules"
)

const (
	systemPath  = "/usr/local/bin:/usr/bin:/bin"
	inputFolder = "/.probe-input"

	// launcherName opens every complaint of the launcher's shell, such as a program that cannot be executed.
	launcherName = "rescore-launcher"
	// launcher runs first in the sandbox. It copies the files into the working folder, sets the limits, and then writes a
	// line to descriptor 3. If that line never comes, the exit status is bubblewrap's and not the program's.
	launcher = `umask 022 && ulimit -c 0 && %s(PATH=` + systemPath + `; cp -R ` + inputFolder + `/. .) && ` +
		`{ ulimit -d %d 2>/dev/null; echo >&3; } && exec "$@" 3>&-`
	// limitProcesses has bash's flag, and then dash's. Linux does not apply the limit to root.
	limitProcesses = `{ ulimit -u 1024 || ulimit -p 1024; } 2>/dev/null && `

	// appArmorSwitch holds 1 where Ubuntu keeps programs with no AppArmor profile from making user namespaces.
	appArmorSwitch = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"
)

// bubblewrap is the bwrap program, and which of its newer options work on this machine.
type bubblewrap struct {
	path                   string
	sizesFolders, nestless bool
	// limits is empty where the limit on processes would count those outside the sandbox too, as before Linux 5.14.
	limits string
}

// confine picks the strictest set-up in which a trivial program runs.
func (r *Runner) confine(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return errors.New("bubblewrap works on Linux only")
	}
	path, err := exec.LookPath("bwrap")
	if err != nil {
		return errors.New("bwrap is not on the PATH: install bubblewrap (apt install bubblewrap, dnf install bubblewrap)")
	}
	trial := &rules.ProbeRequest{Args: []string{"/bin/sh", "-c", ":"}, Timeout: time.Minute}
	for _, limits := range []string{limitProcesses, ""} {
		for _, r.jail = range []bubblewrap{{path, true, true, limits}, {path, true, false, limits}, {path, false, false, limits}} {
			if _, err = r.Run(ctx, trial); err == nil {
				return nil
			}
		}
	}
	restricted, _ := os.ReadFile(appArmorSwitch)
	return fmt.Errorf("%w\n%s", err, remedy(strings.TrimSpace(string(restricted)) == "1"))
}

// remedy says how to let bubblewrap make its namespaces.
func remedy(blockedByAppArmor bool) string {
	if blockedByAppArmor {
		return "AppArmor blocks the user namespaces that bubblewrap needs, as it does by default on Ubuntu 24.04 and on GitHub's runners.\n" +
			"To allow them until the next restart, run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
	}
	return "bubblewrap needs user namespaces. A container may forbid them, and so may the setting user.max_user_namespaces"
}

func (b bubblewrap) run(ctx context.Context, plan *plan, stage stage, timeout time.Duration) (rules.ProbeResult, error) {
	identity, err := identityFiles(stage)
	if err != nil {
		return rules.ProbeResult{}, err
	}
	args := []string{
		"--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname", "probe",
		"--cap-drop", "ALL", "--new-session", "--die-with-parent", "--proc", "/proc", "--dev", "/dev",
	}
	if b.nestless {
		args = append(args, "--disable-userns")
	}
	for _, folder := range []string{workFolder, "/tmp", "/dev/shm"} {
		if b.sizesFolders {
			args = append(args, "--size", strconv.Itoa(diskLimit))
		}
		args = append(args, "--tmpfs", folder)
	}
	args = append(args, identity...)
	args = append(args, mountArguments(plan.tools)...)
	args = append(args, "--ro-bind", stage.files(), inputFolder, "--chdir", workFolder,
		"--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/",
		"--", "/bin/sh", "-c", fmt.Sprintf(launcher, b.limits, memoryLimit>>10), launcherName)

	command := exec.Command(b.path, append(args, plan.args...)...)
	// bubblewrap itself gets the clean environment, since the program can read its first process's.
	command.Env = plan.environment("/tmp", systemPath)
	ready, signal, err := os.Pipe()
	if err != nil {
		return rules.ProbeResult{}, err
	}
	defer ready.Close()
	defer signal.Close()
	command.ExtraFiles = []*os.File{signal}
	launched := false
	result, err := supervise(ctx, command, process.Limits{Timeout: timeout, AwaitLaunch: func() {
		signal.Close()
		n, _ := ready.Read(make([]byte, 1))
		launched = n == 1
	}})
	switch {
	case err != nil:
		return result, err
	case !launched:
		return result, fmt.Errorf("the sandbox did not start: %s", strings.TrimSpace(result.Stderr))
	case result.ExitCode != 0 && strings.HasPrefix(result.Stderr, launcherName+":"):
		return result, fmt.Errorf("cannot start %q in the sandbox: %s", plan.args[0], strings.TrimSpace(result.Stderr))
	case command.ProcessState.ExitCode() < 0 && !result.TimedOut:
		return result, fmt.Errorf("the sandbox was stopped from outside (%s)", command.ProcessState)
	}
	return result, nil
}

// identityFiles stands in for the host's lists of users and hosts, which programs expect and which are private.
func identityFiles(stage stage) (args []string, err error) {
	for _, file := range []struct{ name, content string }{
		{"passwd", "probe:x:1000:1000::/tmp:/bin/sh\n"},
		{"group", "probe:x:1000:\n"},
		{"hosts", "127.0.0.1 localhost probe\n"},
	} {
		path := filepath.Join(string(stage), file.name)
		if err := os.WriteFile(path, []byte(file.content), 0o644); err != nil {
			return nil, err
		}
		args = append(args, "--ro-bind", path, "/etc/"+file.name)
	}
	return args, nil
}
