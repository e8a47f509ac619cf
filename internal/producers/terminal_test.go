//go:build producers

package producers

import (
	"context"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/rescore/rescore/transcripts"
)

// sit runs an agent's terminal interface, which is the only place where most agents can ask a question. The command
// gives the prompt, "Do it." The person presses Enter, which takes the first choice, until the script is used up, and then quits.
func (s *stage) sit(argv ...string) {
	const enter, interrupt = "\r", "\x03"
	s.standIn.begin("Do it.")
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	// The program named script lends a terminal.
	command := "stty cols 120 rows 40; exec '" + strings.Join(argv, "' '") + "'"
	cmd := exec.CommandContext(ctx, "/usr/bin/script", "--quiet", "--command", command, "/dev/null")
	cmd.Dir, cmd.Env, cmd.Stdout = projectDir, append(slices.Clone(s.env), "TERM=xterm-256color"), s.appendTo("screen.txt")
	keyboard, err := cmd.StdinPipe()
	must(s.t, err)
	must(s.t, cmd.Start())
	go func() {
		// press repeats a key for as long as it is needed and the agent is there.
		press := func(key string, pause time.Duration, needed func() bool) {
			for needed() {
				time.Sleep(pause)
				if _, err := io.WriteString(keyboard, key); err != nil {
					return
				}
			}
		}
		press(enter, 2*time.Second, s.standIn.hasReplies)
		time.Sleep(10 * time.Second) // The agent has yet to show and log the last reply.
		press(interrupt, 400*time.Millisecond, func() bool { return true })
	}()
	if err := cmd.Wait(); ctx.Err() != nil {
		s.t.Fatalf("%s did not end in %v: %v", argv[0], patience, err)
	}
}

// question is a scenario in which the model asks through a tool, and the person chooses "Red".
func question(tool, args string, play func(*stage), recordings ...recording) scenario {
	return scenario{
		name: "question", play: play, recordings: amended(alsoSaid("Red"), recordings...),
		script: []reply{{Text: "One question.", Calls: []call{{Name: tool, Args: args, Kind: transcripts.KindAsk}}}, {Text: "Red it is."}},
	}
}

// colourQuestion holds the arguments that the question tools of most agents take.
const colourQuestion = `{"questions": [{"question": "Which colour?", "header": "Colour", "type": "choice", "multiSelect": false,
	"options": [{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"}]}]}`
