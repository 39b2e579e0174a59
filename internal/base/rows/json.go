package rows

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

func (t *Table) openJSON(file textFile) error {
	t.keys = &keyIndex{limits: t.limits, columns: map[string]int{}}
	t.Format = jsonFormat(file, t.Format)
	if t.Format == JSON {
		t.records = jsonList(file, t.keys)
	} else {
		t.records = jsonLines(file, t.keys)
	}
	return nil
}

// jsonFormat tells JSON from JSON Lines by how the file starts, since people give either name to both.
// Where the start does not settle it, the format is the named one.
func jsonFormat(file textFile, named Format) Format {
	if jsontext.NewDecoder(file.limits.rowMeter(file.reader())).PeekKind() == '[' {
		return JSON
	}
	lines := file.lines()
	first := withWholeCharacters(jsontext.Value(lines.nextFilled()))
	if first.Kind() != '{' || !first.IsValid() {
		return named
	}
	if lines.nextFilled() != "" || lines.err != nil {
		return JSONL
	}
	// A lone object is a row, unless it looks like a wrapper around rows.
	if slices.ContainsFunc(rawjson.ParseObject(first), mayHoldRows) {
		return named
	}
	return JSONL
}

func mayHoldRows(member rawjson.Member) bool {
	if member.Name == "rows" {
		return member.Value.Kind() == '['
	}
	return listOfObjects.Match(member.Value)
}

var listOfObjects = regexp.MustCompile(`^\[\s*\{`)

// nextFilled returns the next line of JSON Lines that is not blank, or "" at the end and after a failure.
func (l *lineReader) nextFilled() string {
	for line, ok := l.next(); ok; line, ok = l.next() {
		// Files that were joined have a byte-order mark in the middle.
		line = strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark))
		if line != "" && !isFence(line) {
			return line
		}
	}
	return ""
}

// withWholeCharacters puts U+FFFD for an escape that is half of a character, such
// as \ud83d, which JavaScript leaves where it cuts a text. The value must be UTF-8.
func withWholeCharacters(value jsontext.Value) jsontext.Value {
	if !bytes.Contains(value, []byte(`\u`)) || value.IsValid() {
		return value
	}
	if repaired, err := jsontext.AppendFormat(nil, value, jsontext.AllowInvalidUTF8(true)); err == nil {
		return repaired
	}
	return value
}

// jsonLines returns the records of a file that has one object on each line.
func jsonLines(file textFile, keys *keyIndex) records {
	return recordsOf(func(emit func(record) bool) error {
		lines := file.lines()
		for {
			line := lines.nextFilled()
			if line == "" {
				return lines.err
			}
			cells, err := keys.cells(jsontext.Value(line))
			if err != nil {
				return fault.AtLine(lines.number, err)
			}
			if !emit(record{line: lines.number, cells: cells}) {
				return nil
			}
		}
	})
}

// jsonList returns the records of a file that is a list of objects, or {"rows": [...]}. A record's line is
// its position in the list, from 1.
func jsonList(file textFile, keys *keyIndex) records {
	return recordsOf(func(emit func(record) bool) error {
		meter := file.limits.rowMeter(file.reader())
		decoder := jsontext.NewDecoder(meter, jsontext.AllowInvalidUTF8(true)) // each row is checked below
		if err := enterList(decoder); err != nil {
			return listFault(file, err)
		}
		for i := 0; decoder.PeekKind() != ']'; i++ {
			meter.refill()
			value, err := decoder.ReadValue()
			if err != nil {
				return fault.At("rows", i, listFault(file, err))
			}
			if !file.charset.isValid(value) {
				return fault.At("rows", i, file.charset.mismatch())
			}
			cells, err := keys.cells(value)
			if err != nil {
				return fault.At("rows", i, err)
			}
			if !emit(record{line: i + 1, cells: cells}) {
				return nil
			}
		}
		return listFault(file, leaveList(decoder))
	})
}

const linesAdvice = "in JSON Lines, each object is on a line of its own"

var errNoList = malformed(`the JSON must be a list of objects, or {"rows": [...]}; %s`, linesAdvice)

// enterList moves the decoder from the start of the file to the first row.
func enterList(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '{' {
		if err := seekRows(decoder); err != nil {
			return err
		}
	}
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if token.Kind() != '[' {
		return errNoList
	}
	return nil
}

// seekRows moves the decoder from the start of an object to the value of its member rows.
func seekRows(decoder *jsontext.Decoder) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for {
		name, err := decoder.ReadToken()
		switch {
		case err != nil:
			return err
		case name.Kind() == '}':
			return errNoList
		case name.String() == "rows":
			return nil
		}
		if err := decoder.SkipValue(); err != nil {
			return err
		}
	}
}

