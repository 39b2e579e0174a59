package tool

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	maxCachedSchemaBytes = 4 << 20
	// The validator's time to compile grows with the square of this.
	maxSubschemas = 10_000
	schemaURL     = "toolroom:///parameters"
)

var errTooManyParts = fmt.Errorf("has more parts than the limit of %d", maxSubschemas)

// An invalidSchemaError is a schema that breaks the rules of its draft.
type invalidSchemaError struct{ faults string }

func (e *invalidSchemaError) Error() string { return "is not a valid JSON Schema: " + e.faults }

// A Schema is a tool's JSON Schema, ready to check arguments.
type Schema struct {
	JSON     jsontext.Value // as its author wrote it; empty if the tool takes nothing
	compiled *jsonschema.Schema
	maxDepth int
	compiler *Compiler // set if it is compiled only when needed
}

// A Compiler makes Schemas and remembers recent ones, as most runs use the same
// few. It is safe for concurrent use.
type Compiler struct {
	maxDepth int

	mu          sync.Mutex
	cache       map[string]*Schema
	cachedBytes int
}

// NewCompiler returns a Compiler whose schemas refuse arguments that nest deeper
// than maxDepth.
func NewCompiler(maxDepth int) *Compiler {
	return &Compiler{maxDepth: maxDepth, cache: map[string]*Schema{}}
}

// Compile reads a schema of any draft. It never loads a file or a URL.
func (c *Compiler) Compile(text jsontext.Value) (*Schema, error) {
	if len(text) == 0 {
		return &Schema{maxDepth: c.maxDepth}, nil
	}
	c.mu.Lock()
	schema, ok := c.cache[string(text)]
	c.mu.Unlock()
	if ok {
		return schema, nil
	}

	compiled, err := compile(text, c.maxDepth)
	if err != nil {
		return nil, err
	}
	schema = &Schema{JSON: text.Clone(), compiled: compiled, maxDepth: c.maxDepth}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cachedBytes += len(text); c.cachedBytes > maxCachedSchemaBytes {
		clear(c.cache)
		c.cachedBytes = len(text)
	}
	c.cache[string(text)] = schema
	return schema, nil
}

// Deferred returns the Schema of a text that has compiled before, and puts off
// compiling it again: a run may be offered hundreds of tools and call one.
func (c *Compiler) Deferred(text jsontext.Value) *Schema { return &Schema{JSON: text, compiler: c} }

func compile(text jsontext.Value, maxDepth int) (*jsonschema.Schema, error) {
	tree, err := parseTree(text, maxDepth)
	if err != nil {
		return nil, err
	}
	if subschemas(tree) > maxSubschemas {
		return nil, errTooManyParts
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(compilePattern)
	if err := compiler.AddResource(schemaURL, tree); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(schemaURL)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, &invalidSchemaError{describeFaults(invalid.Err, nil)}
	}
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("refers to %s, but a schema must stand alone", strings.TrimPrefix(outside.URL, "toolroom:///"))
	}
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), schemaURL, ""))
	}
	return compiled, nil
}

// subschemas counts the values of a tree that could be schemas.
func subschemas(tree any) (n int) {
	switch tree := tree.(type) {
	case bool:
		return 1
	case []any:
		for _, item := range tree {
			n += subschemas(item)
		}
	case map[string]any:
		n++
		for _, value := range tree {
			n += subschemas(value)
		}
	}
	return n
}

// Validate checks a call's arguments. The error names each fault and its path,
// in words for the model.
func (s *Schema) Validate(arguments jsontext.Value) error { return s.ValidateAliased(arguments, nil) }

// ValidateAliased is Validate for a model that knows some properties by aliases, which the error then uses.
func (s *Schema) ValidateAliased(arguments jsontext.Value, aliases map[string]string) error {
	if s.compiler != nil {
		compiled, err := s.compiler.Compile(s.JSON)
		if err != nil {
			return fmt.Errorf("the tool's schema %w", err)
		}
		return compiled.ValidateAliased(arguments, aliases)
	}
	tree, err := parseTree(arguments, s.maxDepth)
	if err != nil {
		return fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	if arguments.Kind() != '{' {
		return errors.New("the arguments must be a JSON object")
	}
	if s.compiled == nil {
		return nil
	}
	if !s.affordable(tree) {
		return fmt.Errorf("the arguments cannot be checked: %w", errTooMuchWork)
	}
	if err := s.compiled.Validate(tree); err != nil {
		return fmt.Errorf("the arguments do not match the tool's schema: %s", describeFaults(err, aliases))
	}
	return nil
}

// ValidateValue checks any JSON against a schema that Compile has returned. The
// error names each fault and its path.
func (s *Schema) ValidateValue(value jsontext.Value) error {
	tree, err := parseTree(value, s.maxDepth)
	if err != nil || s.compiled == nil {
		return err
	}
	if !s.affordable(tree) {
		return errTooMuchWork
	}
	if err := s.compiled.Validate(tree); err != nil {
		return errors.New(describeFaults(err, nil))
	}
	return nil
}
