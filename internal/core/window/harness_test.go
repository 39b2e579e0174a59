package window_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// A chat builds a conversation as a run would.
type chat struct {
	window.Conversation
	handles window.Handle
}

func newChat() *chat {
	c := &chat{Conversation: window.Conversation{Reader: "read_result"}}
	return c.say(llm.RoleSystem, "Be brief.").say(llm.RoleUser, "Total the orders.")
}

func (c *chat) say(role llm.Role, text string) *chat {
	c.Messages = append(c.Messages, window.Message{Message: llm.Message{Role: role, Parts: llm.Text(text)}})
	return c
}

// round adds a turn that has a call for each result.
func (c *chat) round(results ...string) *chat {
	turn := len(c.Messages)
	c.say(llm.RoleAssistant, "")
	for _, text := range results {
		c.handles++
		id := fmt.Sprint("call_", int(c.handles))
		c.Messages[turn].ToolCalls = append(c.Messages[turn].ToolCalls, llm.ToolCall{ID: id, Name: "get_order", Arguments: `{"id":1}`})
		c.Messages = append(c.Messages, window.Message{
			Message: llm.Message{Role: llm.RoleTool, ToolCallID: id},
			Result:  &window.Result{Tool: "get_order", Text: text, Span: window.Span{Handle: c.handles, Total: len(text)}},
		})
	}
	return c
}

// fit applies the next edit, with a summary if it needs one, and returns it.
func (c *chat) fit(t *testing.T, contextWindow int) window.Edit {
	t.Helper()
	edit, err := c.Fit(window.Gauge{Declared: contextWindow})
	if err != nil {
		t.Fatal(err)
	}
	if edit.NeedsSummary() {
		edit = c.WithSummary(edit, "Orders were read.")
	}
	c.Conversation = c.With(edit)
	return edit
}

func (c *chat) texts() []string {
	var texts []string
	for _, m := range c.View() {
		texts = append(texts, m.Text())
	}
	return texts
}

// prose returns a text of about that many tokens.
func prose(tokens int) string {
	const sentence = "the order was shipped on time "
	return strings.Repeat(sentence, tokens/window.TextTokens(sentence))
}
