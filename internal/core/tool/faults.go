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

const maxReportedFaults = 20

// describeFaults lists the leaves of a validation error in a stable order. A property
// that has one of the aliases, which may be nil, is called by that.
func describeFaults(err error, aliases map[string]string) string {
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err.Error()
	}
	faults := faultWriter{message.NewPrinter(language.English), aliases}.append(nil, root)
	slices.Sort(faults)
	faults = slices.Compact(faults)
	if more := len(faults) - maxReportedFaults; more > 0 {
		faults = append(faults[:maxReportedFaults], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(faults, "; ")
}

type faultWriter struct {
	printer *message.Printer
	aliases map[string]string
}

func (w faultWriter) append(faults []string, err *jsonschema.ValidationError) []string {
	if len(err.Causes) == 0 {
		path := strings.Join(w.names(err.InstanceLocation), "/")
		return append(faults, "at /"+path+": "+w.aliased(err.ErrorKind).LocalizedString(w.printer))
	}
	for _, cause := range err.Causes {
		faults = w.append(faults, cause)
	}
	return faults
}

// aliased returns a fault with aliases for the properties that it names.
func (w faultWriter) aliased(fault jsonschema.ErrorKind) jsonschema.ErrorKind {
	switch f := fault.(type) {
	case *kind.Required:
		return &kind.Required{Missing: w.names(f.Missing)}
	case *kind.Dependency:
		return &kind.Dependency{Prop: w.name(f.Prop), Missing: w.names(f.Missing)}
	case *kind.DependentRequired:
		return &kind.DependentRequired{Prop: w.name(f.Prop), Missing: w.names(f.Missing)}
	default:
		return fault
	}
}

func (w faultWriter) name(own string) string { return cmp.Or(w.aliases[own], own) }

func (w faultWriter) names(own []string) []string {
	names := make([]string, len(own))
	for i, name := range own {
		names[i] = w.name(name)
	}
	return names
}