// leaveList reads on from the last row, so that a file cut short is noticed.
func leaveList(decoder *jsontext.Decoder) error {
	for decoder.StackDepth() > 0 {
		if _, err := decoder.ReadToken(); err != nil {
			return err
		}
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return malformed("text follows the list of rows; %s", linesAdvice)
	}
	return nil
}

// listFault turns an error of jsonList's decoder into a fault. Nil, and a failure to read the file, are
// returned as they are.
func listFault(file textFile, err error) error {
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		return problem
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return errEmpty
	case errors.Is(err, io.ErrUnexpectedEOF):
		return malformed("not valid JSON: it ends too early")
	case ok:
		return fault.AtLine(lineAt(file, syntax.ByteOffset), syntaxFault(syntax))
	default:
		return err
	}
}

// syntaxAdvice returns a clause to append to a decoder's error if that names a character which betrays a
// common mistake, and otherwise "". The decoder gives the character only in its text.
func syntaxAdvice(err error) string {
	for start, cause := range map[string]string{
		"'`'":  "remove the Markdown fence",
		"'/'":  "JSON has no comments",
		"','":  "remove the comma after the last item",
		"'N'":  "write null for NaN or None",
		"'I'":  "JSON has no Infinity",
		`'\''`: "JSON has its text in double quotes",
	} {
		if strings.Contains(err.Error(), "invalid character "+start+" at start of") {
			return "; " + cause
		}
	}
	return ""
}

// lineAt returns the line that an offset in the file's text is on.
func lineAt(file textFile, offset int64) int {
	text := bufio.NewReader(io.LimitReader(file.reader(), offset))
	line := 1
	for c, err := text.ReadByte(); err == nil; c, err = text.ReadByte() {
		if c == '\n' {
			line++
		}
	}
	return line
}

// A keyIndex gives each key that any row of JSON has a column, in the order in which the keys first
// appear.
type keyIndex struct {
	limits  Limits
	names   []string
	columns map[string]int
	size    int // of the names
	decoder jsontext.Decoder
}

// cells validates one row, and returns a cell for each of its members.
func (k *keyIndex) cells(row jsontext.Value) ([]cell, error) {
	row = withWholeCharacters(row)
	// validateJSON can say what is wrong but is slow, so it sees only the rows that these quick tests suspect.
	mayBeTooDeep := bytes.Count(row, []byte("{"))+bytes.Count(row, []byte("[")) > k.limits.MaxDepth
	if mayBeTooDeep || !row.IsValid() {
		if err := validateJSON(row, k.limits); err != nil {
			return nil, err
		}
	}
	if row.Kind() != '{' {
		return nil, document.Expected("an object", row)
	}
	cells := make([]cell, 0, min(len(k.names), 16))
	k.decoder.Reset(bytes.NewBuffer(row))
	_, _ = k.decoder.ReadToken() // no read of a valid row fails
	for k.decoder.PeekKind() == '"' {
		key, _ := k.decoder.ReadToken()
		column, err := k.column(key.String())
		if err != nil {
			return nil, err
		}
		value, _ := k.decoder.ReadValue()
		cells = append(cells, cell{column: column, text: document.AsText(value), literal: value.Kind() != '"'})
	}
	return cells, nil
}

// column returns the column of a key, and adds one if the key is new.
func (k *keyIndex) column(key string) (int, error) {
	if column, ok := k.columns[key]; ok {
		return column, nil
	}
	if len(k.names) == maxColumns {
		return 0, tooManyColumns()
	}
	k.size += len(key)
	if k.size > k.limits.MaxRowBytes {
		return 0, k.limits.rowTooLarge()
	}
	k.columns[key] = len(k.names)
	k.names = append(k.names, key)
	return len(k.names) - 1, nil
}

// validateJSON returns a fault unless text is one JSON value within the limits. The fault has no line,
// since text is only a part of the file.
func validateJSON(text jsontext.Value, limits Limits) error {
	_, err := document.ParseJSON(text, document.Limits{MaxBytes: len(text), MaxDepth: limits.MaxDepth})
	problem, failed := errors.AsType[*fault.Error](err)
	if !failed {
		if !text.IsValid() {
			return malformed("not valid JSON: text follows the value")
		}
		return nil
	}
	// Rows have more kinds of common mistake than documents do, and the decoder's own error tells which.
	_, err = jsontext.NewDecoder(bytes.NewBuffer(text)).ReadValue()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntaxAdvice(syntax.Err) != "" {
		return fault.Under(problem.Field, syntaxFault(syntax))
	}
	return fault.AtLine(0, problem)
}

func syntaxFault(syntax *jsontext.SyntacticError) error {
	return malformed("not valid JSON: %v%s", syntax.Err, syntaxAdvice(syntax.Err))
}
