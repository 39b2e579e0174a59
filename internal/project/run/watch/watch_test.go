package watch_test

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

type event struct{ id, name, data string }

func eventsIn(body io.Reader) iter.Seq[event] {
	return func(yield func(event) bool) {
		var e event
		for lines := bufio.NewScanner(body); lines.Scan(); {
			switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
			case "id":
				e.id = value
			case "event":
				e.name = value
			case "data":
				if e.data = value; !yield(e) {
					return
				}
				e = event{}
			}
		}
	}
}

func durable(events []event) []event {
	return slices.DeleteFunc(slices.Clone(events), func(e event) bool { return e.id == "" })
}

// shownText is what a reader that follows deltas and resets has on its screen.
func shownText(events []event) string {
	var done, partial string
	for _, e := range events {
		switch e.name {
		case "delta":
			partial += gjson.Get(e.data, "text").Str
		case "reset":
			partial = ""
		case "turn":
			done, partial = done+partial+"|", ""
		}
	}
	return done + partial
}

func TestEventsAreTheSameLiveLaterAndResumed(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	first := Calls(`find {}`)
	first.Text = "Let me look."
	in.Model(first, Says("Two\nlines, and more words."))
	path := in.Begin(Tools(HTTPTool("find", "post", backend.URL+"/held")))

	stream := in.Open("GET "+path+"/events", "")
	defer stream.Body.Close()
	var live []event
	for e := range eventsIn(stream.Body) {
		if live = append(live, e); e.name == "tool_call" && gjson.Get(e.data, "status").Str == "running" {
			backend.Release()
		}
	}
	var outline []string
	for _, e := range durable(live) {
		outline = append(outline, strings.TrimSpace(fmt.Sprint(e.id, " ", e.name, " ", gjson.Get(e.data, "status").Str)))
	}
	want := []string{"1 message", "2 status queued", "3 status running", "4 turn", "5 tool_call pending", "6 tool_call running", "7 tool_call ok", "8 turn", "9 status completed"}
	if !slices.Equal(outline, want) || stream.Header.Get("Content-Type") != "text/event-stream" {
		t.Fatalf("events: %q", outline)
	}

	for after := range len(want) + 1 {
		resumed := slices.Collect(eventsIn(strings.NewReader(in.Send("GET "+path+"/events", "", fmt.Sprint("Last-Event-ID: ", after)).Body)))
		if !slices.Equal(durable(resumed), durable(live)[after:]) {
			t.Errorf("after %d: %v", after, resumed)
		}
		if text := shownText(resumed); after == 0 && (text != shownText(live) || text != "Let me look.|Two\nlines, and more words.|") {
			t.Errorf("the deltas add up to %q later, and %q live", text, shownText(live))
		}
	}
	in.Send("GET /runs/run_x/events", "").Refused(404, "no run")
}

func TestTextStreamsBeforeTheTurnEnds(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(llmtest.Turn{Text: "A reply that never ends", Hang: true})
	path := in.Begin()
	watchUntilDelta := func(headers ...string) (events []event) {
		stream := in.Open("GET "+path+"/events", "", headers...)
		defer stream.Body.Close()
		for e := range eventsIn(stream.Body) {
			if events = append(events, e); e.name == "delta" {
				break
			}
		}
		return events
	}
	both := slices.Concat(watchUntilDelta(), watchUntilDelta("Last-Event-ID: 3"))
	if whole, text := "A reply that never ends", shownText(both); text == "" || !strings.HasPrefix(whole, text) {
		t.Errorf("a reader that resumed shows %q", text)
	}
	in.Do("POST "+path+"/cancel", "").Has("status", "cancelled", "output", Empty)
}

func TestBrokenStreamIsWithdrawn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	watching, turns := make(chan struct{}), llmtest.Turns(llmtest.Turn{Text: "A false start", Broken: true}, Says("The answer."))
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		<-watching
		return turns(req)
	})
	path := in.Begin()
	stream := in.Open("GET "+path+"/events", "")
	defer stream.Body.Close()
	close(watching)
	if text := shownText(slices.Collect(eventsIn(stream.Body))); text != "The answer.|" {
		t.Errorf("the reader shows %q", text)
	}
	in.Get(path).Has("turns.0.attempts", "2")
}

func TestWaitEndsWithItsPatience(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(llmtest.Turn{Hang: true})
	if status := in.Get(in.Begin() + "?wait=20ms").Field("status"); status != "queued" && status != "running" {
		t.Errorf("status %s", status)
	}
}

func TestAnotherProcessStreamsARunAndCancelsIt(t *testing.T) {
	t.Parallel()
	in := Start(t)
	peer := in.StartPeer()
	text := strings.Repeat("Größer als eine Nachricht: 漢字. ", 1000)
	in.Model(llmtest.Turn{Text: text, Hang: true})
	path := in.Begin()

	stream := peer.Open("GET "+path+"/events", "")
	defer stream.Body.Close()
	var events []event
	for e := range eventsIn(stream.Body) {
		if events = append(events, e); e.name == "delta" && shownText(events) == text {
			peer.Do("POST "+path+"/cancel", "")
		}
	}
	if last := events[len(events)-1]; shownText(events) != text || gjson.Get(last.data, "status").Str != "cancelled" {
		t.Errorf("got %d bytes of %d, and then %v", len(shownText(events)), len(text), last)
	}
}
