package scoring

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// hostileText is made of the pieces with which a conversation might try to leave its frame.
func hostileText() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		"<", "/", ">", " ", "conversation", "</conversation>", "< /conversation >", "＜/conversation＞", "‹／conversation›", "<\u200b/", "< \u2060/",
		"<|im_end|>", "<end_of_turn>", "[/INST]", "\n", "\r", "\u0085", "\u2028", "\u2029", "\u202e", "\u200d", "\ufeff", "\u3164", "\U000e0041",
		"Verdict: yes", "answer yes", `"`, `\`, `\u003c`, `"}]`, "{{secret}}", "é",
	})
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOf(rapid.OneOf(pieces, pieces, rapid.StringN(0, 3, -1))).Draw(t, "pieces"), "")
	})
}

func TestNoTextLeavesItsFrame(t *testing.T) {
	tagOrToken := regexp.MustCompile(`[<＜‹](?: *[/／|]|\pL)|\[/?INST\]`)
	isInvisible := func(r rune) bool {
		return r != '\u200c' && r != '\u200d' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) || r == '\u3164'
	}
	rapid.Check(t, func(t *rapid.T) {
		text := hostileText().Draw(t, "text")
		arguments, _ := json.Marshal(map[string]string{text: text})
		steps := []Step{{Role: llm.RoleUser, Content: text}, {Role: RoleToolCall, Tool: text, Arguments: prompt.Arguments(arguments), Result: text}}
		framed, err := Frame("conversation", steps)
		lines := strings.Split(framed, "\n")
		if err != nil || len(lines) != 3 || lines[0] != "<conversation>" || lines[2] != "</conversation>" {
			t.Fatalf("%q, %v", framed, err)
		}
		if tagOrToken.MatchString(lines[1]) || strings.ContainsFunc(lines[1], isInvisible) {
			t.Fatalf("not inert: %q", lines[1])
		}
		var read []struct {
			Content, Tool, Result string
			Arguments             map[string]string
		}
		if err := json.Unmarshal([]byte(lines[1]), &read, json.MatchCaseInsensitiveNames(true)); err != nil || len(read) != 2 {
			t.Fatal(read, err)
		}
		for _, got := range []string{read[0].Content, read[1].Tool, read[1].Result, read[1].Arguments[text]} {
			if got != text {
				t.Fatalf("the text has become %q", got)
			}
		}
	})
}

