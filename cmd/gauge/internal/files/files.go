// Package files reads rule files for a command, and keeps what it read. So a pipe can
// be read again, and a report or a shard can carry the files that it was made from.
package files

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/xlsx"
)

// Stdin is the name under which standard input is read. As a path, it is "-".
const Stdin = "stdin"

// A File is a rule file or a table.
type File struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// A Store is where a command's files come from.
type Store struct {
	stdin io.Reader
	// kept holds what cannot be read from the disk again.
	kept []File
	// isSealed is set if there is no disk to read from.
	isSealed bool
}

// Disk returns the store of the files on disk, and of standard input.
func Disk(stdin io.Reader) *Store { return &Store{stdin: stdin} }

// Of returns a store that has only these files.
func Of(files []File) *Store { return &Store{kept: files, isSealed: true} }

// Read reads files as one rule set.
func (s *Store) Read(paths []string) *rulefile.Set {
	if s.isSealed && len(paths) > 0 {
		return xlsx.ReadRules(rulefile.FS(s, paths...))
	}
	var sources []rulefile.Source
	for len(paths) > 0 {
		end := slices.IndexFunc(paths, s.isStream)
		switch end {
		case 0:
			sources = append(sources, s.stream(paths[0]))
			end = 1
		case -1:
			end = len(paths)
			fallthrough
		default:
			sources = append(sources, rulefile.Files(paths[:end]...))
		}
		paths = paths[end:]
	}
	return xlsx.ReadRules(sources...)
}

func (s *Store) find(name string) int {
	return slices.IndexFunc(s.kept, func(f File) bool { return f.Name == name })
}

func (s *Store) isStream(name string) bool {
	if name == "-" || s.find(name) >= 0 {
		return true
	}
	info, err := os.Stat(name)
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

// stream returns the source of standard input or of a pipe, which gives the same text each time.
func (s *Store) stream(name string) rulefile.Source {
	return func(read func(string, io.Reader, error)) {
		from := s.stdin
		if name == "-" {
			name = Stdin
		} else if s.find(name) < 0 {
			pipe, err := os.Open(name)
			if err != nil {
				read(name, nil, err)
				return
			}
			defer pipe.Close()
			from = pipe
		}
		if s.find(name) < 0 {
			// One byte past the limit is enough for the reader to refuse the file.
			data, err := io.ReadAll(io.LimitReader(from, document.MaxBytes+1))
			if err != nil {
				read(name, nil, err)
				return
			}
			s.kept = append(s.kept, File{name, data})
		}
		read(name, bytes.NewReader(s.kept[s.find(name)].Data), nil)
	}
}

// Behind returns the files and tables that some sets were read from, each once.
func (s *Store) Behind(sets ...*rulefile.Set) ([]File, error) {
	var all []File
	seen := map[string]bool{}
	for _, set := range sets {
		names := slices.Clone(set.Files)
		for _, table := range set.Tables {
			names = append(names, fileOf(table))
		}
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			data, err := s.contents(name)
			if err != nil {
				return nil, err
			}
			all = append(all, File{name, data})
		}
	}
	return all, nil
}

// fileOf returns the file that a table is in. That of a workbook is named FILE.xlsx#SHEET.
func fileOf(table string) string {
	return regexp.MustCompile(`(?i)(\.xls[xm])#.*$`).ReplaceAllString(table, "$1")
}

func (s *Store) contents(name string) ([]byte, error) {
	if s.isSealed {
		return fs.ReadFile(s, name)
	}
	if i := s.find(name); i >= 0 {
		return s.kept[i].Data, nil
	}
	return os.ReadFile(name)
}

// Open opens a file that is kept, which makes the store a file system. It does
// not tell slashes from backslashes, since the files may come from another system.
func (s *Store) Open(name string) (fs.File, error) {
	plain := func(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
	i := slices.IndexFunc(s.kept, func(f File) bool { return plain(f.Name) == plain(name) })
	if i < 0 {
		// A table with an absolute path is asked for under the folder of its rule file.
		i = slices.IndexFunc(s.kept, func(f File) bool {
			return filepath.IsAbs(f.Name) && strings.HasSuffix("/"+plain(name), plain(f.Name))
		})
	}
	if i < 0 {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return fstest.MapFS{"file": {Data: s.kept[i].Data}}.Open("file")
}
