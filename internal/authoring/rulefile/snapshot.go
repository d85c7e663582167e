package rulefile

import (
	"bytes"
	"io"
	"io/fs"
	"slices"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// A Snapshot is what some rule files on disk, and their tables, held at one moment.
//
// A save is found by taking another and comparing. Unlike events or time
// stamps, that holds for editors that rename over a file, for links, network
// drives and patterns that gain a match.
type Snapshot struct{ Files, Tables []File }

// A File is the bytes of one file, or why it could not be read.
type File struct {
	Name string
	Data []byte
	Err  error
}

// Capture reads the rule files that the patterns name, and their tables. last
// may be empty; while the rule files are as in it, they need not be parsed.
func Capture(last Snapshot, patterns ...string) Snapshot {
	now := Snapshot{Files: capture(Files(patterns...))}
	if sameFiles(now.Files, last.Files) {
		for _, table := range last.Tables {
			now.Tables = append(now.Tables, capture(tableFile(disk{}, table.Name))...)
		}
		return now
	}
	Read(now.source(func(name string) File {
		// The sheets of a workbook share one file.
		if i := slices.IndexFunc(now.Tables, func(f File) bool { return f.Name == name }); i >= 0 {
			return now.Tables[i]
		}
		now.Tables = append(now.Tables, capture(tableFile(disk{}, name))...)
		return now.Tables[len(now.Tables)-1]
	}))
	return now
}

func capture(source Source) (files []File) {
	source(func(name string, r io.Reader, err error) {
		f := File{Name: name, Err: err}
		if err == nil {
			f.Data, f.Err = io.ReadAll(io.LimitReader(r, document.MaxBytes+1)) // one more, to be refused as too long
		}
		files = append(files, f)
	})
	return files
}

// Equal reports whether two snapshots hold the same files with the same bytes.
func (s Snapshot) Equal(other Snapshot) bool {
	return sameFiles(s.Files, other.Files) && sameFiles(s.Tables, other.Tables)
}

func sameFiles(some, others []File) bool {
	return slices.EqualFunc(some, others, func(a, b File) bool {
		return a.Name == b.Name && bytes.Equal(a.Data, b.Data) && (a.Err == nil) == (b.Err == nil)
	})
}

// File returns the rule file or table of a name, as problems give it.
func (s Snapshot) File(name string) File {
	for _, f := range slices.Concat(s.Files, s.Tables) {
		if f.Name == name {
			return f
		}
	}
	return File{Name: name, Err: fs.ErrNotExist}
}

// Source returns the files as they were captured.
func (s Snapshot) Source() Source { return s.source(s.File) }

func (s Snapshot) source(table func(name string) File) Source {
	return func(read func(string, io.Reader, error)) {
		for _, f := range s.Files {
			tables := func(path string) Source { return table(beside(disk{}, f.Name, path)).source }
			read(f.Name, inFolder{bytes.NewReader(f.Data), folder{table: tables}}, f.Err)
		}
	}
}

func (f File) source(read func(string, io.Reader, error)) {
	read(f.Name, bytes.NewReader(f.Data), f.Err)
}
