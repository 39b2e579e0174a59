package config

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/joho/godotenv"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// An environment is the variables of an entry of mcpServers, as they are written.
type environment struct {
	Env     map[string]*literal `json:"env"` // null removes a variable that envFile sets
	EnvFile string              `json:"envFile"`
}

// An input is a value that VS Code asks a person for.
type input struct {
	ID      string  `json:"id"`
	Default *string `json:"default"`
}

// A serverScope fills in what a placeholder can name in an entry of mcpServers,
// besides Toolroom's environment: the entry's own variables, inputs, and folders.
type serverScope struct {
	workspace
	expander   expander // whose server is this scope
	inputs     []input
	written    environment
	runsScript bool // an argument is for a shell, whose $NAME are its own

	unfilled map[string]string // the variables of env and envFile
	shadowed map[string]string // those of envFile that env has too
	filled   map[string]string // those of them that have been asked for
	filling  map[string]bool   // those that are being filled in now
}

func newServerScope(e expander, inputs []input, written environment) (*serverScope, error) {
	s := &serverScope{
		workspace: workspaceOf(e.dir, e.getenv),
		expander:  e,
		inputs:    inputs,
		written:   written,
		unfilled:  map[string]string{},
		shadowed:  map[string]string{},
		filled:    map[string]string{},
		filling:   map[string]bool{},
	}
	s.expander.server = s
	if written.EnvFile != "" {
		if err := s.readEnvFile(written.EnvFile); err != nil {
			return nil, fault.Under("envFile", err)
		}
	}
	for name, value := range written.Env {
		s.shadowed[name] = s.unfilled[name]
		delete(s.unfilled, name)
		if value != nil {
			s.unfilled[name] = string(*value)
		}
	}
	return s, nil
}

func (s *serverScope) readEnvFile(name string) error {
	path, err := s.expander.fill(name, serverReference)
	if err != nil {
		return err
	}
	path = s.path(path)
	text, err := document.ReadText(path, s.expander.maxBytes)
	if err != nil {
		return fault.Invalid("", "%v", err)
	}
	// The library would drop a $NAME that it does not know, even from a password, so it sees no $.
	variables, err := godotenv.UnmarshalBytes(bytes.ReplaceAll(text, []byte("$"), []byte{0}))
	_, hasUnnamed := variables[""]
	hasNUL := bytes.IndexByte(text, 0) >= 0
	if err != nil || hasUnnamed || hasNUL { // err itself would quote the file's secrets
		return fault.Invalid("", "%s has a line that is not NAME=VALUE, or a quote that is not closed", path)
	}
	for name, value := range variables {
		s.unfilled[name] = strings.ReplaceAll(value, "\x00", "$")
	}
	return nil
}

// resolve returns the value of what stands between ${ and }. The entry's own variables
// come before Toolroom's environment, which is the outer one, unless the reference
// starts with env:. ok is false for a reference that is left to the outer environment.
func (s *serverScope) resolve(reference string) (value string, ok bool, err error) {
	if id, isInput := strings.CutPrefix(reference, "input:"); isInput {
		value, err = s.input(id)
		return value, true, err
	}
	if parts := variableReference.FindStringSubmatch(reference); parts != nil {
		name := parts[2]
		prefersOuter := parts[1] != ""
		hasDefault := parts[3] != ""
		inOuter := s.expander.getenv(name) != ""
		takesOuter := prefersOuter && inOuter
		if s.has(name) && !takesOuter {
			value, err = s.variable(name)
			return value, value != "" || !hasDefault, err
		}
		if inOuter {
			return "", false, nil
		}
		if s.filling[name] && s.shadowed[name] != "" {
			return s.shadowed[name], true, nil
		}
	}
	value = s.predefined(reference)
	return value, value != "", nil
}

// has reports whether the entry sets a variable. It is false for one inside its own
// value, as in TOKEN: ${TOKEN}, which means the outer one.
func (s *serverScope) has(name string) bool {
	_, ok := s.unfilled[name]
	return ok && !s.filling[name]
}

// variable returns one of the entry's variables, which it fills in at its first use.
func (s *serverScope) variable(name string) (string, error) {
	if value, ok := s.filled[name]; ok {
		return value, nil
	}
	s.filling[name] = true
	defer delete(s.filling, name)
	value, err := s.expander.fill(s.unfilled[name], serverReference)
	s.filled[name] = value
	return value, err
}

// variables returns all of the entry's variables, filled in.
func (s *serverScope) variables() (map[string]string, error) {
	for _, name := range slices.Sorted(maps.Keys(s.unfilled)) {
		if _, err := s.variable(name); err != nil {
			return nil, fault.Under(s.fieldOf(name), err)
		}
	}
	if len(s.filled) == 0 {
		return nil, nil
	}
	return s.filled, nil
}

// fieldOf returns where a variable is set, for an error.
func (s *serverScope) fieldOf(name string) string {
	if s.written.Env[name] != nil {
		return "env." + name
	}
	return "envFile." + name
}

// requireUsed refuses a variable that no placeholder has used. It is for a server at a
// URL, which has no process to give variables to.
func (s *serverScope) requireUsed() error {
	const advice = "reaches no server at a URL; use it in a placeholder, such as ${NAME} in a header, or remove it"
	for _, name := range slices.Sorted(maps.Keys(s.written.Env)) {
		if _, used := s.filled[name]; !used {
			return fault.Invalid("env."+name, advice)
		}
	}
	if s.written.EnvFile != "" && len(s.filled) == 0 {
		return fault.Invalid("envFile", advice)
	}
	return nil
}

var notInAName = regexp.MustCompile(`[^A-Z0-9]`)

// InputPrefix starts the variables that stand in for what VS Code would ask a person.
const InputPrefix = "TOOLROOM_INPUT_"

// input returns the value of ${input:ID}: from the environment, or else the input's default.
func (s *serverScope) input(id string) (string, error) {
	name := InputPrefix + notInAName.ReplaceAllString(strings.ToUpper(id), "_")
	if s.expander.getenv(name) != "" {
		return s.expander.resolve("env:" + name)
	}
	for _, in := range s.inputs {
		if in.ID == id && in.Default != nil {
			return *in.Default, nil
		}
	}
	return "", fault.Invalid("", "${input:%s} is for a person to fill in; set the environment variable %s", id, name)
}

var (
	shellOption = regexp.MustCompile(`"(-[a-z]?c|/[cC]|-Command)"`)
	// onlyAVariable matches a text whose $NAME cannot be meant as it stands.
	onlyAVariable = regexp.MustCompile(`^(?:(?i:bearer|basic|token) |[\w-]+=)?\$\w+(?:/|$)`)
)

// hasScript reports whether a command's arguments give a shell a script to run.
func hasScript(args jsontext.Value) bool { return shellOption.Match(args) }

// resolveBare fills in a $NAME, which most clients take for text. So one that is
// not set stays as it is, unless it is all that its text says.
func (s *serverScope) resolveBare(match, text string) (string, error) {
	name := match[1:]
	isWhole := onlyAVariable.MatchString(text)
	isSet := s.has(name) || s.expander.getenv(name) != ""
	isScript := s.runsScript && !isWhole && strings.Contains(text, " ")
	switch {
	case isSet && !isScript:
		return s.expander.resolve(name)
	case isWhole:
		return "", fault.Invalid("", "the environment variable %s is not set; for the text itself, write $%s", name, match)
	default:
		return match, nil
	}
}
