// Package doctor owns the check-up of an install: its database, key, providers,
// endpoints and sandbox. It spends no tokens and calls no tool.
package doctor

import "fmt"

// A Finding is the outcome of one check. Its JSON form is part of the command's output.
type Finding struct {
	Check   Check  `json:"check"`
	Name    string `json:"name,omitzero"` // of a provider or an endpoint
	Status  Status `json:"status"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitzero"`
}

// A Check is what a finding is about.
type Check string

// The checks.
const (
	Database  Check = "database"
	Schema    Check = "schema"
	Integrity Check = "integrity"
	Key       Check = "key"
	Provider  Check = "provider"
	Endpoint  Check = "endpoint"
	Sandbox   Check = "sandbox"
)

// A Status says how a check went.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

func (c Check) found(status Status, format string, args ...any) Finding {
	return Finding{Check: c, Status: status, Message: fmt.Sprintf(format, args...)}
}

func (f Finding) do(remedy string) Finding {
	f.Remedy = remedy
	return f
}
