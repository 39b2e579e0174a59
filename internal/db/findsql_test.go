package db_test

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// looksLikeSQL also matches the pieces of a statement that is put together at
// run time, so that such a statement fails the check rather than escapes it.
var looksLikeSQL = regexp.MustCompile(`\b(SELECT|INSERT INTO|UPDATE|DELETE FROM|SAVEPOINT|WHERE|AND|ORDER BY|LIMIT)\s`)

type statement struct {
	position token.Position
	text     string
}

// moduleSQL returns the SQL in the source under root, apart from that of tests.
func moduleSQL(t *testing.T, root string) []statement {
	fset := token.NewFileSet()
	packages := map[string][]*ast.File{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules", entry.Name() == "testdata", entry.Name() == ".git":
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go"), strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
		packages[filepath.Dir(path)] = append(packages[filepath.Dir(path)], file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	var statements []statement
	for _, files := range packages {
		statements = append(statements, packageSQL(fset, files)...)
	}
	return statements
}

// packageSQL returns each whole constant expression that looks like SQL. A named
// constant counts where it is used, as it may be only a part.
func packageSQL(fset *token.FileSet, files []*ast.File) []statement {
	// Imports are left unresolved. The checker complains, and folds constants all the same.
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	_, _ = (&types.Config{Error: func(error) {}}).Check("", fset, files, info)

	var statements []statement
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if decl, ok := node.(*ast.GenDecl); ok {
				return decl.Tok == token.VAR
			}
			expr, _ := node.(ast.Expr)
			value := info.Types[expr].Value
			if literal, ok := node.(*ast.BasicLit); ok { // the checker skips some code that it cannot type
				value = constant.MakeFromLiteral(literal.Value, literal.Kind, 0)
			}
			if value != nil && value.Kind() == constant.String && looksLikeSQL.MatchString(constant.StringVal(value)) {
				statements = append(statements, statement{fset.Position(node.Pos()), constant.StringVal(value)})
			}
			return value == nil
		})
	}
	return statements
}

func TestSQLIsFoundWhereverItStands(t *testing.T) {
	const source = `package sample
		import "example.com/db"
		const columns = "id, name"
		const selectAll = "SELECT " + columns + " FROM things "
		func f(tx *db.Tx, r db.Reader, order string) {
			const local = "DELETE FROM things"
			db.Column[string](r.Row(selectAll+"WHERE id = $1", 1))
			db.Write(func(tx *db.Tx) { tx.Exec(local) })
			_ = db.Query{Text: selectAll + "LIMIT 1"}
			r.Row("ORDER BY " + order)
			route("DELETE /things")
		}`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "sample.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, statement := range moduleSQL(t, dir) {
		got = append(got, statement.text)
	}
	want := []string{
		"SELECT id, name FROM things WHERE id = $1",
		"DELETE FROM things",
		"SELECT id, name FROM things LIMIT 1",
		"ORDER BY ",
	}
	if !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}
