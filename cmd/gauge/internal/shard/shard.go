// Package shard is the file in which one machine hands over its share of a simulation.
//
// The file is one JSON object: "gauge_shard" is the version of the format, "shard" the
// contents, and "sha256" their checksum. The contents hold the job's options and rule
// files too, so merging needs nothing else and can tell shards of different jobs apart.
package shard

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/transform"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/files"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

const (
	formatVersion = 1
	mostShards    = 1_000_000
)

// A Place is the Number-th of so many shards, counted from 1.
type Place struct {
	Number int `json:"number"`
	Of     int `json:"of"`
}

// ParsePlace reads I/N. 0 stands for N, which suits job runners that count from 0.
func ParsePlace(text string) (Place, error) {
	numberText, ofText, _ := strings.Cut(text, "/")
	number, badNumber := strconv.Atoi(strings.TrimSpace(numberText))
	of, badOf := strconv.Atoi(strings.TrimSpace(ofText))
	if number == 0 {
		number = of
	}
	place := Place{number, of}
	if badNumber != nil || badOf != nil || !place.isValid() {
		return place, fmt.Errorf("--shard %s: write I/N, as in 2/8, with I at most N and N at most %d", text, mostShards)
	}
	return place, nil
}

func (p Place) isValid() bool { return 1 <= p.Number && p.Number <= p.Of && p.Of <= mostShards }

func (p Place) String() string { return fmt.Sprintf("%d/%d", p.Number, p.Of) }

// Share returns the counts of runs between which the shard's lie.
func (p Place) Share(runs int) (from, to int) {
	edge := func(number int) int { return int(int64(runs) * int64(number) / int64(p.Of)) }
	return edge(p.Number - 1), edge(p.Number)
}

// A Shard is one share of a job's runs.
type Shard struct {
	Place
	// Program is the version of the command that played it.
	Program string `json:"program"`
	// Flags is the job's command line without its files, whose folders may differ between machines.
	Flags []string `json:"flags"`
	// Own and Against name the rule files of each side, and Files holds them with their tables.
	Own     []string     `json:"own"`
	Against []string     `json:"against,omitempty"`
	Files   []files.File `json:"files"`

	Samples  []sim.Samples `json:"samples"`
	Warnings []Warning     `json:"warnings,omitempty"`

	// Source is the name of the file that it was read from.
	Source string `json:"-"`
}

// A Warning is one that a run raised.
type Warning struct {
	document.Position
	Message string
}

// Hold makes a record the shard's share.
func (s *Shard) Hold(record sim.Record) {
	s.Samples = record.Samples
	for _, warning := range record.Warnings {
		s.Warnings = append(s.Warnings, Warning{warning.Position, warning.Err.Error()})
	}
}

// Record returns the shard's share.
func (s *Shard) Record() sim.Record {
	record := sim.Record{Samples: s.Samples}
	for _, warning := range s.Warnings {
		record.Warnings = append(record.Warnings, document.Problem{Position: warning.Position, Err: errors.New(warning.Message)})
	}
	return record
}

type envelope struct {
	Version  int             `json:"gauge_shard"`
	Checksum string          `json:"sha256"`
	Shard    json.RawMessage `json:"shard"`
}

// open reads the contents of a shard. Their checksum is of what they mean and not of how
// they are spelt, so a file survives being indented, sorted or given other line ends.
func open(contents json.RawMessage) (s *Shard, checksum string, err error) {
	s = &Shard{}
	if err := json.Unmarshal(contents, s); err != nil {
		return nil, "", err
	}
	plain, err := json.Marshal(s)
	return s, fmt.Sprintf("%x", sha256.Sum256(plain)), err
}

// Write writes the shard as one line.
func (s *Shard) Write(w io.Writer) error {
	contents, err := json.Marshal(s)
	if err != nil {
		return err
	}
	_, checksum, err := open(contents)
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(envelope{formatVersion, checksum, contents})
}

// Read reads a file of one shard, or of several in a row.
func Read(name string, r io.Reader) ([]*Shard, error) {
	decoder := json.NewDecoder(transform.NewReader(r, document.Decoder()))
	var shards []*Shard
	for {
		s, err := readOne(decoder)
		switch {
		case err == io.EOF && len(shards) > 0:
			return shards, nil
		case err == io.EOF:
			return nil, fmt.Errorf("%s is empty; the gauge sim that was to write it may have failed", name)
		case err != nil:
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		s.Source = name
		shards = append(shards, s)
	}
}

func readOne(decoder *json.Decoder) (*Shard, error) {
	var e envelope
	err := decoder.Decode(&e)
	switch {
	case err == io.EOF:
		return nil, err
	case err == io.ErrUnexpectedEOF:
		return nil, errors.New("the shard is cut short; play it again")
	case err != nil:
		return nil, fmt.Errorf("this is not the output of gauge sim --shard: %w", err)
	case e.Version == 0:
		return nil, errors.New("this is not the output of gauge sim --shard")
	case e.Version != formatVersion:
		return nil, fmt.Errorf("the shard has format %d, and this gauge reads format %d", e.Version, formatVersion)
	}
	s, checksum, err := open(e.Shard)
	if err != nil || checksum != e.Checksum || !s.isValid() {
		return nil, errors.New("the shard is damaged; play it again")
	}
	return s, nil
}

// Arrange puts shards in order. It refuses them unless they are all the shards of one job, each once.
func Arrange(shards []*Shard) error {
	slices.SortStableFunc(shards, func(a, b *Shard) int { return a.Number - b.Number })
	first := shards[0]
	present := map[int]*Shard{}
	for _, s := range shards {
		if err := s.checkSameJob(first); err != nil {
			return err
		}
		if earlier := present[s.Number]; earlier != nil {
			return fmt.Errorf("shard %v is repeated: it is in both %s and %s", s.Place, earlier.Source, s.Source)
		}
		present[s.Number] = s
	}
	const mostNamed = 10
	var missing []string
	for number := 1; number <= first.Of && len(missing) < mostNamed; number++ {
		if present[number] == nil {
			missing = append(missing, Place{number, first.Of}.String())
		}
	}
	if more := first.Of - len(present) - len(missing); more > 0 {
		missing = append(missing, fmt.Sprintf("and %d more", more))
	}
	if len(missing) > 0 {
		return fmt.Errorf("shards are missing: %s", strings.Join(missing, ", "))
	}
	return nil
}

func (s *Shard) checkSameJob(first *Shard) error {
	switch {
	case s.Of != first.Of:
		return fmt.Errorf("%s is one of %d shards, but %s is one of %d", s.Source, s.Of, first.Source, first.Of)
	case s.Program != first.Program:
		return fmt.Errorf("%s was played by gauge %s, but %s by gauge %s", s.Source, s.Program, first.Source, first.Program)
	case !slices.Equal(s.Flags, first.Flags):
		return fmt.Errorf("%s was played with other flags than %s: %q, not %q", s.Source, first.Source, strings.Join(s.Flags, " "), strings.Join(first.Flags, " "))
	case len(s.Files) != len(first.Files) || len(s.Own) != len(first.Own) || len(s.Against) != len(first.Against):
		return fmt.Errorf("%s was played under other rules than %s: they have different numbers of files", s.Source, first.Source)
	}
	unixLines := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
	for i, file := range s.Files {
		if !bytes.Equal(unixLines(file.Data), unixLines(first.Files[i].Data)) {
			return fmt.Errorf("%s was played under other rules than %s: its %s differs", s.Source, first.Source, file.Name)
		}
	}
	return nil
}
