package api

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// sendTimeout frees the stream of a reader that has stopped reading.
const sendTimeout = time.Minute

type eventParams struct {
	ByID
	LastEventID int64 `header:"Last-Event-ID" minimum:"0" doc:"Resume after the event with this id."`
}

func (s *server) addEventsRoute(g group) {
	op := register(g, route{"GET /runs/{id}/events", viewersOrRunners, "watchRun", "Follow a run as server-sent events", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p eventParams) (*huma.StreamResponse, error) {
			req := requestOf(ctx)
			stream := &eventStream{w: req.w}
			err := s.Runs.Watch(ctx, scope, p.ID, p.LastEventID, stream.send)
			if !stream.begun {
				return nil, err
			}
			// It is too late for a problem. The reader will resume, and get one if the error lasts.
			return &huma.StreamResponse{Body: func(huma.Context) {}}, nil
		})

	var events huma.Schema
	for _, data := range run.EventTypes() {
		event := eventSchema(jsonText(s.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeOf(data), true, "")))
		event.Properties["event"] = &huma.Schema{Type: huma.TypeString, Enum: []any{data.EventName()}}
		events.AnyOf = append(events.AnyOf, event)
	}
	op.Responses["200"].Description = "Each event is one of these. The stream ends when the run is neither queued nor running."
	op.Responses["200"].Content = map[string]*huma.MediaType{"text/event-stream": {Schema: &events}}
}

// eventSchema describes a server-sent event by its fields, as OpenAPI 3.2 does.
func eventSchema(data *huma.Schema) *huma.Schema {
	return &huma.Schema{Type: huma.TypeObject, Required: []string{"data"}, Properties: map[string]*huma.Schema{"data": data}}
}

// jsonText describes a string that holds JSON.
func jsonText(content *huma.Schema) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Extensions: map[string]any{"contentMediaType": "application/json", "contentSchema": content}}
}

// An eventStream writes server-sent events. Until it has begun, the reply can still be a problem.
type eventStream struct {
	w     http.ResponseWriter
	begun bool
}

// send writes a run's events. Only a durable one has an id to resume from.
func (s *eventStream) send(events []run.Event) error {
	var text bytes.Buffer
	for _, event := range events {
		if event.ID > 0 {
			fmt.Fprintf(&text, "id: %d\n", event.ID)
		}
		fmt.Fprintf(&text, "event: %s\n", event.Data.EventName())
		if err := writeData(&text, event.Data); err != nil {
			return err
		}
	}
	return s.write(&text)
}

// writeData ends an event with its data.
func writeData(text *bytes.Buffer, data any) error {
	text.WriteString("data: ")
	err := writeJSON(text, data)
	text.WriteString("\n\n")
	return err
}

// write sends a text of events at once. For an empty one it sends a comment, which keeps
// the connection open.
func (s *eventStream) write(text *bytes.Buffer) error {
	if !s.begun {
		s.begun = true
		s.w.Header().Set("Content-Type", "text/event-stream")
		s.w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	}
	if text.Len() == 0 {
		text.WriteString(":\n\n")
	}
	conn := http.NewResponseController(s.w)
	if err := conn.SetWriteDeadline(time.Now().Add(sendTimeout)); err != nil {
		return err
	}
	if _, err := text.WriteTo(s.w); err != nil {
		return err
	}
	return conn.Flush()
}
