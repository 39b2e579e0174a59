// Package rewrite edits JSON where the database stores it. Upgrades use it, and so does the
// removal of a key that was stored in clear.
//
// A [Column] says where values of one kind are, and a [Pass] goes through its rows and stores
// what an editor makes of them. prompts.go lists every place that has a prompt or a tool.
package rewrite

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// A Column is a column of a table that holds JSON, and the paths in that JSON at which
// values of one kind are. Its strings are SQL, and must never come from a user.
type Column struct {
	Table, Name string
	Key         string // the columns of the table's primary key, with ", " between

	// The rest of the SQL is optional.
	Only    string // a condition on the rows
	Project string // an expression for Row.Scope's project; project_id by default
	Holder  string // an expression for Row.Holder; Key's first column by default
	Beside  string // an expression for Row.Beside

	// Each path is names with dots between. A * is every member or element, and
	// the empty path is the whole value.
	Paths []string
}

// At returns the column with these paths.
func (c Column) At(paths ...string) Column {
	c.Paths = paths
	return c
}

// Below returns the column with each suffix added to each of its paths.
func (c Column) Below(suffixes ...string) Column {
	var paths []string
	for _, path := range c.Paths {
		for _, suffix := range suffixes {
			paths = append(paths, strings.TrimPrefix(path+"."+suffix, "."))
		}
	}
	return c.At(paths...)
}

// A Row is one value of a Column.
type Row struct {
	Scope  auth.Scope
	Holder string // the id of the run, pipeline or the like that the row belongs to
	Value  string
	Beside string // other text of the row that an editor needs

	key []any
}

// An Editor returns what a JSON value becomes.
type Editor func(jsontext.Value) (jsontext.Value, error)

// Objects calls edit with each object at the columns' paths, and stores those that it changes.
func Objects[T any](p Pass, columns []Column, edit func(Row, *T) error) error {
	for _, c := range columns {
		err := p.Rewrite(c, func(r Row) (jsontext.Value, error) {
			return EditAll(jsontext.Value(r.Value), c.Paths, Decoding(func(v *T) error { return edit(r, v) }))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Decoding makes an Editor that decodes an object for edit. It passes over other values, such as the
// name that stands for a saved prompt, and keeps the bytes of what edit leaves alone.
func Decoding[T any](edit func(*T) error) Editor {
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

// EditAll is EditAt for each of the paths.
func EditAll(value jsontext.Value, paths []string, edit Editor) (_ jsontext.Value, err error) {
	for _, path := range paths {
		if value, err = EditAt(value, path, edit); err != nil {
			return nil, err
		}
	}
	return value, nil
}

// EditAt edits the values at a path, of which there may be none.
func EditAt(value jsontext.Value, path string, edit Editor) (_ jsontext.Value, err error) {
	if path == "" {
		return edit(value)
	}
	name, below, _ := strings.Cut(path, ".")
	elements := rawjson.ParseList[jsontext.Value](value)
	if elements != nil && name == "*" {
		for i := range elements {
			if elements[i], err = EditAt(elements[i], below, edit); err != nil {
				return nil, err
			}
		}
		return rawjson.EncodeList(elements...), nil
	}
	members := rawjson.ParseObject(value)
	if members == nil {
		return value, nil
	}
	for i, member := range members {
		if name != "*" && name != member.Name {
			continue
		}
		if members[i].Value, err = EditAt(member.Value, below, edit); err != nil {
			return nil, err
		}
	}
	return members.Encode(), nil
}
