package rows

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

func (t *Table) openJSON(file textFile) error {
	t.keys = &keyIndex{limits: t.limits, columns: map[string]int{}}
	if t.Format = jsonFormat(file, t.Format); t.Format == JSON {
		t.records = jsonList(file, t.keys)
	} else {
		t.records = jsonLines(file, t.keys)
	}
	return nil
}

// jsonFormat tells JSON from JSON Lines by the file's start, as people give either name to both.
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
	for _, member := range rawjson.ParseObject(first) {
		if member.Value.Kind() == '[' && (member.Name == "rows" || listOfObjects.Match(member.Value)) {
			return named
		}
	}
	return JSONL
}

var listOfObjects = regexp.MustCompile(`^\[\s*\{`)

// nextFilled returns the next line of JSON Lines that is not blank, or "" at the end and after a failure.
func (l *lineReader) nextFilled() string {
	for line, ok := l.next(); ok; line, ok = l.next() {
		// Files that were joined have a mark in the middle.
		if line = strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark)); line != "" && !isFence(line) {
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
	if mended, err := jsontext.AppendFormat(nil, value, jsontext.AllowInvalidUTF8(true)); err == nil {
		return mended
	}
	return value
}

func jsonLines(file textFile, keys *keyIndex) records {
	return recordsOf(func(emit func(record) bool) error {
		for lines := file.lines(); ; {
			line := lines.nextFilled()
			if line == "" {
				return lines.err
			}
			cells, err := keys.cells(jsontext.Value(line))
			if err != nil || !emit(record{line: lines.number, cells: cells}) {
				return fault.AtLine(lines.number, err)
			}
		}
	})
}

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
			if !file.charset.decoded(value) {
				return fault.At("rows", i, file.charset.mismatch())
			}
			cells, err := keys.cells(value)
			if err != nil || !emit(record{line: i + 1, cells: cells}) {
				return fault.At("rows", i, err)
			}
		}
		return listFault(file, leaveList(decoder))
	})
}

const linesAdvice = "in JSON Lines, each object is on a line of its own"

var errNoList = malformed(`the JSON must be a list of objects, or {"rows": [...]}; %s`, linesAdvice)

// enterList moves to the first row.
func enterList(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err == nil && token.Kind() == '{' {
		for token, err = decoder.ReadToken(); token.Kind() == '"'; token, err = decoder.ReadToken() {
			if token.String() == "rows" {
				token, err = decoder.ReadToken()
				break
			}
			if err := decoder.SkipValue(); err != nil {
				return err
			}
		}
	}
	if err == nil && token.Kind() != '[' {
		return errNoList
	}
	return err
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

// listFault makes a fault of a decoder's error.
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
		return fault.AtLine(lineAt(file, syntax.ByteOffset), malformed("not valid JSON: %v%s", syntax.Err, likelyCause(syntax.Err)))
	default:
		return err
	}
}

// likelyCause puts in words the slips that a decoder knows only by their character.
func likelyCause(err error) string {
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

func lineAt(file textFile, offset int64) int {
	text, line := bufio.NewReader(io.LimitReader(file.reader(), offset)), 1
	for c, err := text.ReadByte(); err == nil; c, err = text.ReadByte() {
		if c == '\n' {
			line++
		}
	}
	return line
}

// A keyIndex makes a column of each key that any row has.
type keyIndex struct {
	limits  Limits
	names   []string
	columns map[string]int
	size    int // of the names
	decoder jsontext.Decoder
}

func (k *keyIndex) cells(row jsontext.Value) ([]cell, error) {
	row = withWholeCharacters(row)
	// The check that can say what is wrong is the slower one.
	if !row.IsValid() || bytes.Count(row, []byte("{"))+bytes.Count(row, []byte("[")) > k.limits.MaxDepth {
		if err := checkJSON(row, k.limits); err != nil {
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

func (k *keyIndex) column(key string) (int, error) {
	if column, ok := k.columns[key]; ok {
		return column, nil
	}
	if len(k.names) == maxColumns {
		return 0, tooManyColumns()
	}
	if k.size += len(key); k.size > k.limits.MaxRowBytes {
		return 0, k.limits.rowTooLarge()
	}
	k.columns[key] = len(k.names)
	k.names = append(k.names, key)
	return len(k.names) - 1, nil
}

// checkJSON returns a fault, with no line, unless text is one JSON value.
func checkJSON(text jsontext.Value, limits Limits) error {
	_, err := document.ParseJSON(text, document.Limits{MaxBytes: len(text), MaxDepth: limits.MaxDepth})
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		cause := likelyCause(err) // which document may have named too
		return &fault.Error{Kind: problem.Kind, Field: problem.Field, Message: strings.TrimSuffix(problem.Message, cause) + cause}
	}
	if !text.IsValid() {
		return malformed("not valid JSON: text follows the value")
	}
	return nil
}
