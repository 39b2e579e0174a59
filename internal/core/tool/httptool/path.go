package httptool

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// placeholder matches the place of an argument in a path, such as {id}.
var placeholder = regexp.MustCompile(`\{[^{}]+\}`)

// EditSegment returns a segment of a URL's path with each placeholder replaced by what
// argument returns for its name, and each piece of text around them by what literal returns
// for it. References to secrets stay as they are.
func EditSegment(segment string, literal, argument func(string) string) string {
	return secret.EditLiterals(segment, func(text string) string {
		var edited strings.Builder
		done := 0
		for _, span := range placeholder.FindAllStringIndex(text, -1) {
			edited.WriteString(literal(text[done:span[0]]))
			edited.WriteString(argument(text[span[0]+1 : span[1]-1]))
			done = span[1]
		}
		return edited.String() + literal(text[done:])
	})
}

// Placeholders returns the names that stand in single braces in text, in order.
func Placeholders(text string) (names []string) {
	drop := func(string) string { return "" }
	EditSegment(text, drop, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// PathArguments returns the names of the arguments that the URL's path has a place for.
func (t Target) PathArguments() (names []string) {
	for _, part := range secret.URLParts(t.URL) {
		if part.InPath() {
			names = append(names, Placeholders(part.Written)...)
		}
	}
	return names
}

// address returns the URL with the arguments and the secrets of its path filled in. The
// arguments go in escaped, so that none can be read as a reference to a secret.
func (t Target) address(arguments rawjson.Object, secretValue func(name string) string) (address string, firstErr error) {
	address = secret.EditURL(t.URL, func(part secret.Part) string {
		if !part.InPath() {
			return part.Written
		}
		segment, err := fillSegment(part.Written, arguments)
		firstErr = cmp.Or(firstErr, err)
		return secret.Expand(segment, func(name string) string { return part.Escape(secretValue(name)) })
	})
	return address, firstErr
}

// fillSegment puts the arguments into one segment of a path. Its error is a *tool.Failure.
func fillSegment(template string, arguments rawjson.Object) (string, error) {
	names := Placeholders(template)
	segment := EditSegment(template, escapeLiteral, func(name string) string {
		return secret.QueryEscape(document.AsText(arguments.Get(name))) // which, unlike a path's own escaping, covers : and =
	})
	for _, name := range names {
		// The text beside an argument could complete its dots, so the whole is checked too.
		if err := cmp.Or(validatePathArgument(arguments.Get(name)), ValidateSegment(segment)); err != nil {
			return "", &tool.Failure{Kind: tool.Refused, Rejected: true, Message: fmt.Sprintf("the argument %q %v", name, err)}
		}
	}
	return segment, nil
}

func validatePathArgument(value jsontext.Value) error {
	if !slices.Contains([]jsontext.Kind{'"', '0', 't', 'f'}, value.Kind()) {
		return errors.New("is part of the path, and must be text, a number or a boolean")
	}
	return ValidateSegment(secret.QueryEscape(document.AsText(value)))
}

// unsendable matches the characters that a path cannot hold unescaped.
var unsendable = regexp.MustCompile(`[^\w.~!$&'()*+,;=:@\[\]%-]`)

// escapeLiteral escapes what the author of a path has not, such as a space. If any were left,
// net/url would encode the whole path anew, and send an argument's slashes as slashes.
func escapeLiteral(text string) string {
	return unsendable.ReplaceAllStringFunc(text, secret.QueryEscape)
}
