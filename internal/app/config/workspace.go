package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A workspace is the folder that another client would have had open, for a file of its own.
type workspace struct {
	root   string // empty if that cannot be told
	home   string
	dir    string // of the file
	nested bool   // the file is in a client's folder in root, such as .vscode
}

var clientFolders = []string{".vscode", ".cursor", ".gemini", ".roo"}

// workspaceOf is for a file in dir. One that serves all of a user's projects has the
// current folder: the home folder would open far more to a server than was meant.
func workspaceOf(dir string, getenv func(string) string) workspace {
	w := workspace{root: dir, dir: dir, home: cmp.Or(getenv("HOME"), getenv("USERPROFILE"))}
	if slices.Contains(clientFolders, filepath.Base(dir)) {
		w.root, w.nested = filepath.Dir(dir), true
	}
	if isVSCodeProfile := filepath.Base(dir) == "User"; isVSCodeProfile || w.root == filepath.Clean(w.home) {
		w.root, w.nested = "", false
		if current, err := os.Getwd(); err == nil && current != filepath.Dir(current) {
			w.root = current
		}
	}
	return w
}

// predefined returns the value of one of VS Code's and Cursor's own variables, or "".
func (w workspace) predefined(name string) string {
	switch name {
	case "workspaceFolder", "workspaceRoot", "cwd":
		return w.root
	case "workspaceFolderBasename":
		_, base := filepath.Split(w.root)
		return base
	case "userHome":
		return w.home
	case "pathSeparator", "/":
		return string(filepath.Separator)
	default:
		return ""
	}
}

// path finds a file that an entry names.
func (w workspace) path(name string) string {
	switch rest, inHome := strings.CutPrefix(name, "~/"); {
	case inHome && w.home != "":
		return filepath.Join(w.home, rest)
	case filepath.IsAbs(name):
		return name
	case w.nested:
		return filepath.Join(w.root, name)
	default:
		return filepath.Join(w.dir, name)
	}
}

// workingDir returns where a command starts. An editor starts it in the project, and
// for any other file a relative cwd is from Toolroom's own.
func (w workspace) workingDir(cwd string) string {
	if w.nested || strings.HasPrefix(cwd, "~/") {
		return w.path(cwd)
	}
	return cwd
}
