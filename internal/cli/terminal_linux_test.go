package cli_test

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/cli"
)

// openTerminal returns the two ends of a pseudo-terminal.
func openTerminal(t *testing.T) (person, program *os.File) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	person, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	check(unix.IoctlSetPointerInt(int(person.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(person.Fd()), unix.TIOCGPTN)
	check(err)
	program, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	t.Cleanup(func() { person.Close() })
	return person, program
}

func TestTerminalAsksAndStreams(t *testing.T) {
	t.Parallel()
	backend := StartBackend(t)
	e, fake := fakeModel(t, Calls(`ask {"n":1}`, `pay {"n":2}`, `pay {"n":3}`), Says("All \x1b]0;title\a done."))
	prompt := file(t, "p.json", Prompt(Tools(Tool("ask"), HTTPTool("pay", "post", backend.URL+"/pay", `"approval": true`))))
	person, program := openTerminal(t)
	code := make(chan int, 1)
	go func() {
		defer program.Close()
		code <- cli.Main(t.Context(), cli.Process{Args: []string{"run", prompt}, Stdin: program, Stdout: program, Stderr: program,
			Getenv: func(name string) string { return e[name] }})
	}()

	screen := bufio.NewReader(person)
	for _, step := range [][2]string{
		{"Response: ", "sunny\n"},
		{"[r]esponse: ", "e\n"}, {"JSON: ", `{"n": "x"}` + "\n"}, {"at /n", ""},
		{"[r]esponse: ", "e\n"}, {"JSON: ", `{"n": 20}` + "\n"}, {`← pay POST /pay {"n":20}`, ""},
		{"[r]esponse: ", "n\n"}, {"(optional): ", "enough\n"},
		{"All \ufffd]0;title\ufffd done.", ""},
	} {
		for seen := ""; !strings.HasSuffix(seen, step[0]); {
			r, _, err := screen.ReadRune()
			if err != nil {
				t.Fatalf("the terminal never showed %q:\n%s", step[0], seen)
			}
			seen += string(r)
		}
		fmt.Fprint(person, step[1])
	}
	if got := <-code; got != 0 {
		t.Fatalf("exit code %d", got)
	}
	if read := fake.Requests()[1].Results(); read[0].Text != "sunny" || !strings.Contains(read[2].Text, "enough") {
		t.Errorf("the model read %+v", read)
	}
}
