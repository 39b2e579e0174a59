package prompt

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

var (
	// urlSections splits any text as a URL: its scheme and host, its path, its query and its fragment.
	urlSections = regexp.MustCompile(`(?s)^((?:[^/?#]*//)?[^/?#]*)([^?#]*)([^#]*)(.*)$`)
	inBraces    = regexp.MustCompile(`\{+[^{}]*\}*`)
)

// validateURL refuses a URL that calls could not be sent to, or that has a placeholder
// which nothing would fill in.
func validateURL(text string) error {
	sections := urlSections.FindStringSubmatch(text)
	origin, path, query, fragment := sections[1], sections[2], sections[3], sections[4]
	if found := inBraces.FindString(origin); found != "" {
		return fault.Invalid("url", "cannot hold %.100s in its scheme, host or port, which are fixed; an argument can stand in its path", found)
	}
	if found := inBraces.FindString(fragment); found != "" && query == "" {
		return fault.Invalid("url", "cannot hold %.100s after a #, as that part is not sent", found)
	}
	if _, err := egress.ParseURL(text); err != nil {
		return fault.Invalid("url", "%v", err)
	}
	for segment := range strings.SplitSeq(path, "/") {
		if err := validateBraces(segment); err != nil {
			return err
		}
	}
	return validateOnlySecrets("url", query+fragment)
}

// validateBraces refuses braces in a segment of a path that are neither an argument's place
// nor a reference to a secret.
func validateBraces(segment string) error {
	segment = secret.Expand(segment, func(string) string { return "-" })
	if found := tagPattern.FindString(segment); found != "" {
		return fault.Invalid("url", "cannot hold the variable %.100s; for an argument, write {%.100s}", found, strings.Trim(found, "{ }"))
	}
	literals := httptool.EditSegment(segment, func(text string) string { return text }, func(string) string { return "" })
	if strings.Contains(literals, "{") {
		return fault.Invalid("url", "has a { in its path that opens no argument, as in {id}; to send a brace, write %%7B")
	}
	return nil
}

// validateArguments compares a valid request with its tool's schema. Each argument in the
// path must have a value that fits there in every call, and no argument may be named in a
// way that would be sent as text.
func (r *Request) validateArguments(parameters jsontext.Value) error {
	schema := rawjson.ParseObject(parameters)
	properties := rawjson.ParseObject(schema.Get("properties"))
	required := rawjson.ParseList[string](schema.Get("required"))
	for _, name := range r.target().PathArguments() {
		switch unfit := typeUnfitForPath(properties.Get(name)); {
		case properties.Get(name) == nil:
			return fault.Invalid("url", "has {%.100s}, which is not among the properties of the tool's parameters", name)
		case !slices.Contains(required, name):
			return fault.Invalid("url", "has {%.100s}, so the tool's parameters must list it as required", name)
		case unfit != "":
			return fault.Invalid("url", "has {%.100s}, whose type must be string, number, integer or boolean, and not %s", name, unfit)
		}
	}
	var err error
	for _, part := range secret.URLParts(r.URL) {
		err = cmp.Or(err, validateNotMisplaced("url", part, properties))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Query)) {
		part := secret.Parameter(name, r.Query[name])
		err = cmp.Or(err, validateNotMisplaced(part.Place, part, properties))
	}
	return err
}

// typeUnfitForPath returns a type that a property's schema names and that a path cannot
// hold, or "". Where a schema names no type, each call's value is checked.
func typeUnfitForPath(property jsontext.Value) string {
	schema := rawjson.ParseObject(property)
	types := append(rawjson.ParseList[string](schema.Get("type")), document.AsText(schema.Get("type")))
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, branch := range rawjson.ParseList[jsontext.Value](schema.Get(keyword)) {
			types = append(types, typeUnfitForPath(branch))
		}
	}
	for _, unfit := range []string{"object", "array", "null"} {
		if slices.Contains(types, unfit) {
			return unfit
		}
	}
	return ""
}

// foreignPlaceholder matches a segment that names an argument as routers and shells do,
// such as :id, <id> or ${id}. A bare $ is not one, because OData has /$count.
var foreignPlaceholder = regexp.MustCompile(`^(?:[:<]|\$\{)([\w-]+)[>}]?(?:\.\w+)?$`)

// validateNotMisplaced refuses a part of a URL whose author clearly meant one of the
// properties to be filled in, where that would not happen.
func validateNotMisplaced(field string, part secret.Part, properties rawjson.Object) error {
	if part.InPath() {
		match := foreignPlaceholder.FindStringSubmatch(part.Written)
		if match != nil && properties.Get(match[1]) != nil {
			return fault.Invalid(field, "has %s, which is not how an argument is written; write {%s}", part.Written, match[1])
		}
		return nil
	}
	name := strings.Trim(part.Written, "{}")
	if part.Written == "{"+name+"}" && properties.Get(name) != nil {
		return fault.Invalid(field, "would send {%s} as it stands, because arguments are filled in only in the path; "+
			"leave it out, and a GET adds the argument to the query under its own name", name)
	}
	return nil
}
