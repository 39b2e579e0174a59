package run

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Call is one tool call and what came of it.
type Call struct {
	ID        string           `json:"id"`
	ParentID  string           `json:"parent_id,omitzero" doc:"The call of run_code whose program made this one."`
	Direct    bool             `json:"direct,omitzero" doc:"An MCP client made it, through a toolset."`
	Round     int              `json:"round"`
	Name      string           `json:"name"      doc:"The tool's own name. In messages it starts with the endpoint's, if it clashes with another."`
	Endpoint  string           `json:"endpoint"  doc:"Empty for a prompt's own tool."`
	BuiltIn   loop.BuiltIn     `json:"built_in,omitzero" enum:"search_tools,read_result" doc:"Set if Toolroom has answered it itself."`
	ReadOnly  bool             `json:"read_only"`
	Arguments prompt.Arguments `json:"arguments"`
	Edited    bool             `json:"edited"    doc:"A person changed the arguments."`
	Status    loop.Status      `json:"status"    enum:"pending,running,needs_response,needs_approval,needs_login,outcome_unknown,ok,invalid,error,denied,handed_over"`
	Result    string           `json:"result"`
	tool.Media
	Error       string        `json:"error"`
	Truncated   bool          `json:"truncated" doc:"The result or the error is only a part."`
	ResultBytes int           `json:"result_bytes" doc:"Of the whole result or error, as GET /runs/{id}/calls/{call}/result gives it."`
	Handle      string        `json:"handle,omitzero" doc:"By which the model can read the result again, such as r3."`
	Files       []File        `json:"files,omitzero" doc:"That its program has written."`
	Recorded    bool          `json:"recorded,omitzero" doc:"The result is from a recording, and nothing was sent."`
	Mock        string        `json:"mock,omitzero" doc:"The mock of a suite that has taken the call, such as mocks[0]."`
	Simulated   bool          `json:"simulated,omitzero" doc:"A model gives the result in the tool's place, and nothing is sent."`
	Replaced    bool          `json:"replaced,omitzero" doc:"A person wrote the result for a fork."`
	Attempts    int           `json:"attempts"`
	StartedAt   time.Time     `json:"started_at,omitzero"`
	LatencyMS   int64         `json:"latency_ms" doc:"Of all attempts, without the waits between them."`
	Answers     []loop.Answer `json:"answers,omitzero" doc:"Who approved it, denied it or gave its result, oldest first."`

	LoginURL string       `json:"login_url,omitzero" doc:"With needs_login, where each person has their own: the link at which to connect. Only a caller who acts for the run's person gets it. It works once, for 15 minutes, and each reply has a new one."`
	LoginOf  LoginOwner   `json:"login_of,omitzero" doc:"With needs_login, where each person has their own: who has to connect. A run, its events and the inbox have it."`
	Awaits   AwaitedLogin `json:"-"`

	ReusedFrom  string          `json:"reused_from,omitzero"  doc:"The run of the same task that made this write. Its result is used, and nothing was sent."`
	HeldBecause loop.HoldReason `json:"held_because,omitzero" enum:"wrote_before,restored,requested,diverged" doc:"Why a write has had to wait for approval: its task has written before, it is from a backup, its run was started with hold_writes, or a program took another path when it was started again."`
}

// A LoginOwner is the person who has to connect their own account before a call goes on.
type LoginOwner struct {
	EndpointID string `json:"endpoint_id"`
	MemberID   string `json:"member_id,omitzero"`
	OnBehalfOf string `json:"on_behalf_of,omitzero" doc:"An application's name for its user."`
}

// An AwaitedLogin says whose login to which endpoint a call waits for. It is zero unless the
// call is needs_login.
type AwaitedLogin struct {
	EndpointID string
	Person     auth.Principal
}
