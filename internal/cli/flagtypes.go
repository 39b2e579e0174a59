package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// The types of this file implement pflag.Value.

// A count is a flag for a whole number with a lower bound.
type count struct {
	n     *int
	least int
}

func (c count) Type() string   { return "N" }
func (c count) String() string { return strconv.Itoa(*c.n) }

func (c count) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || int(n) < c.least {
		return fmt.Errorf("must be a whole number from %d to %d", c.least, math.MaxInt32)
	}
	*c.n = int(n)
	return nil
}

// A single is a flag for a text that can be given only once. pflag's own would silently
// keep the last, which misleads where someone might expect the flag to be repeatable.
type single struct{ text *string }

func (single) Type() string     { return "string" }
func (s single) String() string { return *s.text }

func (s single) Set(text string) error {
	if *s.text != "" && *s.text != text {
		return errors.New("can be given only once")
	}
	*s.text = text
	return nil
}

// A duration is a flag for a time with a lower bound.
type duration struct {
	d     *time.Duration
	least time.Duration
}

func (d duration) Type() string   { return "TIME" }
func (d duration) String() string { return d.d.String() }

func (d duration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed < d.least {
		return fmt.Errorf("must be a duration such as 30s, of at least %s", d.least)
	}
	*d.d = parsed
	return nil
}

// An age is a flag for a long time, which may be given in days. Unset, it is 0.
type age struct{ d *time.Duration }

func (age) Type() string   { return "AGE" }
func (age) String() string { return "" }

func (a age) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if number, found := strings.CutSuffix(text, "d"); found {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		parsed = time.Duration(days) * 24 * time.Hour
	}
	// The bound also catches 6m, from someone who means months.
	if err != nil || parsed < time.Hour {
		return errors.New("must be days such as 30d, or hours such as 12h, of at least 1h")
	}
	*a.d = parsed
	return nil
}
