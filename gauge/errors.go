package gauge

import (
	"errors"

	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// Errors returned by writes, for [errors.Is]. A write that fails changes nothing.
var (
	// ErrDead is for an entity that was despawned or never spawned.
	ErrDead = errors.New("the entity is not alive")
	// ErrInvalid is for a name, rule or argument that cannot be used as given.
	ErrInvalid = fault.ErrInvalid
	// ErrNotFinite is for NaN, ±Inf and /= by 0. Reports carry it too.
	ErrNotFinite = fault.ErrNotFinite
	// ErrStrict is for an attribute that the entity's strict template does not have.
	ErrStrict = fault.ErrStrict
	// ErrRequirement is for an effect whose requirement is not met.
	ErrRequirement = errors.New("requirement not met")
	// ErrRefused is for an application or a use that the rules turn down: by a
	// requirement, an immunity, a cost, a cooldown or a cast in progress.
	ErrRefused = fault.ErrRefused
	// ErrCancelled is for a run or an application that a before trigger has refused.
	// Unlike with the others, things have happened: those triggers have fired.
	ErrCancelled = fault.ErrCancelled
	// ErrBusy is for a write from a Go function or reducer that the engine is
	// calling, and for an Update, load or restore from inside an Update or a trigger.
	ErrBusy = errors.New("the engine is in the middle of another call")
	// ErrLimit is for input past a stated limit.
	ErrLimit = fault.ErrLimit
	// ErrSave is for a save that is damaged, too new, or does not fit the rules.
	ErrSave = errors.New("unusable save")
)

// Errors carried by a [Report], for [errors.Is].
var (
	// ErrCycle is for attributes that depend on each other. Their feedback is applied once.
	ErrCycle = errors.New("cycle")
	// ErrPanic is for game code that panicked.
	ErrPanic = fault.ErrPanic
	// ErrOrphan is for a saved name that the rules neither know, rename nor retire.
	ErrOrphan = errors.New("orphan")
	// ErrBounds is for a min above the max, or a default base outside its bounds.
	ErrBounds = fault.ErrBounds
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
