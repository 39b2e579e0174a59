package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A workspace is the folder that an editor would have had open while it read its config
// file. That file's relative paths, and variables such as ${workspaceFolder}, refer to it.
type workspace struct {
	root   string // empty if that cannot be told
	home   string
	dir    string // of the file
	nested bool   // the file is in a client's folder in root, such as .vscode
}

// clientFolders are where clients keep their config file, inside a project or the home folder.
var clientFolders = []string{".vscode", ".cursor", ".gemini", ".roo"}

// workspaceOf returns the workspace of a config file in dir. For a file that serves all
// of a user's projects, that is the current folder: the home folder would open far more
// to a server than was meant.
func workspaceOf(dir string, getenv func(string) string) workspace {
	w := workspace{root: dir, dir: dir, home: cmp.Or(getenv("HOME"), getenv("USERPROFILE"))}
	if slices.Contains(clientFolders, filepath.Base(dir)) {
		w.root = filepath.Dir(dir)
		w.nested = true
	}
	isVSCodeProfile := filepath.Base(dir) == "User"
	if isVSCodeProfile || w.root == filepath.Clean(w.home) {
		w.root = currentFolder()
		w.nested = false
	}
	return w
}

// currentFolder returns "" if it is unknown, or is the root of the file system.
func currentFolder() string {
	current, err := os.Getwd()
	if err != nil || current == filepath.Dir(current) {
		return ""
	}
	return current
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

// path returns the path of a file that an entry names.
func (w workspace) path(name string) string {
	belowHome, inHome := strings.CutPrefix(name, "~/")
	switch {
	case inHome && w.home != "":
		return filepath.Join(w.home, belowHome)
	case filepath.IsAbs(name):
		return name
	case w.nested:
		return filepath.Join(w.root, name)
	default:
		return filepath.Join(w.dir, name)
	}
}

// workingDir returns the folder in which a command starts. For an editor's file, a relative
// cwd is taken from the project. For any other it is left relative to Toolroom's folder.
func (w workspace) workingDir(cwd string) string {
	if w.nested || strings.HasPrefix(cwd, "~/") {
		return w.path(cwd)
	}
	return cwd
}
