package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/files"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/shard"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
)

func mergeCommand(app *app) *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "merge SHARD...",
		Short: "Put the shards of a simulation together",
		Long: `Merge reads what "gauge sim --shard I/N" wrote on each of N machines, and prints
exactly what one machine would have. A shard holds its rule files and flags, so
nothing else is needed. Shards that are missing, repeated, damaged or of another
job are refused. A file, or - for standard input, may hold several in a row.
With GNU parallel, eight shards are played like this:

  seq 8 | parallel 'gauge sim rules.yaml duel.yaml --runs 100000 --shard {}/8 > shard{}.json'`,
		Example: "  gauge merge shard*.json\n  gauge merge shard*.json --format html > duel.html",
		Args:    atLeast(1),
		RunE:    func(_ *cobra.Command, paths []string) error { return app.merge(paths, format) },
	}
	command.Flags().StringVarP(&format, "format", "f", "table", "table, csv, json or html")
	return command
}

// playShard plays one share of the runs, and writes it.
func (s *simulation) playShard(flag string) error {
	place, err := shard.ParsePlace(flag)
	if err != nil {
		return err
	}
	out := shard.Shard{Place: place, Program: version, Flags: s.flags(), Own: s.own.Files, Files: s.texts}
	if s.other != nil {
		out.Against = s.other.Files
	}
	record, err := s.play(place.Share(s.job.Runs))
	if err != nil {
		return err
	}
	out.Hold(record)
	return out.Write(s.stdout)
}

func (a *app) merge(paths []string, format string) error {
	if _, err := simWriter(format); err != nil {
		return err
	}
	if len(a.chosen) > 0 {
		return errors.New("the shards have been played already; give --choose to each gauge sim --shard")
	}
	shards, err := a.readShards(paths)
	if err == nil {
		err = shard.Arrange(shards)
	}
	if err != nil {
		return err
	}
	s, err := a.simulationOf(shards[0])
	if err != nil {
		return err
	}
	var whole sim.Record
	for _, part := range shards {
		from, to := part.Share(s.job.Runs)
		record := part.Record()
		if !s.job.Fits(record, to-from) {
			return fmt.Errorf("%s does not hold the runs that its own files and flags call for; play it again", part.Source)
		}
		whole.Append(record)
	}
	return s.report(whole, format)
}

// simulationOf sets up the job that a shard is a share of, from the files and flags in it.
func (a *app) simulationOf(s *shard.Shard) (*simulation, error) {
	options := newSimOptions()
	flags := (&cobra.Command{}).Flags()
	flags.AddFlagSet(options.flags)
	flags.StringArrayVar(&a.chosen, "choose", nil, "")
	if err := flags.Parse(s.Flags); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Source, err)
	}
	a.files = files.Of(s.Files)
	return a.simulation(options, s.Own, s.Against)
}

// readShards also expands patterns, since not every shell does.
func (a *app) readShards(patterns []string) ([]*shard.Shard, error) {
	var all []*shard.Shard
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern) // a malformed pattern may still be a name
		if _, err := os.Stat(pattern); err == nil || len(paths) == 0 {
			paths = []string{pattern}
		}
		for _, path := range paths {
			shards, err := readShardFile(path, a.stdin)
			if err != nil {
				return nil, err
			}
			all = append(all, shards...)
		}
	}
	return all, nil
}

func readShardFile(path string, stdin io.Reader) ([]*shard.Shard, error) {
	if path == "-" {
		return shard.Read(files.Stdin, stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return shard.Read(path, file)
}
