package compat

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivertype"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// The data of every baseline holds these, so they cannot change.
const (
	madeUpKey      = "bWFkZS11cC1rZXktb2YtdGhlLWZyb3plbi1kYXRhLTA="
	madeUpSecret   = "made-up-weather-key"
	madeUpPassword = "made-up password"
	firstReviewer  = "first@example.com"
	secondReviewer = "second@example.com"
	correction     = "Mild, with some rain."
	draftReason    = "Half read."

	// sampleURL is the backend inside every install, whatever its port.
	sampleURL = "http://sample.toolroom.internal"
)

func writeData(t *testing.T, b baseline, database database) {
	location := database.create(t)
	in := startAt(t, location)
	var m manifest
	addConnections(in)
	m.addRuns(in)
	m.addTasks(in)
	m.Token = in.WithToken("dashboard", "viewer").Token
	other := auth.Scope{OrgID: in.Auth.Home().OrgID, ProjectID: in.Do("POST /projects", `{"name": "other"}`).Field("id")}
	m.keepReplies(t, in)
	in.Stop()
	m.QueuedRun = queueRun(t, in.Options, other)

	b.write(t, database.name+".sql", []byte(database.dump(t, location)))
	m.Sealed = rotateKey(t, in)
	b.writeJSON(t, database.name+".json", m)
}

func addConnections(in *Install) {
	in.Do("POST /secrets", `{"name": "WEATHER_KEY", "value": %q, "origins": [%q]}`, madeUpSecret, sampleURL)
	in.Do("POST /providers", `{"name": "local", "kind": "openai-chat", "base_url": %q, "api_key": "made-up-provider-key",
		"prices": {"small": {"input": 0.25, "output": 2}}}`, sampleURL)
	in.Do("POST /endpoints", `{"name": "forecasts", "kind": "http", "url": %q, "auth": {"type": "bearer", "secret": "made-up-endpoint-key"},
		"spec": {"openapi": "3.1.0", "info": {"title": "Forecasts", "version": "1"}, "paths": {"/weather": {"get": {"operationId": "get_forecast",
			"parameters": [{"name": "location", "in": "query", "required": true, "schema": {"type": "string"}}]}}}}}`, sampleURL)
}

func (m *manifest) addRuns(in *Install) {
	in.Do("POST /tools", Tool("ask_guide"))
	for _, system := range []string{"Answer.", "Answer briefly."} {
		in.Do("POST /prompts", `{"name": "trip", "model": "demo/scripted",
			"messages": [{"role": "system", "content": %q}, {"role": "user", "content": "Call get_weather, ask_guide and get_forecast for {{city}}"}],
			"tools": [
				{"name": "get_weather", "description": "Get the weather", "request": {"method": "get", "url": %q,
					"query": {"location": "Tromsø"}, "headers": {"Authorization": "Bearer {{secrets.WEATHER_KEY}}"}}},
				{"link": "ask_guide"}],
			"bindings": [{"endpoints": [{"endpoint": "forecasts", "approval": "all"}]}]}`, system, sampleURL+"/weather")
	}
	in.Do("PUT /prompts/trip/labels/production", `{"version": 1}`)
	m.WaitingRun = in.Do("POST /runs?wait=1m", `{"prompt": "trip@production", "variables": {"city": "Tromsø"}}`).Has("status", "waiting").Field("id")

	completed := in.Do("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "Oslo"}, "metadata": {"trip": 7}}`).Has("status", "completed")
	in.Do("POST /suite-recordings", `{"name": "weather", "runs": [%q]}`, completed.Field("id"))
	in.Do("POST /suite-checks?wait=1m", `{"suite": "weather"}`).Has("status", "passed")
}

func (m *manifest) addTasks(in *Install) {
	in.Do("POST /pipelines", `{"name": "trips", "inputs": ["city"], "nodes": [%s, %s, %s]}`,
		Subtask("draft", "facts", LLMField("forecast", "long_text", `"weather"`, `"editable": true`, `"tool_history": true`)),
		Review("facts", `"next": "tone"`, `"on_fail": "draft"`),
		Review("tone"))
	m.Batch = in.Do("POST /pipelines/trips/tasks?wait=1m&try=1", `{"rows": [{"city": "Lima", "guest": "O'Neil"}, {"city": "Kyiv"}]}`).Field("id")

	join := func(email string) Client {
		return in.Enter("POST /invitations/accept", `{"token": %q, "name": "Reviewer", "password": %q}`, in.Invite(email, "reviewer"), madeUpPassword)
	}
	join(firstReviewer).Work(fmt.Sprintf(`{"pass": true, "fields": {"forecast": %q}}`, correction))
	second := join(secondReviewer)
	path, form := second.Take()
	second.Do("PUT "+path+"/draft", `{"reason": %q}`, draftReason)
	m.Task, m.Assignment = form.Field("task_id"), form.Field("id")
}

func (m *manifest) keepReplies(t *testing.T, in *Install) {
	m.Replies = map[string]any{}
	for _, path := range []string{
		"/projects", "/people", "/tokens", "/audit", "/secrets", "/providers/local", "/endpoints/forecasts", "/endpoints/forecasts/tools",
		"/tools", "/prompts/trip/versions", "/runs", "/runs/" + m.WaitingRun, "/tool-calls", "/inbox", "/suites/weather", "/suite-checks",
		"/pipelines", "/batches/" + m.Batch, "/pipelines/trips/tasks", "/pipelines/trips/stats", "/tasks/" + m.Task,
	} {
		m.Replies[path] = withoutNotes(parseJSON(t, in.Get(path).Body))
	}
}

// withoutNotes drops the remarks on the demo model, which are the release's words and not its data.
func withoutNotes(v any) any {
	switch v := v.(type) {
	case map[string]any:
		delete(v, "note")
		for _, member := range v {
			withoutNotes(member)
		}
	case []any:
		for _, item := range v {
			withoutNotes(item)
		}
	}
	return v
}

// queueRun leaves a job in the queue of an install that has stopped, as an upgrade may find one.
func queueRun(t *testing.T, opts app.Options, scope auth.Scope) string {
	var req engine.Request
	must(t, document.Decode([]byte(`{"prompt": {"model": "demo/scripted", "messages": [{"role": "user", "content": "Hello"}]}}`), &req))
	install, err := app.Open(t.Context(), opts)
	must(t, err)
	id, err := install.Runs.Start(t.Context(), scope, req, "")
	must(t, err)
	backdateJobs(t, install.DB)
	must(t, install.Close())
	return id
}

// longAgo is a clock for River that is behind that of any machine.
type longAgo struct{}

func (longAgo) Now() time.Time         { return time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC) }
func (c longAgo) NowOrNil() *time.Time { return new(c.Now()) }

// backdateJobs makes the waiting jobs due by any clock, as JobRetry moves a job to River's now.
func backdateJobs(t *testing.T, database *db.DB) {
	var driver riverdriver.Driver[*sql.Tx] = riversqlite.New(database.Writer())
	if database.PostgreSQL() {
		driver = riverdatabasesql.New(database.Writer())
	}
	client, err := river.NewClient(driver, &river.Config{Test: river.TestConfig{Time: longAgo{}}})
	must(t, err)
	waiting, err := client.JobList(t.Context(), river.NewJobListParams().States(rivertype.JobStateAvailable))
	must(t, err)
	for _, job := range waiting.Jobs {
		_, err := client.JobRetry(t.Context(), job.ID)
		must(t, err)
	}
}
