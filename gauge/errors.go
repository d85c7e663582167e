package gauge

import (
	"errors"
	"strconv"
	"strings"
)

// Errors returned by writes, for [errors.Is]. A write that fails changes nothing.
var (
	// ErrDead is for an entity that was despawned or never spawned.
	ErrDead = errors.New("the entity is not alive")
	// ErrInvalid is for a name, rule or argument that cannot be used as given.
	ErrInvalid = errors.New("invalid")
	// ErrNotFinite is for NaN, ±Inf and /= by 0. Reports carry it too.
	ErrNotFinite = errors.New("not a finite number")
	// ErrStrict is for an attribute that the entity's strict template does not have.
	ErrStrict = errors.New("not an attribute of the strict template")
	// ErrRequirement is for an effect whose requirement is not met.
	ErrRequirement = errors.New("requirement not met")
	// ErrRefused is for an application or a use that the rules turn down: by a
	// requirement, an immunity, a cost, a cooldown or a cast in progress.
	ErrRefused = errors.New("refused")
	// ErrBusy is for a write from a Go function or reducer that the engine is
	// calling, and for an Update, load or restore from inside an Update or a trigger.
	ErrBusy = errors.New("the engine is in the middle of another call")
	// ErrLimit is for input past a stated limit.
	ErrLimit = errors.New("past a limit")
	// ErrSave is for a save that is damaged, too new, or does not fit the rules.
	ErrSave = errors.New("unusable save")
)

// Errors carried by a [Report], for [errors.Is].
var (
	// ErrCycle is for attributes that depend on each other. Their feedback is applied once.
	ErrCycle = errors.New("cycle")
	// ErrPanic is for game code that panicked.
	ErrPanic = errors.New("panic")
	// ErrOrphan is for a saved name that the rules neither know, rename nor retire.
	ErrOrphan = errors.New("orphan")
	// ErrBounds is for a min above the max, or a default base outside its bounds.
	ErrBounds = errors.New("bounds")
)

// A kindError has its own wording and still matches a sentinel.
type kindError struct {
	kind error
	text string
}

func (e *kindError) Error() string { return e.text }
func (e *kindError) Unwrap() error { return e.kind }

func invalid(text string) error { return &kindError{ErrInvalid, text} }

// A Problem is one thing wrong with a rule set.
type Problem struct {
	// Path locates it, with a rule file's keys and with indexes into the
	// slices of [Rules]: {"templates", "1", "attributes", "3", "max"}.
	Path []string
	// Err wraps an *expr.Error if the fault is inside a formula or line.
	Err error
}

// Error returns the cause, with the names of what it is in.
func (p Problem) Error() string { return p.Err.Error() }

// Unwrap returns Err.
func (p Problem) Unwrap() error { return p.Err }

// Problems is the error for a rule set that cannot be used. It lists all that is
// wrong, or at least the first 200 things.
type Problems []Problem

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.Err.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the error of each problem.
func (p Problems) Unwrap() []error {
	errs := make([]error, len(p))
	for i, problem := range p {
		errs[i] = problem.Err
	}
	return errs
}

// A place is where in a rule set the compiler is, and collects problems found there.
type place struct {
	problems *Problems
	path     []string
	owner    string // starts each message
	lenient  bool   // problems are skipped, so there is no end to them
}

func (p place) at(keys ...string) place {
	p.path = append(p.path[:len(p.path):len(p.path)], keys...)
	return p
}

// field is at for a key that also starts the message.
func (p place) field(key string) place { return p.at(key).named(key) }

func (p place) item(key string, i int) place { return p.at(key, strconv.Itoa(i)) }

func (p place) named(name string) place {
	if name != "" {
		p.owner += name + ": "
	}
	return p
}

// maxProblems is where the compiler stops looking. Each problem may search all names for a suggestion.
const maxProblems = 200

func (p place) full() bool { return !p.lenient && len(*p.problems) >= maxProblems }

// ok records err, if there is one, and reports whether there was none.
func (p place) ok(err error) bool {
	if err != nil {
		*p.problems = append(*p.problems, Problem{p.path, &prefixed{p.owner, err}})
	}
	return err == nil
}

type prefixed struct {
	prefix string
	err    error
}

func (e *prefixed) Error() string { return e.prefix + e.err.Error() }
func (e *prefixed) Unwrap() error { return e.err }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A lazyPlace is an item of a list, whose place is only worked out if it has a problem. A table has very many.
type lazyPlace struct {
	list  *place
	key   string // blank for the list's own place
	index int
}

func (p lazyPlace) here() place {
	if p.key == "" {
		return *p.list
	}
	return p.list.item(p.key, p.index)
}
