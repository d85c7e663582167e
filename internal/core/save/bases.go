package save

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// An Owner is one entity in a save of bases.
type Owner struct {
	ID    string
	Bases []Base
	// Err says why an owner that was read cannot be used. It then has no Bases.
	Err error
}

// A Base is one saved base.
type Base struct {
	Name  string
	Value float64
	// Kind is blank in a save of version 1, which does not say.
	Kind BaseKind
}

// A BaseKind says what a base was when it was saved.
type BaseKind string

// The kinds of base.
const (
	DefaultBase BaseKind = "default" // the template gave it
	WrittenBase BaseKind = "written" // the game wrote it, and it was the whole value
	OffsetBase  BaseKind = "offset"  // the game wrote it, and it was added to a formula
)

const (
	basesFormat  = "gauge bases"
	basesVersion = 2
)

type basesFile struct {
	Format  string       `json:"format"`
	Version int          `json:"version"`
	Owners  []savedOwner `json:"owners"`
}

type savedOwner struct {
	ID    string      `json:"id"`
	Bases []savedBase `json:"bases"`
}

type savedBase struct {
	Name string `json:"name"`
	// Value is raw so that one bad number refuses its owner and not the file.
	Value json.RawMessage `json:"value"`
	Kind  BaseKind        `json:"kind"`
}

// ErrNotUTF8 is for an id or a name that JSON cannot hold.
var ErrNotUTF8 = errors.New("not UTF-8")

// WriteBases writes owners as one line of JSON, sorted by id and by name. An
// error that is not w's matches [ErrNotUTF8], [ErrNotFinite] or [ErrTooLarge],
// and nothing was written.
func WriteBases(w io.Writer, owners []Owner) error {
	file := basesFile{basesFormat, basesVersion, make([]savedOwner, len(owners))}
	for i, o := range owners {
		bases := make([]savedBase, len(o.Bases))
		valid := utf8.ValidString(o.ID)
		for j, b := range o.Bases {
			if !num.Finite(b.Value) {
				return fmt.Errorf("%s: %s: %v is %w", o.ID, b.Name, b.Value, ErrNotFinite)
			}
			bases[j], valid = savedBase{b.Name, json.RawMessage(num.Format(b.Value)), b.Kind}, valid && utf8.ValidString(b.Name)
		}
		if !valid {
			return fmt.Errorf("the id or an attribute's name of %q is %w", o.ID, ErrNotUTF8)
		}
		slices.SortFunc(bases, func(a, b savedBase) int { return cmp.Compare(a.Name, b.Name) })
		file.Owners[i] = savedOwner{o.ID, bases}
	}
	slices.SortFunc(file.Owners, func(a, b savedOwner) int { return cmp.Compare(a.ID, b.ID) })
	data, err := json.Marshal(file)
	if err != nil {
		return err
	}
	if len(data) >= MaxSize {
		return fmt.Errorf("%w: the bases would take more than %d bytes", ErrTooLarge, MaxSize)
	}
	_, err = w.Write(append(data, '\n'))
	return err
}

// ReadBases returns the owners of a save in its order, with ids and names trimmed.
func ReadBases(r io.Reader) ([]Owner, error) {
	saved, err := readBasesFile(r)
	if err != nil {
		return nil, err
	}
	owners := make([]Owner, len(saved))
	times := map[string]int{}
	for i := range saved {
		owners[i].ID = strings.TrimSpace(saved[i].ID)
		times[owners[i].ID]++
	}
	for i := range owners {
		if o := &owners[i]; o.ID == "" || times[o.ID] > 1 {
			o.Err = errors.New("the owner id is blank or repeated")
		} else {
			o.Bases, o.Err = saved[i].numbers()
		}
	}
	return owners, nil
}

func readBasesFile(r io.Reader) ([]savedOwner, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%w: more than %d bytes", ErrTooLarge, MaxSize)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff")) // Windows editors add that mark.
	var file basesFile
	// A newer version may have another shape, so the header speaks first.
	err = json.Unmarshal(data, &file)
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("byte %d: it is cut off, or not JSON in plain UTF-8: %w", syntax.Offset, err)
	case file.Format != basesFormat:
		return nil, errors.New("this is no save of bases")
	case file.Version < 1:
		return nil, errors.New("its version is missing or not a whole number from 1 up")
	case file.Version > basesVersion:
		return nil, fmt.Errorf("it has version %d, and this release reads up to version %d", file.Version, basesVersion)
	}
	return file.Owners, err
}

// numbers returns an owner's bases if they can all be used.
func (o savedOwner) numbers() ([]Base, error) {
	if o.Bases == nil {
		return nil, errors.New("it has no list of bases")
	}
	bases := make([]Base, len(o.Bases))
	seen := make(map[string]bool, len(o.Bases))
	for i, b := range o.Bases {
		name := strings.TrimSpace(b.Name)
		if name == "" || seen[name] {
			return nil, fmt.Errorf("the name %q is blank or repeated", name)
		}
		if b.Value == nil {
			return nil, errors.New(name + ": it has no value")
		}
		x, err := strconv.ParseFloat(string(b.Value), 64)
		if err != nil {
			return nil, fmt.Errorf("%s: %.40s is %w", name, b.Value, ErrNotFinite)
		}
		if !slices.Contains([]BaseKind{"", DefaultBase, WrittenBase, OffsetBase}, b.Kind) {
			return nil, fmt.Errorf("%s: its kind is %.40q, and not default, written or offset", name, b.Kind)
		}
		bases[i] = Base{name, x, b.Kind}
		seen[name] = true
	}
	return bases, nil
}
