package window_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/anthropic"
	"github.com/toolroom-dev/toolroom/internal/core/llm/gemini"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/openaichat"
	"github.com/toolroom-dev/toolroom/internal/core/llm/openairesponses"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// A story is a random conversation under a random window, made to fit turn by turn.
type story struct {
	*chat
	t      *testing.T
	random *rand.Rand
	limit  int
	gauge  window.Gauge
	send   func([]llm.Message) error
	failed bool           // the window has been too small
	seen   map[string]int // how often each rule was used, in all stories
}

func newStory(t *testing.T, seed uint64, seen map[string]int) *story {
	s := &story{chat: &chat{}, t: t, random: rand.New(rand.NewPCG(seed, 0)), seen: seen}
	s.Reader = "read_result"
	s.limit = 20 << s.random.IntN(10)
	s.limit += s.random.IntN(s.limit)
	if s.random.IntN(3) == 0 {
		s.gauge.Reply = 1 + s.random.IntN(s.limit/2)
	}
	return s
}

// text is mostly short, and now and then larger than the window.
func (s *story) text(mostTokens int) string {
	pieces := []string{"plain words ", `{"id":90210},`, "订单已发货", "🌧", "\n\t", "x"}
	piece := pieces[s.random.IntN(len(pieces))]
	share := s.random.Float64()
	return "T" + strings.Repeat(piece, int(share*share*share*float64(mostTokens))/window.TextTokens(piece))
}

// grow adds what comes before the model's next turn.
func (s *story) grow() {
	switch n := s.random.IntN(10); {
	case len(s.Messages) == 0:
		for range s.random.IntN(3) {
			s.say(llm.RoleSystem, s.text(s.limit/3))
		}
		s.say(llm.RoleUser, s.text(s.limit/2))
	case n < 3:
		s.say(llm.RoleAssistant, s.text(s.limit)).say(llm.RoleUser, s.text(s.limit/2))
	default:
		turn := len(s.Messages)
		results := make([]string, 1+s.random.IntN(1+s.random.IntN(8)))
		for i := range results {
			results[i] = s.text(2 * s.limit)
		}
		s.round(results...)
		if n == 3 {
			s.Messages[turn].Parts = llm.Text(s.text(2 * s.limit))
		}
		if n == 4 {
			s.Messages[turn+1].IsError = true
			s.Messages[turn+1].Parts = []llm.Part{{Type: llm.PartImage, MediaType: "image/png", Data: []byte("png")}}
		}
	}
}

// play goes on until the story ends, or the window is too small for it.
func (s *story) play(steps int) {
	var before []llm.Message
	for range steps {
		s.grow()
		edits := len(s.Edits)
		view, err := s.nextView()
		if _, named := errors.AsType[*window.TooSmallError](err); named {
			s.seen["too small"]++
			s.failed = true
			return
		}
		if err != nil {
			s.t.Fatal(err)
		}
		s.check(view)
		if len(s.Edits) == edits && !reflect.DeepEqual(view[:len(before)], before) && before != nil {
			s.t.Error("without an edit, the view has changed before its end")
		}
		before = view
	}
}

// nextView does what the loop does for one turn, and returns the request that was taken.
func (s *story) nextView() ([]llm.Message, error) {
	for range 200 {
		edit, err := s.Fit(s.gauge)
		if err != nil {
			return nil, err
		}
		request := s.With(edit).View()
		if edit.NeedsSummary() {
			if request, err = s.SummaryRequest(s.gauge, edit); err != nil {
				return nil, err
			}
		}
		if err := s.send(request); err != nil {
			refusal, ok := errors.AsType[*llm.Error](err)
			if !ok || refusal.Kind != llm.TooLong {
				return nil, err
			}
			s.seen["refused"]++
			s.gauge = s.gauge.AfterRefusal(s.Conversation, window.MessagesTokens(request), refusal)
			continue
		}
		s.commit(edit)
		if !edit.NeedsSummary() {
			return request, nil
		}
	}
	return nil, errors.New("the edits and refusals do not end")
}

// commit keeps of an edit what a journal would.
func (s *story) commit(edit window.Edit) {
	if edit.NeedsSummary() {
		edit = s.WithSummary(edit, s.text(s.limit)[1:])
	}
	s.seen["cleared"] += len(edit.Cleared)
	s.seen["cut"] += len(edit.Cut)
	s.seen["summarized"] += len(edit.Summarized)
	var stored window.Edit
	text, err := json.Marshal(edit)
	if err := errors.Join(err, json.Unmarshal(text, &stored)); err != nil {
		s.t.Fatal(err)
	}
	s.Conversation = s.With(stored)
}

