package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/web"
)

const (
	licensesFile = "internal/base/about/licenses.txt"

	preamble = `Toolroom is under the Apache License 2.0. It includes the work of others, under the licences below.

The source of each Go module, which Toolroom does not change, is at https://pkg.go.dev/ followed by its
path. "go version -m toolroom" lists their versions. The web app's packages come after them.
`
)

var (
	licenseName = regexp.MustCompile(`(?i)^(licen[sc]e|copying|notice|patents)([.-][\w.-]*)?$`)

	// shippable has a phrase of each licence that lets us ship a binary with a notice:
	// Apache 2.0, MIT, BSD, ISC, and MPL 2.0, which asks that we say where the source is.
	shippable = regexp.MustCompile(strings.ReplaceAll(`(?i)Apache License,? Version 2\.0|Permission is hereby granted, free of charge|`+
		`Redistribution and use in source and binary forms|Permission to use, copy, modify, and/or distribute|`+
		`Mozilla Public License,? Version 2\.0`, " ", `\s+`))

	webPackage   = regexp.MustCompile(`(?m)^## (\S+) - \S+(?: \((.*)\))?$`) // as Vite heads each one
	webShippable = []string{"0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "ISC", "MIT"}
)

// A module is one that is linked into the program.
type module struct {
	files    fs.FS
	packages []string // their folders in files
}

func (c checkout) writeLicenses() error {
	text, err := c.gatherLicenses()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(string(c), licensesFile), []byte(text), 0o644)
}

// validateLicenses returns an error unless the program embeds the licences of all that is
// linked into it, and they all allow a release.
func (c checkout) validateLicenses() error {
	text, err := c.gatherLicenses()
	if err == nil && text != about.Licenses {
		err = fmt.Errorf("%s is stale; run: go generate ./internal/base/about", licensesFile)
	}
	return errors.Join(err, validateWebLicenses(web.Licenses()))
}

// validateWebLicenses returns an error for each package of the web app whose licence is not in
// webShippable.
func validateWebLicenses(text string) (err error) {
	packages := webPackage.FindAllStringSubmatch(text, -1)
	if len(packages) == 0 {
		return errors.New("web/dist lists no licences")
	}
	for _, p := range packages {
		if !slices.Contains(webShippable, p[2]) {
			err = errors.Join(err, fmt.Errorf("the licence %q of %s is not one that we know we may ship", p[2], p[1]))
		}
	}
	return err
}

// gatherLicenses returns the text of licensesFile, for the modules that are linked on any
// target.
func (c checkout) gatherLicenses() (string, error) {
	modules := map[string]module{}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}\t{{$.ImportPath}}\n{{end}}{{end}}"
	for _, t := range allTargets {
		list, err := c.runGo(t, "list", "-deps", "-buildvcs=false", "-f", format, ".")
		if err != nil {
			return "", err
		}
		for line := range strings.Lines(list) {
			fields := strings.Split(strings.TrimSpace(line), "\t")
			name, dir, importPath := fields[0], fields[1], fields[2]
			folder := path.Join(".", strings.TrimPrefix(importPath, name))
			modules[name] = module{files: os.DirFS(dir), packages: append(modules[name].packages, folder)}
		}
	}
	// Some distributions of Go leave out the standard library's licence file. x/sys has the same text.
	modules["The Go standard library"] = module{modules["golang.org/x/sys"].files, []string{"."}}
	return renderLicenses(modules)
}

// renderLicenses gives each text once, under the names of all who have it.
func renderLicenses(modules map[string]module) (string, error) {
	var texts []string
	owners := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		licenses, err := modules[name].licenses()
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		for _, l := range licenses {
			text := strings.Trim(strings.ReplaceAll(string(l.content), "\r\n", "\n"), "\n")
			if owners[text] == nil {
				texts = append(texts, text)
			}
			owners[text] = append(owners[text], name+" ("+l.name+")")
		}
	}
	var all strings.Builder
	all.WriteString(preamble)
	rule := strings.Repeat("=", 80)
	for _, text := range texts {
		fmt.Fprintf(&all, "\n%s\n%s\n%[1]s\n\n%[3]s\n", rule, strings.Join(owners[text], "\n"), text)
	}
	fmt.Fprintf(&all, "\n%s\nThe web app\n%[1]s\n\n", rule)
	return all.String(), nil
}

// licenses returns the licence files of the linked packages, and of the folders above them.
func (m module) licenses() (found []file, err error) {
	folders := map[string]bool{".": true}
	for _, folder := range m.packages {
		for ; folder != "."; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	mayShip := false
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, err := fs.ReadDir(m.files, folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if entry.IsDir() || !licenseName.MatchString(entry.Name()) || path.Ext(name) == ".go" {
				continue
			}
			content, err := fs.ReadFile(m.files, name)
			if err != nil {
				return nil, err
			}
			found = append(found, file{name: name, content: content})
			if folder == "." && shippable.Match(content) { // only the root's licence covers the module
				mayShip = true
			}
		}
	}
	switch {
	case len(found) == 0:
		return nil, errors.New("it has no licence file")
	case !mayShip:
		return nil, errors.New("its licence is not one that we know we may ship")
	default:
		return found, nil
	}
}
