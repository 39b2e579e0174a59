package rows

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// A Type is what an Input's cells are converted to.
type Type string

// The Types.
const (
	Text      Type = ""         // as typed, so 007 stays 007; from JSON, any value as it is
	Number    Type = "number"   // a JSON number with the cell's digits
	Boolean   Type = "boolean"  // true or false
	DateTime  Type = "datetime" // an RFC 3339 date, or date and time
	JSONValue Type = "json"     // the JSON in the cell
	File      Type = "file"     // as Text, for the caller to find the file by; an empty cell is null
)

// An inputReader takes one input's value from each record.
type inputReader struct {
	Input
	table   *Table
	columns []int // those that match the input; it can be read only if there is exactly one
}

// missing reports whether the user has yet to choose the input's column, because several match it, or
// because none does and it needs one.
func (in *inputReader) missing() bool {
	if len(in.columns) == 0 {
		return !in.Optional || in.Column != ""
	}
	return len(in.columns) > 1
}

// read returns the input's value in a record. A fault names neither the line nor the column, which the
// caller adds.
func (in *inputReader) read(r record) (jsontext.Value, error) {
	var c cell
	if len(in.columns) > 0 {
		c = r.find(in.columns[0])
	}
	switch {
	case c.problem != "":
		return nil, fault.Invalid("", "%s", c.problem)
	case !c.blank():
		return in.convert(c)
	case !in.Optional:
		return nil, fault.Invalid("", "has no value; fill it in, or %s", cmp.Or(in.IfEmpty, fmt.Sprintf("make the input %q optional", in.Name)))
	case in.Type == Text:
		return jsontext.Value(`""`), nil
	default:
		return jsontext.Value("null"), nil
	}
}

// convert returns a cell that is not blank as the input's type.
func (in *inputReader) convert(c cell) (jsontext.Value, error) {
	fromJSON := in.table.isJSON()
	style := in.table.columns[c.column].style
	switch in.Type {
	case Number:
		if c.literal && c.value().Kind() == '0' {
			return c.value(), nil
		}
		number, err := style.number(c.text, !in.table.commaLocale)
		return jsontext.Value(number), err
	case Boolean:
		return boolean(c.text)
	case DateTime:
		date, err := style.date(c.text)
		return rawjson.Quote(date), err
	case JSONValue:
		if !fromJSON {
			return embeddedJSON(c.text, in.table.limits)
		}
	case Text, File:
		c.literal = c.literal && fromJSON // a workbook's number becomes text, and JSON's stays a number
	}
	return c.value(), nil
}

func boolean(text string) (jsontext.Value, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	// After the English words come those that Excel saves in other languages.
	case "true", "t", "yes", "y", "on", "1", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar":
		return jsontext.Value("true"), nil
	case "false", "f", "no", "n", "off", "0", "falsch", "faux", "falso", "onwaar":
		return jsontext.Value("false"), nil
	default:
		return nil, fault.Invalid("", "%s is not true or false; write true, false, yes, no, 1 or 0", excerpt(text))
	}
}

// embeddedJSON reads the JSON in a cell. Bare words are a string, as that is how
// one is exported, but what starts like an object or a list must be one.
func embeddedJSON(text string, limits Limits) (jsontext.Value, error) {
	value := withWholeCharacters(jsontext.Value(strings.TrimSpace(text)))
	isContainer := value.Kind() == '{' || value.Kind() == '['
	if !isContainer && !value.IsValid() {
		return rawjson.Quote(text), nil
	}
	if err := validateJSON(value, limits); err != nil {
		return nil, err
	}
	err := value.Compact()
	return value, err
}
