package scoring

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// This file reads a judge's reply. It takes a verdict in any of the forms that models write,
// and never guesses at one.

// An answer is what a statement in a reply comes to.
type answer int

const (
	unclear answer = iota
	yes
	no
)

// A verdict is a judge's answer, and its reason, which may be empty.
type verdict struct {
	answer answer
	reason string
}

var (
	errNoVerdict     = errors.New("the judge has given no verdict of yes or no")
	errContradiction = errors.New("the judge has said both yes and no")
)

// label is what announces a verdict, as in "Final verdict:" or "So my verdict is".
const label = `(?:(?:so|therefore|thus|overall),? )?(?:(?:the|my|final|overall) )*(?:verdict[*_]*(?: is\b:?| ?[:=–—-]|$)|answer[*_]* ?:)`

var (
	thinking    = regexp.MustCompile(`(?s)^\s*<think>.*?(?:</think>|$)`)
	labelled    = regexp.MustCompile(`(?i)^` + label + `\s*(.*)$`)
	opening     = regexp.MustCompile(`(?i)^(?:yes|no)(?:[.,;:!] | ?[–—]| - )`)
	yesOrNo     = regexp.MustCompile(`(?i)\b(?:yes|no)\b`)
	reservation = regexp.MustCompile(`(?i)\b(?:but|however|although|though)\b`)
	reasonLabel = regexp.MustCompile(`(?i)^[#*_\s]*(?:reason|reasoning|explanation)[*_]*(?::[*_]*|\n)\s*`)
	jsonEnding  = regexp.MustCompile(`(?s)^(|.*?\n)(\{.*\})$`)

	// stated matches an answer that stands alone, or that punctuation sets off from what follows.
	// That leaves out "no problem", "yes or no" and "yes/no".
	stated = regexp.MustCompile(`(?i)^[\s"'“‘(\[\p{So}\x{fe0f}]*(yes|no|pass|passed|fail|failed|true|false)["'”’)\]]?` +
		`(?:[^\pL\pN?]*$|(?:[.,;:!] | ?[–—] ?| - | \()(.*))`)
	// secondThought matches an answer that is a clause of its own, as in "Yes, and no."
	secondThought = regexp.MustCompile(`(?i)(?:^|[.,;] |\b(?:and|or|but|actually|mean|verdict:) )(yes|no)(?:[.,;!)]|$)`)
)

// parseVerdict reads a reply. All the statements of a verdict in it must agree.
func parseVerdict(reply string) (verdict, error) {
	reply = withoutLastFence(strings.TrimSpace(thinking.ReplaceAllString(reply, "")))
	prose, final, hasJSON := cutJSONVerdict(reply)
	answers, reason := statementsIn(splitLines(prose))
	if hasJSON {
		answers, reason = append(answers, final.answer), strings.TrimSpace(reason+"\n"+final.reason)
	}
	if len(answers) == 0 {
		return verdict{}, errNoVerdict
	}
	for _, a := range answers {
		if a == unclear {
			return verdict{}, errNoVerdict
		}
		if a != answers[0] {
			return verdict{}, errContradiction
		}
	}
	return verdict{answers[0], reasonLabel.ReplaceAllString(reason, "")}, nil
}

// cutJSONVerdict takes from the end of a reply an object that has a member named verdict. The
// prose is what comes before that, or the whole reply if there is none.
func cutJSONVerdict(reply string) (prose string, v verdict, found bool) {
	match := jsonEnding.FindStringSubmatch(reply)
	if match == nil || announcesQuotation(match[1]) {
		return reply, v, false
	}
	var object struct{ Verdict, Reason, Reasoning any }
	if json.Unmarshal([]byte(match[2]), &object, json.MatchCaseInsensitiveNames(true)) != nil || object.Verdict == nil {
		return reply, v, false
	}
	switch given := object.Verdict.(type) {
	case string:
		v.answer, _ = readAnswer(given)
	case bool:
		v.answer = answerOf(strconv.FormatBool(given))
	}
	if v.reason, _ = object.Reason.(string); v.reason == "" {
		v.reason, _ = object.Reasoning.(string)
	}
	return match[1], v, true
}

// statementsIn returns the answer of each statement of a verdict, and the rest of the text. A
// statement is a line with a label, a first or last line that is only an answer, or a "Yes," or a
// "No," at the very start that no "but" takes back.
//
// A quotation is no statement. But one in the last line, where the verdict belongs, may have been
// mistaken for a quotation, so it must agree with the others.
func statementsIn(lines []line) (answers []answer, rest string) {
	var kept []string
	for i, l := range lines {
		text := plain(l.text)
		match := labelled.FindStringSubmatch(text)
		if match != nil {
			text = match[1]
		}
		a, after := readAnswer(text)
		isFirst, isLast := i == 0, i == len(lines)-1
		hasLabel := match != nil && (a != unclear || strings.Contains(strings.ToLower(l.text), "verdict"))
		// A last line such as "failed" or "true" may as well be what a tool has returned.
		isBare := a != unclear && after == "" && (isFirst || isLast && yesOrNo.MatchString(text))
		mustAgree := isLast && len(answers) > 0
		switch {
		case l.isQuoted && !mustAgree:
		case hasLabel || isBare:
			answers = append(answers, a)
			l.text = after
		case isFirst && opening.MatchString(text) && !reservation.MatchString(text):
			answers = append(answers, a)
		}
		if l.text != "" {
			kept = append(kept, l.text)
		}
	}
	return answers, strings.Join(kept, "\n")
}

// readAnswer reads the answer that a text starts with, and returns the words after it.
func readAnswer(text string) (_ answer, after string) {
	match := stated.FindStringSubmatch(text)
	if match == nil {
		return unclear, ""
	}
	a := answerOf(match[1])
	for _, other := range secondThought.FindAllStringSubmatch(match[2], -1) {
		if answerOf(other[1]) != a {
			return unclear, ""
		}
	}
	return a, match[2]
}

func answerOf(word string) answer {
	switch strings.ToLower(word) {
	case "yes", "pass", "passed", "true":
		return yes
	default:
		return no
	}
}
