// Release builds Toolroom's archives and their checksums. It needs only Go, and git for the version.
//
//	go run ./release [-o DIR] [OS/ARCH ...]
//
// The same commit and the same Go give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A target is a system and an architecture, as in linux/amd64.
type target string

var allTargets = []target{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}

func (t target) split() (system, arch string) {
	system, arch, _ = strings.Cut(string(t), "/")
	return system, arch
}

func main() {
	log.SetFlags(0)
	dir := flag.String("o", "dist", "the `folder` for the archives")
	onlyLicenses := flag.Bool("licenses", false, "rewrite "+licensesFile+", and build nothing")
	flag.Parse()

	root, err := findRoot()
	if err != nil {
		log.Fatal("release: ", err)
	}
	if *onlyLicenses {
		err = root.writeLicenses()
	} else {
		err = root.release(*dir, flag.Args())
	}
	if err != nil {
		log.Fatal("release: ", err)
	}
}

// A checkout is the folder that has go.mod.
type checkout string

func findRoot() (checkout, error) {
	dir, err := checkout(".").runGo(allTargets[0], "list", "-m", "-f", "{{.Dir}}")
	return checkout(strings.TrimSpace(dir)), err
}

// runGo runs the go command for a target and returns its output. It overrides those of the
// caller's settings that would change a build.
func (c checkout) runGo(t target, args ...string) (string, error) {
	system, arch := t.split()
	cmd := exec.Command("go", args...)
	cmd.Dir = string(c)
	cmd.Stderr = os.Stderr
	cmd.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "GOAMD64=v1", "GOARM64=v8.0", "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-trimpath")
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s for %s: %w", args[0], t, err)
	}
	return string(output), nil
}

// release writes an archive for each named target, or for all, and their checksums into dir.
func (c checkout) release(dir string, names []string) error {
	targets, err := chooseTargets(names)
	if err != nil {
		return err
	}
	if err := c.validateLicenses(); err != nil {
		return err
	}
	// Nothing is written before the last build, as Go would take it for a change to the checkout.
	archives := make([]file, len(targets))
	for i, t := range targets {
		log.Println("building", t)
		if archives[i], err = c.archive(t); err != nil {
			return err
		}
	}
	var sums bytes.Buffer
	for _, archive := range archives {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.content), archive.name)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, f := range append(archives, file{name: "checksums.txt", content: sums.Bytes()}) {
		if err := os.WriteFile(filepath.Join(dir, f.name), f.content, 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(dir, f.name))
	}
	return nil
}

// chooseTargets returns the named targets, each once and in a fixed order. No names mean all.
func chooseTargets(names []string) ([]target, error) {
	for _, name := range names {
		if !slices.Contains(allTargets, target(name)) {
			return nil, fmt.Errorf("%q is not one of %v", name, allTargets)
		}
	}
	unwanted := func(t target) bool { return len(names) > 0 && !slices.Contains(names, string(t)) }
	return slices.DeleteFunc(slices.Clone(allTargets), unwanted), nil
}
