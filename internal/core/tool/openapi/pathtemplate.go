package openapi

import (
	"regexp"
	"strings"
)

// placeholder matches a parameter in a path, or a variable in a server's URL.
var placeholder = regexp.MustCompile(`\{[^{}]+\}`)

// A pathTemplate lists the placeholders of an operation's path, such as {id}.
type pathTemplate struct {
	inPath []string // the names of those before any "?", in order
	// placeholders has every name. One that stands in a query, as in
	// /find?q={text}, maps to its key, and any other to "".
	placeholders map[string]string
}

// readPath fills in the route's path and query. What follows a # only tells
// two operations apart, and is not sent.
func readPath(path string, rt *route) pathTemplate {
	path, _, _ = strings.Cut(path, "#")
	path, query, _ := strings.Cut(path, "?")
	t := pathTemplate{placeholders: map[string]string{}}

	var fixed []string
	for pair := range strings.SplitSeq(query, "&") {
		if key, value, _ := strings.Cut(pair, "="); placeholder.MatchString(value) {
			t.placeholders[strings.Trim(value, "{}")] = key
		} else if pair != "" {
			fixed = append(fixed, escape(pair, keptInQuery+"=+"))
		}
	}
	rt.Query = strings.Join(fixed, "&")

	if path != "" && !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	var escaped strings.Builder
	done := 0
	for _, span := range placeholder.FindAllStringIndex(path, -1) {
		name := path[span[0]+1 : span[1]-1]
		t.inPath = append(t.inPath, name)
		t.placeholders[name] = ""
		escaped.WriteString(escape(path[done:span[0]], keptInPath) + "{" + name + "}")
		done = span[1]
	}
	rt.Path = escaped.String() + escape(path[done:], keptInPath)
	return t
}
