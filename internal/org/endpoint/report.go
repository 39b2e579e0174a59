package endpoint

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Report is what discovery last found, and how the endpoint has fared since. Its
// JSON form is stored.
type Report struct {
	Title       string         `json:"title"                 doc:"From the OpenAPI document."`
	ToolCount   int            `json:"tool_count"`
	Warnings    []tool.Warning `json:"warnings"`
	RefreshedAt time.Time      `json:"refreshed_at,omitzero" doc:"When discovery last succeeded."`
	Failure
}

// A Failure is the last thing that went wrong with an endpoint. It is kept until
// something shows that the endpoint works again. Its JSON form is stored.
type Failure struct {
	Error    string    `json:"error"               doc:"Its last failure. Empty once what failed has worked again."`
	FailedIn Activity  `json:"failed_in,omitzero"  enum:"discovery,test,call,sign_in"`
	FailedAt time.Time `json:"failed_at,omitzero"`
}

// An Activity is what Toolroom was doing when an endpoint failed.
type Activity string

// The activities.
const (
	Discovering Activity = "discovery"
	Testing     Activity = "test"
	Calling     Activity = "call"
	SigningIn   Activity = "sign_in"
)
