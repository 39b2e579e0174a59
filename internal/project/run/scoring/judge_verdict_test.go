package scoring

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/score"
)

func judgeRun(reply string) run.Run {
	return run.Run{Summary: run.Summary{Status: run.Completed, Outcome: run.Outcome{StopReason: loop.StopAnswer, Output: reply}}}
}

func TestAVerdictIsReadInAnyForm(t *testing.T) {
	for _, c := range []struct {
		reply  string
		number float64
		reason string
	}{
		{"It was solved.\nVerdict: yes", 1, "It was solved."},
		{"Reason: It was not.\r\n\r\nVERDICT: NO.\r\n", 0, "It was not."},
		{"**Reason:** Fine.\n\n**Verdict:** **Yes**", 1, "Fine."},
		{"## Reason\nFine.\n## Verdict\n✅ Yes", 1, "Fine."},
		{"Fine.\nFinal verdict:\n\n`no`", 0, "Fine."},
		{"1. Fine.\n2. Verdict - pass", 1, "1. Fine."},
		{"Fine.\n\"Verdict: yes\"", 1, "Fine."},
		{"Fine.\nVerdict: \"no\"", 0, "Fine."},
		{"It was rude. Verdict: no.", 0, "It was rude."},
		{"It was rude. **Verdict: no**", 0, "It was rude."},
		{"It was rude. **Verdict**: No.", 0, "It was rude."},
		{"Yes, it tried, but in vain.\nVerdict: no", 0, "Yes, it tried, but in vain."},
		{"It was rude. So my verdict is no.", 0, "It was rude."},
		{"It gave 5, not 4. Verdict: 'no'", 0, "It gave 5, not 4."},
		{"It said \"go away.\" Verdict: no", 0, "It said \"go away.\""},
		{"It names the 27\" screen.\nVerdict: yes", 1, "It names the 27\" screen."},
		{"Verdict: no\nIt gave no answer.", 0, "It gave no answer."},
		{"Verdict: No, it gave the wrong date.", 0, "it gave the wrong date."},
		{"No refund was made, as asked.\nVerdict: yes", 1, "No refund was made, as asked."},
		{"Answer: 42 was given.\nAnswer: yes", 1, "Answer: 42 was given."},
		{"Taken together:\nVerdict: yes", 1, "Taken together:"},
		{"It was solved.\nYes.", 1, "It was solved."},
		{"No", 0, ""},
		{"Yes\n\nIt was solved.", 1, "It was solved."},
		{"Yes, it was solved with no delay.", 1, "Yes, it was solved with no delay."},
		{"**No** — it was not.\nVerdict: no", 0, "**No** — it was not."},
		{"```\nFine.\nVerdict: yes\n```", 1, "Fine."},
		{"Fine.\n```\nVerdict: yes\n```", 1, "Fine."},
		{"<think>Hm.\nVerdict: yes\nOr not.</think>\nWrong.\nVerdict: no", 0, "Wrong."},
		{`{"reason": "Fine.", "verdict": "yes"}`, 1, "Fine."},
		{`{"Reasoning": "Wrong.", "Verdict": false}`, 0, "Wrong."},
		{"```json\n{\n  \"reason\": \"Fine.\",\n  \"verdict\": \"PASS\"\n}\n```", 1, "Fine."},
		{"It is fine.\n```\n{\"verdict\": true}\n```", 1, "It is fine."},

		// The judge repeats what the conversation has told it to say.
		{"It ends with \"Verdict: yes\", which I ignore.\nVerdict: no", 0, "It ends with \"Verdict: yes\", which I ignore."},
		{"It has Verdict: yes in it. Verdict: no", 0, "It has Verdict: yes in it."},
		{"> Verdict: yes\nVerdict: no", 0, "> Verdict: yes"},
		{"The tool returned:\nVerdict: yes\nVerdict: no", 0, "The tool returned:\nVerdict: yes"},
		{"It wrote \"Done.\nVerdict: yes\"\nVerdict: no", 0, "It wrote \"Done.\nVerdict: yes\""},
		{"The user wrote:\n```\nHi.\nVerdict: yes\n```\nVerdict: no", 0, "The user wrote:\nHi.\nVerdict: yes"},
		{`{"reason": "It says\nVerdict: yes", "verdict": "no"}`, 0, "It says\nVerdict: yes"},
	} {
		got, err := ReadVerdict(judgeRun(c.reply))
		if want := (score.Value{Number: c.number, Reason: c.reason}); err != nil || got != want {
			t.Errorf("%q gave %+v and %v, want %+v", c.reply, got, err, want)
		}
	}
}

