package tool

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// maxReportedViolations keeps the message short enough for a model to act on.
const maxReportedViolations = 20

// describeViolations turns a validation error into one line that lists each broken rule with
// its path, in a stable order. A property that has an entry in aliases, which may be nil, is
// called by its alias.
func describeViolations(err error, aliases map[string]string) string {
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err.Error()
	}
	writer := violationWriter{printer: message.NewPrinter(language.English), aliases: aliases}
	violations := writer.append(nil, root)
	slices.Sort(violations)
	violations = slices.Compact(violations)
	if more := len(violations) - maxReportedViolations; more > 0 {
		violations = append(violations[:maxReportedViolations], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(violations, "; ")
}

// A violationWriter words the validator's errors, with properties under the names that the
// model knows.
type violationWriter struct {
	printer *message.Printer
	aliases map[string]string
}

// append adds a line for each leaf of the error's tree. The inner nodes only group them.
func (w violationWriter) append(violations []string, err *jsonschema.ValidationError) []string {
	if len(err.Causes) == 0 {
		path := strings.Join(w.names(err.InstanceLocation), "/")
		return append(violations, "at /"+path+": "+w.aliased(err.ErrorKind).LocalizedString(w.printer))
	}
	for _, cause := range err.Causes {
		violations = w.append(violations, cause)
	}
	return violations
}

// aliased returns a violation with aliases for the properties that it names.
func (w violationWriter) aliased(violation jsonschema.ErrorKind) jsonschema.ErrorKind {
	switch f := violation.(type) {
	case *kind.Required:
		return &kind.Required{Missing: w.names(f.Missing)}
	case *kind.Dependency:
		return &kind.Dependency{Prop: w.name(f.Prop), Missing: w.names(f.Missing)}
	case *kind.DependentRequired:
		return &kind.DependentRequired{Prop: w.name(f.Prop), Missing: w.names(f.Missing)}
	default:
		return violation
	}
}

func (w violationWriter) name(own string) string { return cmp.Or(w.aliases[own], own) }

func (w violationWriter) names(own []string) []string {
	names := make([]string, len(own))
	for i, name := range own {
		names[i] = w.name(name)
	}
	return names
}
