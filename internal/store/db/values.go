package db

import (
	"database/sql"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

// NewID returns an id such as run_0193…. Ids with one prefix sort by age.
func NewID(prefix string) string {
	id := uuid.Must(uuid.NewV7())
	return prefix + "_" + hex.EncodeToString(id[:])
}

// FirstID returns a text that sorts after every id with the prefix that was made before t,
// and before every later one.
func FirstID(prefix string, t time.Time) string {
	return fmt.Sprintf("%s_%012x", prefix, max(0, t.UnixMilli()))
}

// Now returns the present time as precisely as the database keeps it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// Time adapts t to a column of Unix milliseconds, as an argument or for Scan.
// NULL is read as the zero time.
func Time(t *time.Time) TimeColumn { return TimeColumn{t} }

// A TimeColumn is made by Time.
type TimeColumn struct{ t *time.Time }

// Value implements driver.Valuer.
func (c TimeColumn) Value() (driver.Value, error) { return c.t.UnixMilli(), nil }

// Scan implements sql.Scanner.
func (c TimeColumn) Scan(src any) error {
	var millis sql.NullInt64
	err := millis.Scan(src)
	*c.t = time.Time{}
	if millis.Valid {
		*c.t = time.UnixMilli(millis.Int64).UTC()
	}
	return err
}

// JSON adapts v to a column of JSON text, as an argument or for Scan.
func JSON(v any) JSONColumn { return JSONColumn{v} }

// A JSONColumn is made by JSON.
type JSONColumn struct{ v any }

// Value implements driver.Valuer. Bytes that are not UTF-8 become U+FFFD, and
// NUL is escaped, so that any text can be stored in any database.
func (c JSONColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(c.v, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return string(text), err
}

// Scan implements sql.Scanner.
func (c JSONColumn) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("a JSON column holds %T", src)
	}
	if err := json.Unmarshal([]byte(text), c.v, jsontext.AllowDuplicateNames(true)); err != nil {
		return errors.New(err.Error()) // not wrapped, or Diagnose would take text that ends early for a lost connection
	}
	return nil
}
