// Package graph owns the pipeline document and its meaning. It stores nothing, and
// knows nothing of runs or people.
//
// A [Document] is a pipeline as people write it (document.go): inputs, and nodes that
// have fields. [Compile] validates one and returns a [Graph] (compile.go, field.go),
// which answers the questions that a task has on its way:
//
//   - Which nodes come before which, and which has a task passed? (graph.go, path.go)
//   - Does a value fit a field, and what is its stored form? (value.go)
//   - Where does a gate send a task? (gate.go, gatenames.go)
//
// [RenamesBetween] relates the names in two versions of one pipeline (renames.go).
package graph
