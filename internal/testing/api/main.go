// Command api checks that a module still has all the exported API of a release. The script .ci/api runs it.
//
//	api list DIR          prints the API of the module in DIR, one fact to a line
//	api check DIR RECORD  prints the facts of such a list that no longer hold, and fails if there are any
//
// It stands in for apidiff, which takes a type that has moved to another package behind an alias for a break.
package main

import (
	"errors"
	"fmt"
	"go/importer"
	"go/token"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "list":
		return list(args[1])
	case len(args) == 3 && args[0] == "check":
		return check(args[1], args[2])
	}
	return errors.New("usage: api list DIR, or api check DIR RECORD")
}

func list(dir string) error {
	m, err := load(dir)
	if err != nil {
		return err
	}
	_, err = fmt.Println(strings.Join(m.facts(nil), "\n"))
	return err
}

func check(dir, recordFile string) error {
	text, err := os.ReadFile(recordFile)
	if err != nil {
		return err
	}
	record := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(record) == 0 {
		return fmt.Errorf("%s is empty, so nothing was checked", recordFile)
	}
	m, err := load(dir)
	if err != nil {
		return err
	}
	if broken := m.breaks(record); len(broken) > 0 {
		return fmt.Errorf("programs written against the release rely on these, which no longer hold:\n%s", strings.Join(broken, "\n"))
	}
	fmt.Printf("all %d facts of the released API still hold\n", len(record))
	return nil
}

// load builds the module in a folder, and reads the packages that a game can import.
func load(dir string) (*module, error) {
	const format = "{{.ImportPath}}\t{{.Export}}\t{{.Name}}\t{{if and .Module .Module.Main}}{{.Module.Path}}{{end}}"
	command := exec.Command("go", "list", "-export", "-deps", "-f", format, "./...")
	command.Dir = dir
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, err
	}

	m := &module{}
	exportFiles := map[string]string{}
	var public []string
	for line := range strings.Lines(string(output)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		path, exportFile, name, modulePath := fields[0], fields[1], fields[2], fields[3]
		exportFiles[path] = exportFile
		if modulePath != "" && name != "main" && exportFile != "" && !isPrivate(path) {
			m.path = modulePath
			public = append(public, path)
		}
	}

	open := func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) }
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", open)
	for _, path := range public {
		pkg, err := compiled.Import(path)
		if err != nil {
			return nil, err
		}
		m.packages = append(m.packages, pkg)
	}
	return m, nil
}

func isPrivate(path string) bool {
	folders := strings.Split(path, "/")
	return slices.Contains(folders, "internal") || slices.Contains(folders, "examples")
}
