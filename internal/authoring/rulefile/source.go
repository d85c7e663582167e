package rulefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// A Source hands its files to read one by one. It passes an error, and no
// reader, for a file that it cannot open.
type Source func(read func(name string, r io.Reader, err error))

// A Handle holds a Source out of sight. It is what package rules calls a source,
// so that a package beside that one can wrap such a source too.
type Handle struct{ source Source }

// Hide puts a source in a handle.
func Hide(source Source) Handle { return Handle{source} }

// Source returns the source in the handle. The zero handle has no files.
func (h Handle) Source() Source {
	if h.source == nil {
		return func(func(string, io.Reader, error)) {}
	}
	return h.source
}

// A folder is where the tables of a rule file come from.
type folder struct {
	// table returns the source of a table, by the path that the rule file gives.
	table func(path string) Source
	// openWorkbook is nil in a program that reads none.
	openWorkbook func(io.Reader) (document.Workbook, error)
}

// WithWorkbooks returns the same files, whose tables may be sheets of the workbooks that open reads.
func WithWorkbooks(source Source, open func(io.Reader) (document.Workbook, error)) Source {
	return func(read func(string, io.Reader, error)) {
		source(func(name string, r io.Reader, err error) {
			if file, ok := r.(inFolder); ok {
				file.folder.openWorkbook = open
				r = file
			}
			read(name, r, err)
		})
	}
}

// inFolder is the reader of a rule file that may have tables beside it.
type inFolder struct {
	io.Reader
	folder folder
}

// Reader returns the source of one file.
func Reader(name string, r io.Reader) Source {
	return func(read func(string, io.Reader, error)) { read(name, r, nil) }
}

// Files returns the source of files on disk. A path that names no file is
// tried as a pattern, since not every shell expands them.
func Files(patterns ...string) Source {
	return FS(disk{}, patterns...)
}

// disk is the file system under the paths that the operating system takes.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
func (disk) Glob(pattern string) ([]string, error) { return filepath.Glob(pattern) }

// FS returns the source of the files in fsys that match the patterns.
func FS(fsys fs.FS, patterns ...string) Source {
	return func(read func(string, io.Reader, error)) {
		if len(patterns) == 0 {
			read(noFile, nil, errors.New("give a file name or a pattern, such as *.yaml"))
		}
		seen := map[string]bool{}
		for _, pattern := range patterns {
			names := []string{pattern}
			if _, err := fs.Stat(fsys, pattern); err != nil {
				if matches := glob(fsys, pattern); len(matches) > 0 {
					names = matches
				}
			}
			for _, name := range names {
				if clean := filepath.Clean(name); !seen[clean] {
					seen[clean] = true
					readFile(fsys, name, func(name string, r io.Reader, err error) {
						tables := func(path string) Source { return tableFile(fsys, beside(fsys, name, path)) }
						read(name, inFolder{r, folder{table: tables}}, err)
					})
				}
			}
		}
	}
}

// glob is [fs.Glob] as a shell has it: a name that starts with a dot, such as an
// editor's lock file, matches only where the pattern has that dot too.
func glob(fsys fs.FS, pattern string) []string {
	matches, _ := fs.Glob(fsys, pattern) // a malformed pattern matches nothing
	// Steps are compared from the end, since a match may have lost a leading "./".
	steps := func(name string) []string {
		all := strings.Split(filepath.ToSlash(filepath.Clean(name)), "/")
		slices.Reverse(all)
		return all
	}
	wanted := steps(pattern)
	return slices.DeleteFunc(matches, func(match string) bool {
		for i, step := range steps(match) {
			if i < len(wanted) && strings.HasPrefix(step, ".") && strings.IndexAny(wanted[i], "*?[") == 0 {
				return true
			}
		}
		return false
	})
}

// beside returns the name of a file whose path is relative to another. Either
// slash parts its folders, so that rules work on every system.
func beside(fsys fs.FS, file, relative string) string {
	relative = strings.ReplaceAll(relative, `\`, "/")
	if _, onDisk := fsys.(disk); !onDisk {
		return path.Join(path.Dir(file), relative)
	} else if filepath.IsAbs(relative) {
		return filepath.Clean(relative)
	}
	return filepath.Join(filepath.Dir(file), relative)
}

// tableFile returns the source of a table. It opens no pipe or device, which might never end.
func tableFile(fsys fs.FS, name string) Source {
	return func(read func(string, io.Reader, error)) {
		if info, err := fs.Stat(fsys, name); err == nil && !info.Mode().IsRegular() {
			read(name, nil, errors.New("this is not a plain file"))
		} else {
			readFile(fsys, name, read)
		}
	}
}

func readFile(fsys fs.FS, name string, read func(string, io.Reader, error)) {
	file, err := fsys.Open(name)
	if err != nil {
		if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
			err = pathError.Err // the message already starts with the name
		}
		read(name, nil, fmt.Errorf("cannot read the file: %w", err))
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		read(name, nil, fmt.Errorf("this is a directory; name the files in it, as in %s", filepath.Join(name, "*.yaml")))
		return
	}
	read(name, file, nil)
}