// check wants what must always stay.
func (s *story) check(view []llm.Message) {
	var pinned, users []llm.Message
	for _, m := range s.Messages {
		switch m.Role {
		case llm.RoleSystem:
			pinned = append(pinned, m.Message)
		case llm.RoleUser:
			users = append(users, m.Message)
		default:
		}
	}
	for _, m := range append(pinned, users[0], users[len(users)-1]) {
		if !slices.ContainsFunc(view, func(shown llm.Message) bool { return reflect.DeepEqual(shown, m) }) {
			s.t.Errorf("the view lacks the %s message %.40q", m.Role, m.Text())
		}
	}
	var open []llm.ToolCall
	for i, m := range view {
		switch {
		case !utf8.ValidString(m.Text()):
			s.t.Errorf("message %d is cut within a character", i)
		case m.Role == llm.RoleTool && len(open) > 0 && open[0].ID == m.ToolCallID:
			open = open[1:]
		case m.Role == llm.RoleTool || len(open) > 0:
			s.t.Errorf("message %d is of the %s, while the open calls are %v", i, m.Role, open)
		default:
			open = m.ToolCalls
		}
	}
	for i, m := range view[1:] {
		if m.Role == view[i].Role && (m.Role == llm.RoleUser || m.Role == llm.RoleAssistant) {
			s.t.Errorf("messages %d and %d are both of the %s", i, i+1, m.Role)
		}
	}
	if last := view[len(view)-1]; len(open) > 0 || last.Role == llm.RoleAssistant {
		s.t.Errorf("the view ends with the %s, and the open calls %v", last.Role, open)
	}
	if edit, err := s.Fit(s.gauge); err != nil || !edit.IsZero() {
		s.t.Errorf("what has been made to fit needs %+v, %v", edit, err)
	}
}

func wantEachSeen(t *testing.T, seen map[string]int, rules ...string) {
	for _, rule := range rules {
		if seen[rule] == 0 {
			t.Errorf("no story has had %q: %v", rule, seen)
		}
	}
}

func TestAnyConversationFitsAnyWindowOrIsNamed(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newStory(t, seed, seen)
			s.gauge.Declared = s.limit
			s.send = func(request []llm.Message) error {
				// Only what must stay can bring a request past the window, for the provider to judge.
				if size := window.MessagesTokens(request); size > max(s.limit, s.pinnedTokens()+s.limit/8) {
					t.Errorf("a request has %d tokens, in a window of %d", size, s.limit)
				}
				return nil
			}
			s.play(25)
			const leastUseful = 500 // for a summary, and for the request that asks for one
			if s.failed && s.pinnedTokens()+leastUseful < s.limit/2 {
				t.Errorf("a window of %d is too small, though only %d tokens must stay", s.limit, s.pinnedTokens())
			}
		})
	}
	wantEachSeen(t, seen, "cleared", "cut", "summarized", "too small")
}

// pinnedTokens returns the size of the messages that always stay.
func (s *story) pinnedTokens() int {
	isUsers := func(m window.Message) bool { return m.Role == llm.RoleUser }
	first := slices.IndexFunc(s.Messages, isUsers)
	pinned := slices.Clone(s.Messages[:first+1])
	for _, m := range slices.Backward(s.Messages[first+1:]) {
		if isUsers(m) {
			pinned = append(pinned, m)
			break
		}
	}
	return window.MessagesTokens(window.Conversation{Messages: pinned}.View())
}

// The fakes count in their own ways, and two thirds of the stories begin with a window that
// is unknown or wrong.
func TestEveryProviderTakesWhatHasBeenMadeToFit(t *testing.T) {
	for kind, connect := range map[llmtest.Kind]func(llm.Connection) (llm.Model, error){
		llmtest.OpenAI:     func(c llm.Connection) (llm.Model, error) { return openairesponses.New(c) },
		llmtest.OpenAIChat: func(c llm.Connection) (llm.Model, error) { return openaichat.New(c) },
		llmtest.Anthropic:  func(c llm.Connection) (llm.Model, error) { return anthropic.New(c) },
		llmtest.Gemini:     func(c llm.Connection) (llm.Model, error) { return gemini.New(c) },
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			fake := llmtest.Start(t, kind, func(llmtest.Request) llmtest.Turn { return llmtest.Turn{Text: "Yes."} })
			model, err := connect(llm.Connection{BaseURL: fake.URL, APIKey: "made-up", Client: http.DefaultClient})
			if err != nil {
				t.Fatal(err)
			}
			seen := map[string]int{}
			for seed := range uint64(24) {
				s := newStory(t, seed, seen)
				s.gauge.Declared = s.limit * []int{0, 1, 4}[seed%3]
				bytesPerToken := 2 + s.random.IntN(3)
				fake.SetWindow(llmtest.Window{
					Tokens: s.limit, WithoutNumbers: seed%2 == 0,
					Count: func(text string) int { return len(text) / bytesPerToken },
				})
				s.send = func(request []llm.Message) error {
					_, err := model.Generate(t.Context(), llm.Request{Model: "m", Messages: request}, func(llm.Delta) {})
					return err
				}
				s.play(8)
			}
			wantEachSeen(t, seen, "cleared", "cut", "summarized", "too small", "refused")
		})
	}
}
