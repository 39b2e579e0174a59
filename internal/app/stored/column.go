package stored

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// A column holds JSON, with values of one kind at known paths.
type column struct {
	table, name string
	key         string // the columns of the table's primary key, with commas between
	only        string // a condition on the rows; all by default
	project     string // an expression for a row's project; project_id by default
	holder      string // an expression for the id of the run, prompt or the like that a row is of; key's first column by default
	beside      string // an expression for other text that an editor needs
	// Each path is names with dots between. A * is every member or element, and
	// the empty path is the whole value.
	paths []string
}

// at returns the column with these paths.
func (c column) at(paths ...string) column {
	c.paths = paths
	return c
}

// below returns the column with a path that goes on from each of its own.
func (c column) below(rest string) column {
	paths := make([]string, len(c.paths))
	for i, path := range c.paths {
		paths[i] = strings.TrimPrefix(path+"."+rest, ".")
	}
	return c.at(paths...)
}

// A row is one value of a column.
type row struct {
	key                   []any
	scope                 auth.Scope
	holder, value, beside string
}

// An editor returns what a JSON value becomes.
type editor func(jsontext.Value) (jsontext.Value, error)

// rewrite calls edit with each object at the columns' paths, and stores those that it changes.
func rewrite[T any](p pass, columns []column, edit func(row, *T) error) error {
	for _, c := range columns {
		err := p.rewrite(c, func(r row) (jsontext.Value, error) {
			return editAll(jsontext.Value(r.value), c.paths, decoding(func(v *T) error { return edit(r, v) }))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// decoding makes an editor of objects. It passes over other values, such as the
// name that stands for a saved prompt, and keeps the bytes of what edit leaves alone.
func decoding[T any](edit func(*T) error) editor {
	lenient := json.JoinOptions(json.Deterministic(true), jsontext.AllowDuplicateNames(true))
	return func(value jsontext.Value) (jsontext.Value, error) {
		if value.Kind() != '{' {
			return value, nil
		}
		var v T
		if err := json.Unmarshal(value, &v, lenient); err != nil {
			return nil, err
		}
		before, err := json.Marshal(&v, lenient)
		if err != nil {
			return nil, err
		}
		if err := edit(&v); err != nil {
			return nil, err
		}
		after, err := json.Marshal(&v, lenient)
		if bytes.Equal(before, after) {
			return value, nil
		}
		return after, err
	}
}

func editAll(value jsontext.Value, paths []string, edit editor) (_ jsontext.Value, err error) {
	for _, path := range paths {
		if value, err = editAt(value, path, edit); err != nil {
			return nil, err
		}
	}
	return value, nil
}

// editAt edits the values at a path, of which there may be none.
func editAt(value jsontext.Value, path string, edit editor) (_ jsontext.Value, err error) {
	if path == "" {
		return edit(value)
	}
	name, rest, _ := strings.Cut(path, ".")
	if elements := rawjson.ParseList[jsontext.Value](value); elements != nil && name == "*" {
		for i := 0; i < len(elements) && err == nil; i++ {
			elements[i], err = editAt(elements[i], rest, edit)
		}
		return rawjson.EncodeList(elements...), err
	}
	members := rawjson.ParseObject(value)
	if members == nil {
		return value, nil
	}
	for i := 0; i < len(members) && err == nil; i++ {
		if name == "*" || name == members[i].Name {
			members[i].Value, err = editAt(members[i].Value, rest, edit)
		}
	}
	return members.Encode(), err
}
