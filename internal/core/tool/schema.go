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
	// maxCachedSchemaBytes is the text that a Compiler's cache may hold before it starts afresh.
	maxCachedSchemaBytes = 4 << 20
	// maxSubschemas bounds the time to compile, which grows with the square of their number.
	maxSubschemas = 10_000
	// schemaURL is the name that the validator requires a schema to have. Users never see it.
	schemaURL = "toolroom:///parameters"
)

var errTooManySubschemas = fmt.Errorf("has more parts than the limit of %d", maxSubschemas)

// An invalidSchemaError is a schema that breaks the rules of its draft.
type invalidSchemaError struct{ violations string }

func (e *invalidSchemaError) Error() string { return "is not a valid JSON Schema: " + e.violations }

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

// Compile reads a schema of any draft. It never loads a file or a URL. An empty text gives a
// schema that allows any object. The error is worded to follow the schema's name.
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
	c.cachedBytes += len(text)
	if c.cachedBytes > maxCachedSchemaBytes {
		clear(c.cache)
		c.cachedBytes = len(text)
	}
	c.cache[string(text)] = schema
	return schema, nil
}

// Deferred returns the Schema of a text that has compiled before, and puts off
// compiling it again: a run may be offered hundreds of tools and call one.
func (c *Compiler) Deferred(text jsontext.Value) *Schema { return &Schema{JSON: text, compiler: c} }

// compile is Compile without the cache.
func compile(text jsontext.Value, maxDepth int) (*jsonschema.Schema, error) {
	tree, err := parseValue(text, maxDepth)
	if err != nil {
		return nil, err
	}
	if countSubschemas(tree) > maxSubschemas {
		return nil, errTooManySubschemas
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // it knows no scheme, so it loads nothing
	compiler.UseRegexpEngine(CompilePattern)
	if err := compiler.AddResource(schemaURL, tree); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(schemaURL)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, &invalidSchemaError{describeViolations(invalid.Err, nil)}
	}
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("refers to %s, but a schema must stand alone", strings.TrimPrefix(outside.URL, "toolroom:///"))
	}
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), schemaURL, ""))
	}
	return compiled, nil
}

// countSubschemas counts the values of a tree that could be schemas.
func countSubschemas(tree any) (n int) {
	switch tree := tree.(type) {
	case bool:
		return 1
	case []any:
		for _, item := range tree {
			n += countSubschemas(item)
		}
	case map[string]any:
		n++
		for _, value := range tree {
			n += countSubschemas(value)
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
	tree, err := parseValue(arguments, s.maxDepth)
	if err != nil {
		return fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	if arguments.Kind() != '{' {
		return errors.New("the arguments must be a JSON object")
	}
	if s.compiled == nil {
		return nil
	}
	if !s.withinCostLimit(tree) {
		return fmt.Errorf("the arguments cannot be checked: %w", errTooCostly)
	}
	if err := s.compiled.Validate(tree); err != nil {
		return fmt.Errorf("the arguments do not match the tool's schema: %s", describeViolations(err, aliases))
	}
	return nil
}

// ValidateValue checks any JSON against a schema that Compile has returned. The
// error names each fault and its path.
func (s *Schema) ValidateValue(value jsontext.Value) error {
	tree, err := parseValue(value, s.maxDepth)
	if err != nil {
		return err
	}
	if s.compiled == nil {
		return nil
	}
	if !s.withinCostLimit(tree) {
		return errTooCostly
	}
	if err := s.compiled.Validate(tree); err != nil {
		return errors.New(describeViolations(err, nil))
	}
	return nil
}