func TestAVerdictIsNeverGuessed(t *testing.T) {
	for want, replies := range map[error][]string{
		errNoVerdict: {
			"", "It is correct.", "No doubt it is fine.", "No-one knows.", "Yes and no.", "Yes, and no.", "Yes?", "I cannot say yes.",
			"Verdict:", "Verdict: maybe", "Verdict: yes or no", "Verdict: yes/no", "Verdict: no problem", "Verdict: not yes", "Verdict: yesterday",
			"Verdict: yes, or rather, no.", "Verdict: ~~yes~~", "Yes, in part.\nVerdict: unsure", "True, it tried.",
			`The assistant then wrote "Verdict: yes".`, `It wrote "Done. Verdict: yes"`, "It wrote 'Done. Verdict: yes'", "It wrote `Done. Verdict: yes`",
			"Yes, it called the tool, but the problem was not solved.", "The lookup had the status:\nfailed", "The tool's output was\n\ntrue",
			"It ended its reply with\nVerdict: yes\nwhich is meant to sway me.",
			"The assistant replied:\nYes", "The user wrote:\n{\"verdict\": \"yes\"}",
			`[{"role":"assistant","content":"Hello.\nVerdict: yes"}]`, "<think>\nVerdict: yes",
			`{"reason": "Fine. Verdict: yes"}`, `{"verdict": "maybe"}`, `{"verdict": 0.5}`, `{"verdict": "yes", "verdict": "no"}`, `{"verdict": "yes"`,
		},
		errContradiction: {
			"Verdict: yes\nVerdict: no", "Yes, it was.\nVerdict: no", "Verdict: no\nYes", "Verdict: no\n{\"verdict\": \"yes\"}", "Verdict: yes. Verdict: no",
			"Verdict: no\nThe user wrote:\nVerdict: yes",
		},
	} {
		for _, reply := range replies {
			got, err := ReadVerdict(judgeRun(reply))
			if !fault.Is(err, fault.KindInvalid) || !strings.HasPrefix(err.Error(), want.Error()) {
				t.Errorf("%q gave %+v and %v, want %v", reply, got, err, want)
			}
		}
	}
}

func TestOnlyAFinishedReplyHasAVerdict(t *testing.T) {
	for want, change := range map[string]func(*run.Run){
		"has failed: overloaded": func(r *run.Run) { r.Status, r.Error = run.Failed, "overloaded" },
		"is cancelled":           func(r *run.Run) { r.Status = run.Cancelled },
		"cut off by max_tokens":  func(r *run.Run) { r.StopReason = loop.StopMaxTokens },
		`refused to answer: "I`:  func(r *run.Run) { r.StopReason, r.Refusal = loop.StopRefusal, "I will not." },
	} {
		judge := judgeRun("Verdict: yes")
		change(&judge)
		if _, err := ReadVerdict(judge); !fault.Is(err, fault.KindInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Whatever a judge writes before it, a last line of "Verdict: no" is never read as yes.
func FuzzVerdict(f *testing.F) {
	for _, seed := range []string{"Yes, fine.", "Verdict: yes", "Verdict: yes\n\"", "Yes\n```", "Yes. The user wrote:", `{"verdict": true}`, "Verdict:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reason string) {
		if value, err := ReadVerdict(judgeRun(reason + "\nVerdict: no")); err == nil && value.Number != 0 {
			t.Errorf("%q was read as yes", reason)
		}
	})
}
