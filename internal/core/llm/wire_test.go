package llm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func testTarget() Target {
	return Target{Origin: "here", LegalName: PortableName, LegalID: func(id string) bool { return len(id) <= 10 }}
}

func TestAliasesAreLegalDistinctAndReversible(t *testing.T) {
	legal := regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)
	tagged := Prepare(Request{Tools: []Tool{{Name: "a.b"}, {Name: "a_b"}}}, testTarget()).Tools[0].Name
	long := strings.Repeat("x", 64)
	var req Request
	for _, name := range []string{"a.b", "a b", "a_b", tagged, "1.0", "é", long, long + "1", long + "2"} {
		req.Tools = append(req.Tools, Tool{Name: name})
	}
	wire := Prepare(req, testTarget())
	if len(wire.Tools) != len(req.Tools) {
		t.Fatalf("%d tools of %d are sent", len(wire.Tools), len(req.Tools))
	}
	for i, tool := range wire.Tools {
		own := req.Tools[i].Name
		if !legal.MatchString(tool.Name) || wire.OwnName(tool.Name) != own || PortableName(own) && tool.Name != own {
			t.Errorf("%q is sent as %q, which comes back as %q", own, tool.Name, wire.OwnName(tool.Name))
		}
	}
}

func TestAnAliasIsTaggedOnlyWhereNamesClash(t *testing.T) {
	const plain, tagged = "triangle_get", "triangle_get_z8BwhJ"
	for name, tt := range map[string]struct {
		beside, called, want string
	}{
		"alone":                           {"other", "triangle.get", plain},
		"beside a tool of that name":      {plain, "other", tagged},
		"beside one with the same stem":   {"triangle/get", "other", tagged},
		"after a call of that name":       {"other", plain, tagged},
		"after a call with the same stem": {"other", "triangle get", plain},
	} {
		wire := Prepare(Request{
			Tools:    []Tool{{Name: "triangle.get"}, {Name: tt.beside}},
			Messages: []Message{{Role: RoleAssistant, ToolCalls: []ToolCall{{Name: tt.called}}}},
		}, testTarget())
		if got := wire.Tools[0].Name; got != tt.want {
			t.Errorf("%s: the alias is %q, want %q", name, got, tt.want)
		}
		if got := wire.OwnName(tagged); got != "triangle.get" {
			t.Errorf("%s: the tagged alias comes back as %q", name, got)
		}
	}
}

func TestOnlyATurnsMakerGetsItsNativeDataAndIDs(t *testing.T) {
	turn := func(origin, providerID string) Message {
		return Message{
			Role:      RoleAssistant,
			Reasoning: "Why.",
			ToolCalls: []ToolCall{{ID: "ours", ProviderID: providerID, Name: "f"}},
			Native:    Native{Origin: origin, Data: []byte("1")},
		}
	}
	messages := []Message{turn("here", "p"), turn("here", "p"), turn("here", "far too long"), turn("there", "q")}
	seen := map[string]bool{}
	turns := Prepare(Request{Messages: messages}, testTarget()).Turns
	if len(turns) != len(messages) {
		t.Fatalf("%d turns of %d are sent", len(turns), len(messages))
	}
	for i, got := range turns {
		id, own := got.Calls[0].ID, i < 3
		if seen[id] || i == 0 && id != "p" || i > 0 && !PortableID(id) {
			t.Errorf("turn %d has the id %q", i, id)
		}
		seen[id] = true
		if (got.Native != nil) != own || (got.Reasoning != "") != own {
			t.Errorf("turn %d has the native data %q and the reasoning %q", i, got.Native, got.Reasoning)
		}
	}
}

func TestDialogue(t *testing.T) {
	roles := map[rune]Role{'s': RoleSystem, 'u': RoleUser, 'a': RoleAssistant}
	for conversation, want := range map[string][]string{
		"":     {"", noQuestion},
		"s":    {"", "s"},
		"susu": {"s\n\ns", "u", "u"},
		"sau":  {"s", noQuestion, "a", "u"},
		"uaa":  {"", "u", "a", noReply, "a", noReply},
	} {
		var req Request
		for _, letter := range conversation {
			req.Messages = append(req.Messages, Message{Role: roles[letter], Parts: Text(string(letter))})
		}
		system, turns := Prepare(req, testTarget()).Dialogue()
		got := []string{system}
		for _, turn := range turns {
			got = append(got, turn.Text())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", conversation, got, want)
		}
	}
}

func TestMarkedOutput(t *testing.T) {
	for want, call := range map[string]Call{
		"4":                       {Result: Text("4")},
		"Error: no":               {Result: Text("no"), Failed: true},
		"error 404":               {Result: Text("error 404"), Failed: true},
		"The result is attached.": {Result: []Part{{Type: PartImage}}},
	} {
		if got := call.MarkedOutput(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// BenchmarkPrepare shows how the time grows: calls that share one id, and a
// schema that must be flattened, are the worst case.
func BenchmarkPrepare(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		req := Request{Messages: []Message{{Role: RoleAssistant, ToolCalls: make([]ToolCall, size)}}}
		branches := make([]string, size)
		for i := range size {
			req.Messages = append(req.Messages, Message{Role: RoleTool, Parts: Text("4")})
			branches[i] = fmt.Sprintf(`{"properties":{"p%d":{}},"required":["p%[1]d"]}`, i)
		}
		req.Tools = []Tool{{Name: "f", Parameters: []byte(`{"allOf":[` + strings.Join(branches, ",") + `]}`)}}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				Prepare(req, testTarget())
			}
		})
	}
}
