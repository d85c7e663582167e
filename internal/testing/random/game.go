// Package random makes the random games that the model and twin tests play: rule
// sets, formulas and lines from seeds, and a loop that shrinks a game that fails.
//
// The tests are seeded. To search further, or to play again a game that a failure names:
//
//	go test ./internal/testing/model -rapid.seed=0 -rapid.checks=20000
//	GAUGE_GAME='{...}' go test ./internal/testing/twin -run TestNAME
//
// Seed 0 asks for a random one.
package random

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/bits"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// A Game is the seeds that its rules and steps come from. Each edit of the rules
// and each step has dice of its own, so dropping one leaves the others as they are.
type Game struct {
	Salt         uint64
	Edits, Steps []uint64
	Halvings     int // of its crowd, while it was shrunk
}

// Crowd picks one of some numbers of further entities.
func (g Game) Crowd(sizes ...int) int {
	return Pick(NewDice(Style{}, g.Salt, 6), sizes...) >> g.Halvings
}

// Check plays random games of about the given number of steps. The first that
// fails is shrunk, and printed as the rules and the script that lead to the failure.
func Check(t *testing.T, games, steps int, play func(*Script, Game)) {
	t.Helper()
	if text := os.Getenv("GAUGE_GAME"); text != "" {
		var g Game
		require.NoError(t, json.Unmarshal([]byte(text), &g))
		Play(t, func(s *Script) { play(s, g) })
		return
	}
	// Most games keep little and make much garbage. With this on the heap, the collector runs far less often.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	if testing.Short() {
		games = 1 + games/10
	}
	for name, value := range map[string]string{"seed": "1", "checks": strconv.Itoa(games)} {
		given := os.Getenv("RAPID_"+strings.ToUpper(name)) != ""
		flag.Visit(func(f *flag.Flag) { given = given || f.Name == "rapid."+name })
		if !given {
			require.NoError(t, flag.Lookup("rapid."+name).Value.Set(value))
		}
	}
	rapid.Check(t, func(draws *rapid.T) {
		// Two draws are mixed, because rapid favours small numbers.
		g := newGame(rapid.Uint64().Draw(draws, "low")^bits.RotateLeft64(rapid.Uint64().Draw(draws, "high"), 32), steps)
		if try(g, play).failure != "" {
			g = shrink(g, func(g Game) bool { return try(g, play).failure != "" })
			seeds, _ := json.Marshal(g)
			t.Fatalf("%v\nTo play it again: GAUGE_GAME='%s' go test -run '%s$'", try(g, play), seeds, t.Name())
		}
	})
}

// Play plays one game that is not random, and prints its script if it fails.
func Play(t *testing.T, play func(*Script)) {
	t.Helper()
	if s := try(Game{}, func(s *Script, _ Game) { play(s) }); s.failure != "" {
		t.Fatal(s)
	}
}

func newGame(salt uint64, steps int) Game {
	d := NewDice(Style{}, salt, 1<<63)
	seeds := func(mean int) []uint64 {
		list := make([]uint64, 1+d.IntN(2*mean))
		for i := range list {
			list[i] = 10 + d.Uint64N(1e6)
		}
		return list
	}
	return Game{Salt: salt, Edits: seeds(Pick(d, 10, 30, 50)), Steps: seeds(steps)}
}

// shrink drops ever shorter stretches of steps and edits while the game still fails, and then halves its crowd. rapid's own
// shrinking spends its time on making the seeds small, which only gives another game.
func shrink(g Game, fails func(Game) bool) Game {
	deadline := time.Now().Add(time.Minute)
	for before := -1; before != len(g.Steps)+len(g.Edits); {
		before = len(g.Steps) + len(g.Edits)
		for _, list := range []*[]uint64{&g.Steps, &g.Edits} {
			for size := len(*list); size > 0; size /= 2 {
				for end := len(*list); end >= size && time.Now().Before(deadline); end -= size {
					whole := *list
					if *list = slices.Concat(whole[:end-size], whole[end:]); !fails(g) {
						*list = whole
					}
				}
			}
		}
	}
	for g.Halvings++; g.Halvings < 8 && time.Now().Before(deadline) && fails(g); {
		g.Halvings++
	}
	g.Halvings--
	return g
}

// A Script is the record of one game, in the words of the gauge command's scripts where they have any.
type Script struct {
	lines   []entry
	failure string
}

// An entry is a line that is formatted only if the game fails.
type entry struct {
	format string
	args   []any
}

// Logf adds a line. Its arguments must not change afterwards.
func (s *Script) Logf(format string, args ...any) { s.lines = append(s.lines, entry{format, args}) }

// Fatalf ends the game as a failure.
func (s *Script) Fatalf(format string, args ...any) {
	s.failure = fmt.Sprintf(format, args...)
	s.Stop()
}

// Stop ends the game early.
func (s *Script) Stop() { panic(s) }

// Must fails the game on an error.
func (s *Script) Must(err error) {
	if err != nil {
		s.Fatalf("unexpected error: %v", err)
	}
}

func (s *Script) String() string {
	text := "\n"
	for _, l := range s.lines {
		text += fmt.Sprintf(l.format+"\n", l.args...)
	}
	return text + "FAILED: " + s.failure
}

func try(g Game, play func(*Script, Game)) (s *Script) {
	s = &Script{}
	defer func() {
		if r := recover(); r != nil && r != s {
			stack, _, _ := strings.Cut(string(debug.Stack()), "pgregory.net/rapid")
			s.failure = fmt.Sprintf("panic: %v\n%s", r, stack)
		}
	}()
	play(s, g)
	return s
}
