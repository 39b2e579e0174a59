package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/answer"
)

// A person answers open calls at a terminal.
type person struct {
	in  *bufio.Reader
	out io.Writer
}

// personAt returns nil if nobody is there to ask.
func personAt(p Process) *person {
	if !isTerminal(p.Stdin) || !isTerminal(p.Stderr) {
		return nil
	}
	return &person{in: bufio.NewReader(p.Stdin), out: p.Stderr}
}

// answer asks about the first open call of a waiting run. It returns false if the person
// has ended their input. If the server refuses the answer, it shows why and returns true,
// so that the caller asks again.
func (p *person) answer(ctx context.Context, api *client.Client, r run.Run) (bool, error) {
	call := r.ToolCalls[slices.IndexFunc(r.ToolCalls, func(c run.Call) bool { return c.Status.Open() })]
	fmt.Fprintf(p.out, "\n%s\n", printable(call.Name+" "+string(call.Arguments)))
	var err error
	switch {
	case call.Status == loop.NeedsResponse:
		err = p.respond(ctx, api, r.ID, call)
	case call.LoginURL != "": // which has been shown with the call
		_, err = p.ask(ctx, "Press Enter once you have connected, and the run goes on: ")
	default:
		err = p.decide(ctx, api, r.ID, call)
	}
	refusal, refused := errors.AsType[*fault.Error](err)
	if refused && refusal.Kind != fault.KindNotFound {
		fmt.Fprintln(p.out, printable(refusal.Message))
		return true, nil
	}
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return true, err
}

// respond asks for a call's result, and sends it.
func (p *person) respond(ctx context.Context, api *client.Client, runID string, call run.Call) error {
	text, err := p.ask(ctx, "Response: ")
	if err != nil {
		return err
	}
	content, err := jsontext.AppendQuote(nil, text)
	if err != nil {
		return err
	}
	return api.Respond(ctx, runID, answer.Result{CallID: call.ID, Content: content})
}

// decide asks whether a held call may be made, and sends the decision.
func (p *person) decide(ctx context.Context, api *client.Client, runID string, call run.Call) error {
	question := "Run it?"
	if call.Attempts > 0 {
		question = "Send it again?"
	}
	choice, err := p.ask(ctx, question+" [y]es, [n]o, [e]dit the arguments, or type a [r]esponse: ")
	if err != nil {
		return err
	}
	decision := answer.Decision{CallID: call.ID, Approve: new(true), Attempts: &call.Attempts}
	switch strings.ToLower(choice) {
	case "y", "yes":
	case "n", "no":
		decision.Approve = new(false)
		decision.Reason, err = p.ask(ctx, "Reason, for the model (optional): ")
	case "e", "edit":
		var edited string
		if edited, err = p.ask(ctx, "Arguments, as JSON: "); err != nil {
			return err
		}
		if edited == "" {
			return nil // the question is asked again
		}
		decision.Arguments = prompt.Arguments(edited)
	case "r", "response":
		return p.respond(ctx, api, runID, call)
	default:
		return nil // the question is asked again
	}
	if err != nil {
		return err
	}
	return api.Decide(ctx, runID, decision)
}

// ask prints a question, and returns the next line of input.
func (p *person) ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(p.out, question)
	type reply struct {
		line string
		err  error
	}
	replies := make(chan reply, 1)
	go func() { // a read from a terminal cannot be interrupted
		line, err := p.in.ReadString('\n')
		replies <- reply{line, err}
	}()
	select {
	case r := <-replies:
		return strings.ToValidUTF8(strings.TrimSpace(r.line), "\ufffd"), r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
