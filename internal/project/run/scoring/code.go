package scoring

import (
	"context"
	_ "embed"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/connection"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// harness is the program that loads a score's code, calls it, and writes down what came of that.
//
//go:embed code.py
var harness string

// The files through which the harness is spoken to.
const (
	inputFile   = "score.json"
	outcomeFile = "outcome.json" // under out/
)

// A codeOutcome is what the harness writes. It is empty for code that has passed verification.
type codeOutcome struct {
	Value  *float64 `json:"value"`
	Reason string   `json:"reason"`
	Error  string   `json:"error"`
}

// verifyCode loads the code in the sandbox, and refuses it unless it defines score(run, case).
// Someone is waiting for that, so it does not queue behind batches.
func (s *Service) verifyCode(ctx context.Context, scope auth.Scope, code string) error {
	_, err := s.runHarness(ctx, scope, pool.Interactive, codeInput{Code: code})
	return err
}

// runCode returns what the code's function score gives for a subject.
func (s *Service) runCode(ctx context.Context, scope auth.Scope, code string, subject Subject) (score.Value, error) {
	input, err := newCodeInput(code, subject)
	if err != nil {
		return score.Value{}, err
	}
	outcome, err := s.runHarness(ctx, scope, pool.Batch, input)
	if err != nil {
		return score.Value{}, err
	}
	if outcome.Value == nil {
		return score.Value{}, errNoOutcome
	}
	return score.Value{Number: *outcome.Value, Reason: outcome.Reason}, nil
}

var errNoOutcome = fault.Invalid("", "the code has ended without a value that can be read")

// runHarness runs the harness in an interpreter of its own. All that goes wrong in the sandbox,
// or with it, is a *fault.Error.
func (s *Service) runHarness(ctx context.Context, scope auth.Scope, priority pool.Priority, input codeInput) (codeOutcome, error) {
	sandbox, err := s.findSandbox(ctx, scope)
	if err != nil {
		return codeOutcome{}, err
	}
	file, err := input.file(min(MaxCodeInputBytes, s.Runs.MaxFileBytes-1))
	if err != nil {
		return codeOutcome{}, err
	}
	program := &tool.Program{
		Given:    []tool.File{file},
		ReadBlob: func(_ context.Context, blob tool.Blob) ([]byte, error) { return blob.Data, nil },
	}
	caller := connection.Caller{Scope: scope, Run: runcode.Run{ID: db.NewID("score"), Priority: priority}}
	err = s.callHarness(ctx, caller, sandbox, program)
	switch {
	case ctx.Err() != nil:
		return codeOutcome{}, ctx.Err()
	case program.Ending == tool.Stopped:
		return codeOutcome{}, fault.Invalid("", "%s", runcode.StopReason(err))
	case program.Ending == "":
		return codeOutcome{}, fault.New(fault.KindUpstream, "the sandbox could not run the code: %v", err)
	default:
		return readOutcome(program.Files)
	}
}

// findSandbox returns the org's platform endpoint, with run_code as its one tool.
func (s *Service) findSandbox(ctx context.Context, scope auth.Scope) (catalog.Selection, error) {
	sandbox, err := s.Runs.Prompts.Catalog.Select(ctx, scope, endpoint.PlatformName, catalog.Choice{Names: []string{runcode.Name}})
	if err == nil {
		err = sandbox.Unusable
	}
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		return sandbox, fault.Invalid("", "there is no sandbox to run Python in: %s", problem.Message)
	}
	return sandbox, err
}

// callHarness makes one attempt at run_code, once the process's limits and the endpoint's allow
// that, and then ends the interpreter. The program has the report.
func (s *Service) callHarness(ctx context.Context, caller connection.Caller, sandbox catalog.Selection, program *tool.Program) error {
	arguments, err := json.Marshal(map[string]string{"code": harness})
	if err != nil {
		return err
	}
	var runCode tool.Tool
	s.Runs.Connections.Equip(&runCode, caller, sandbox.Target, sandbox.Tools[0])
	defer s.Runs.Platform.Release(caller.ID)
	unreserve, err := runCode.Reserve(ctx)
	if err != nil {
		return err
	}
	defer unreserve()
	destination := pool.Destination{Service: sandbox.Target.ID, Name: "scores"}
	quota := s.Runs.Connections.Quota(ctx, caller.OrgID, sandbox.Target.ID)
	freeSlot, err := s.Runs.ToolCalls.Acquire(ctx, caller.Priority, destination, quota)
	if err != nil {
		return err
	}
	defer freeSlot()
	_, err = runCode.Backend.Call(ctx, tool.Call{ID: tool.NewCallID(), Arguments: arguments, Program: program})
	return err
}

func readOutcome(written []tool.File) (outcome codeOutcome, _ error) {
	i := slices.IndexFunc(written, func(file tool.File) bool { return file.Name == outcomeFile })
	if i < 0 || json.Unmarshal(written[i].Blob.Data, &outcome) != nil {
		return codeOutcome{}, errNoOutcome
	}
	if outcome.Error != "" {
		return codeOutcome{}, fault.Invalid("", "%s", outcome.Error)
	}
	return outcome, nil
}
