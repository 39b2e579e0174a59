package prompt

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// A template is text with {{variables}}. The web app reads templates by the same rules,
// and both are tested against testdata/templates.json.
var (
	tagPattern  = regexp.MustCompile(`\{\{[^{}]*\}\}`)
	quotedIndex = regexp.MustCompile(`\[\s*(?:"[^"]*"|'[^']*')\s*\]`)
	onlyWords   = regexp.MustCompile(`^(?:[\pL\pM\pN\pZ\p{Pd}\p{Cf}\s_.\[\]]|\pL['’])*$`)
	anyLetter   = regexp.MustCompile(`[\pL_]`)
)

// A tag is a pair of double braces in a template, and the backslashes before it.
type tag struct {
	backslashes int
	text        string // with its braces
}

// isEscaped reports whether the tag stands for its own text. Of the backslashes
// before a tag, each two stand for one, and an odd one escapes it.
func (t tag) isEscaped() bool { return t.backslashes%2 == 1 }

// name returns the words between the braces, or "" if anything else is there, as in {{#each}}.
func (t tag) name() string {
	inside := t.text[2 : len(t.text)-2]
	words := quotedIndex.ReplaceAllString(inside, "") // a quoted key may hold any character
	if !onlyWords.MatchString(words) || !anyLetter.MatchString(words) {
		return ""
	}
	return singleSpaced(inside)
}

func (t tag) isSecret() bool { return strings.HasPrefix(t.name(), "secrets.") }

// escaped returns what a template must hold to send the tag as it is written.
func (t tag) escaped() string {
	if t.backslashes == 0 && t.name() == "" {
		return t.text
	}
	return strings.Repeat(`\`, 2*t.backslashes+1) + t.text
}

// filled returns what is sent for the tag: the value of its variable, or else its own
// text. A reference to a secret is not a variable, and stays as text.
func (t tag) filled(value func(name string) string) string {
	backslashes := strings.Repeat(`\`, t.backslashes/2)
	name := t.name()
	if name == "" || t.isEscaped() || t.isSecret() {
		return backslashes + t.text
	}
	return backslashes + value(name)
}

// singleSpaced trims a variable's name, and makes each run of white space in it one space.
func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// replaceTags replaces each tag together with its backslashes. It makes one pass, so
// braces in a replacement stay text and a value cannot bring in another variable.
func replaceTags(template string, replace func(tag) string) string {
	var out strings.Builder
	rest := template
	for at := tagPattern.FindStringIndex(rest); at != nil; at = tagPattern.FindStringIndex(rest) {
		before := strings.TrimRight(rest[:at[0]], `\`)
		out.WriteString(before)
		out.WriteString(replace(tag{backslashes: at[0] - len(before), text: rest[at[0]:at[1]]}))
		rest = rest[at[1]:]
	}
	if len(rest) == len(template) {
		return template
	}
	return out.String() + rest
}

// SoleVariable returns the name of the variable that is all of a template, or "".
func SoleVariable(template string) string {
	if template == "" || tagPattern.FindString(template) != template {
		return ""
	}
	return FirstVariable(template)
}

// FillText returns the template with each variable replaced by its value, and its escapes
// undone.
func FillText(template string, value func(name string) string) string {
	return replaceTags(template, func(t tag) string { return t.filled(value) })
}

// FillJSON is FillText for a template of JSON. If that is valid JSON, each of its strings
// is filled in by itself. Otherwise, as in {"count": {{n}}}, it is filled in as a whole,
// with each value escaped so that it cannot end a string.
func FillJSON(template string, value func(name string) string) string {
	if jsontext.Value(template).IsValid() {
		return replaceStrings(template, func(literal jsontext.Value) string { return FillText(document.AsText(literal), value) })
	}
	return FillText(template, func(name string) string {
		quoted := rawjson.Quote(value(name))
		return string(quoted[1 : len(quoted)-1])
	})
}

// replaceStrings gives each string of valid JSON the text that replace returns for it.
// One whose text stays the same keeps its spelling.
func replaceStrings(text string, replace func(literal jsontext.Value) string) string {
	return rawjson.ReplaceStrings(text, func(literal jsontext.Value) jsontext.Value {
		if replaced := replace(literal); replaced != document.AsText(literal) {
			return rawjson.Quote(replaced)
		}
		return literal
	})
}

// VariablesIn returns the names of a template's variables, as often as it has each.
func VariablesIn(template string) (names []string) {
	FillText(template, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// FirstVariable returns the name of the first variable in a template, or "" if it needs no value.
func FirstVariable(template string) string { return cmp.Or(VariablesIn(template)...) }

func hasVariables(template string) bool { return FirstVariable(template) != "" }

// secretIn returns the first reference to a secret that a template would send as text, or "".
func secretIn(template string) (reference string) {
	replaceTags(template, func(t tag) string {
		if reference == "" && t.isSecret() && !t.isEscaped() {
			reference = t.text
		}
		return ""
	})
	return reference
}