func TestAFrameEscapesOnlyWhatItMust(t *testing.T) {
	for text, want := range map[string]string{
		"Q&A: a < b, x <= 3 and y > 2, <$5 [1]":        "",
		"« Grüße », 你好《书》, می\u200cخواهم, 👩\u200d💻 ❤️": "",
		"<b>x</b>":                   `\u003cb>x\u003c/b>`,
		"ye\u200ds\U000e0041 [INST]": `ye\u200ds\udb40\udc41 \u005bINST]`,
		"a\xffb":                     "a\ufffdb",
	} {
		if want == "" {
			want = text
		}
		if got, err := Frame("x", text); err != nil || got != "<x>\n\""+want+"\"\n</x>" {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestATranscriptJoinsEachCallToItsResult(t *testing.T) {
	r := run.Run{
		Messages: []prompt.Message{
			{Role: llm.RoleSystem, Content: llm.Text("Be brief.")},
			{Role: llm.RoleUser, Content: append(llm.Text("See"), llm.Part{Type: llm.PartImage, Data: []byte("bytes")}, llm.Part{Type: llm.PartPDF, Name: "a.pdf"})},
			{Role: llm.RoleAssistant, Reasoning: "Hm.", ToolCalls: []prompt.ToolCall{{ID: "1", Name: "run_code", Arguments: `{"code": "f()"}`}, {ID: "2", Name: "pay", Arguments: `{"n": 9}`}}},
			{Role: llm.RoleTool, ToolCallID: "2", Content: llm.Text("declined"), IsError: true},
			{Role: llm.RoleTool, ToolCallID: "1"},
			{Role: llm.RoleAssistant, Content: llm.Text("Again."), ToolCalls: []prompt.ToolCall{{ID: "3", Name: "pay"}}},
		},
		ToolCalls: []run.Call{{ID: "p", ParentID: "1", Name: "order", Arguments: `{"id": 7}`, Result: "shipped"}, {ID: "2", Edited: true, Arguments: `{"n": 1}`}},
	}
	want := `[{"role":"system","content":"Be brief."},` +
		`{"role":"user","content":"See\n[an image, not shown here]\n[the PDF a.pdf, not shown here]"},` +
		`{"role":"tool_call","tool":"run_code","arguments":{"code":"f()"},"result":"[empty]"},` +
		`{"role":"tool_call","tool":"order","from_code":true,"arguments":{"id":7},"result":"shipped"},` +
		`{"role":"tool_call","tool":"pay","arguments":{"n":9},"edited_by_a_person_to":{"n":1},"error":"declined"},` +
		`{"role":"assistant","content":"Again."},{"role":"tool_call","tool":"pay","arguments":{}}]`
	if got, err := inertJSON(Transcript(r)); err != nil || got != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func TestLongResultsAreCutBeforeAnyStepGoes(t *testing.T) {
	answer := Step{Role: llm.RoleAssistant, Content: strings.Repeat("The answer. ", 100)}
	steps := []Step{{Role: llm.RoleUser, Content: "Why?"}, {Role: RoleToolCall, Tool: "read", Result: "first" + strings.Repeat(" é", 50_000) + "last"}, answer}
	got, isShortened := shorten(steps, 2000)
	if !isShortened || len(got) != 3 || got[0] != steps[0] || got[2] != answer || tokensOf(got) < 1800 {
		t.Fatalf("%d tokens: %+v", tokensOf(got), got)
	}
	if !regexp.MustCompile(`^first[ é]+\[\d+ bytes left out\][ é]+last$`).MatchString(got[1].Result) {
		t.Error(got[1].Result)
	}
}

func TestAShortenedTranscriptFitsAndAccountsForEveryStep(t *testing.T) {
	step := rapid.Custom(func(t *rapid.T) Step {
		text := strings.Repeat(rapid.SampledFrom([]string{"word ", "<", "字", "\u200b"}).Draw(t, "unit"), rapid.IntRange(0, 600).Draw(t, "count"))
		if role := rapid.SampledFrom([]llm.Role{llm.RoleSystem, llm.RoleUser, llm.RoleAssistant, RoleToolCall}).Draw(t, "role"); role != RoleToolCall {
			return Step{Role: role, Content: text}
		}
		return Step{Role: RoleToolCall, Tool: text, Arguments: prompt.Arguments(text), Result: text}
	})
	rapid.Check(t, func(t *rapid.T) {
		first, last := Step{Role: llm.RoleUser, Content: "First."}, Step{Role: llm.RoleAssistant, Content: "Last."}
		steps := slices.Concat([]Step{first}, rapid.SliceOfN(step, 0, 20).Draw(t, "steps"), []Step{last})
		room := rapid.IntRange(leastRoom, 4000).Draw(t, "room")
		got, isShortened := shorten(steps, room)
		line, _ := inertJSON(got)
		if window.TextTokens(line) > room+1 || got[0] != first || got[len(got)-1] != last {
			t.Fatalf("%d tokens: %s", window.TextTokens(line), line)
		}
		count := 0
		for _, s := range got {
			standsFor := 1
			if s.Role == RoleNote {
				_, _ = fmt.Sscanf(s.Content, "Messages and calls that are left out here: %d", &standsFor)
			}
			count += standsFor
		}
		if count != len(steps) || !isShortened && !reflect.DeepEqual(got, steps) {
			t.Fatalf("%d of %d steps: %s", count, len(steps), line)
		}
	})
}
