// Package plugin is what the arche and Ark plugins share: which ECS entity owns
// which attributes, derived components, bulk access and saving. It imports
// neither ECS.
package plugin

import (
	"errors"
	"fmt"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

// The adapters export these.
var (
	ErrLocked = errors.New("the world is locked by a query or a removal; create entities and add components after it")
	ErrReset  = errors.New("the plugin is no longer in the world; call Install again after World.Reset")
)

// UnknownComponent is the error for the i-th component id given to a Spawn.
func UnknownComponent(i int) error {
	return fmt.Errorf("%w component %d of the list: its id is not registered in this world", gauge.ErrInvalid, i+1)
}

// Entity is an entity of either ECS. Its zero value is no entity, and ids are small.
type Entity interface {
	comparable
	ID() uint32
}

// A World is what a Core needs of an ECS.
type World[E Entity] interface {
	// Installed reports whether the plugin is still a resource of the world.
	// A reset fires no event, so this is the only sign of one.
	Installed() bool
	Locked() bool
	// Alive may panic in place of returning false.
	Alive(E) bool
	// Attributes and Requirement return a live entity's component, or nil.
	Attributes(E) *gauge.Attributes
	Requirement(E) *gauge.Requirement
	// Add adds the component, with its value in place when listeners hear of it.
	Add(E, gauge.Attributes)
	// Remove removes the component, and RemoveEntity the entity.
	Remove(E)
	RemoveEntity(E)
	// Holders and Requirers list the entities that have each component.
	Holders() []E
	Requirers() []E
}

// A Core ties one engine to one world.
type Core[E Entity] struct {
	engine *gauge.Engine
	world  World[E]
	owners[E]
	derived []syncer
	loads

	// doomed holds what lost its entity while the engine could not be written.
	doomed   []gauge.Attributes
	updating bool
	// trials are the pairs that were made in a preview, oldest first.
	trials []trial[E]
	bulk   bulk
}

// New returns a Core with no entities.
func New[E Entity](engine *gauge.Engine, world World[E]) *Core[E] {
	return &Core[E]{engine: engine, world: world}
}

// CanCreate returns the reason why no entity can be made now, if there is one.
func (c *Core[E]) CanCreate() error {
	switch {
	case !c.world.Installed():
		return ErrReset
	case c.world.Locked():
		return ErrLocked
	}
	return nil
}

// SpawnWith makes attributes for an entity that the adapter is about to create and [Core.Bind].
func (c *Core[E]) SpawnWith(t *gauge.Template, birth gauge.Birth) (gauge.Attributes, error) {
	if err := c.CanCreate(); err != nil {
		return gauge.Attributes{}, err
	}
	if birth.Owner == "" && len(birth.Bases) == 0 && len(birth.Links) == 0 {
		return c.engine.Spawn(t) // which allocates nothing
	}
	return c.engine.SpawnWith(t, birth)
}

// SpawnBatch makes attributes for count entities, or on an error for none.
func (c *Core[E]) SpawnBatch(t *gauge.Template, count int) ([]gauge.Attributes, error) {
	if count < 0 {
		return nil, fmt.Errorf("%w count %d: it cannot be negative", gauge.ErrInvalid, count)
	}
	if count > MaxBatch {
		return nil, fmt.Errorf("%w: a batch has at most %d entities, not %d", gauge.ErrLimit, MaxBatch, count)
	}
	if err := c.CanCreate(); err != nil {
		return nil, err
	}
	c.Reserve(t, count)
	batch := make([]gauge.Attributes, 0, count)
	for range count {
		a, err := c.engine.Spawn(t)
		if err != nil {
			c.Abandon(batch...)
			return nil, err
		}
		batch = append(batch, a)
	}
	return batch, nil
}

// MaxBatch is the most entities in one SpawnBatch.
const MaxBatch = 1 << 24

// Reserve is the engine's, and makes room in the plugin's own tables too.
func (c *Core[E]) Reserve(t *gauge.Template, count int) {
	c.engine.Reserve(t, count)
	if count > 0 && count <= MaxBatch {
		c.reserve(count)
	}
}

// Bind makes an entity that was just created for a its owner.
func (c *Core[E]) Bind(entity E, a gauge.Attributes) {
	if c.engine.Previewing() {
		c.trials = append(c.trials, trial[E]{entity: entity, given: a, created: true})
	}
	c.pair(entity, a)
}

// pair makes the entity the owner of a.
func (c *Core[E]) pair(entity E, a gauge.Attributes) {
	id := entity.ID()
	c.bind(id, entity, a)
	for _, d := range c.derived {
		d.bound(id)
	}
}

// Attach gives an entity new attributes.
func (c *Core[E]) Attach(entity E, t *gauge.Template) (gauge.Attributes, error) {
	if err := c.canOwn(entity); err != nil {
		return gauge.Attributes{}, err
	}
	a, err := c.engine.Spawn(t)
	if err == nil {
		c.give(entity, a)
	}
	return a, err
}

// Adopt gives an entity attributes that have no owner.
func (c *Core[E]) Adopt(entity E, a gauge.Attributes) error {
	switch owner, owned := c.EntityOf(a); {
	case !a.Alive():
		return fmt.Errorf("the attributes to adopt: %w", gauge.ErrDead)
	case a.Engine() != c.engine:
		return fmt.Errorf("%w attributes %s: they are from another engine; move them with Export and Import", gauge.ErrInvalid, a)
	case owned && owner == entity:
		return nil
	case owned:
		return fmt.Errorf("%w attributes %s: entity %d already owns them", gauge.ErrInvalid, a, owner.ID())
	}
	err := c.canOwn(entity)
	if err == nil {
		c.give(entity, a)
	}
	return err
}

func (c *Core[E]) canOwn(entity E) error {
	switch {
	case !c.world.Installed():
		return ErrReset
	case !c.alive(entity):
		return fmt.Errorf("entity %d: %w", entity.ID(), gauge.ErrDead)
	case c.ownedBy(entity).Alive():
		return fmt.Errorf("%w entity %d: it already has attributes; remove the component first", gauge.ErrInvalid, entity.ID())
	case c.world.Locked() && c.world.Attributes(entity) == nil:
		return ErrLocked
	}
	return nil
}

func (c *Core[E]) give(entity E, a gauge.Attributes) {
	component := c.world.Attributes(entity)
	if c.engine.Previewing() {
		c.noteTrial(entity, a, component)
	}
	c.pair(entity, a)
	if component != nil {
		*component = a
	} else {
		c.world.Add(entity, a)
	}
}

// alive is false, where the ECS would panic, for an entity from before a reset or from a damaged save.
func (c *Core[E]) alive(entity E) (alive bool) {
	defer func() { _ = recover() }()
	var none E
	return entity != none && c.world.Alive(entity)
}

// Of returns the attributes that the entity owns or, failing that, has a copy of.
func (c *Core[E]) Of(entity E) gauge.Attributes {
	if !c.world.Installed() {
		return gauge.Attributes{}
	}
	a := c.ownedBy(entity)
	if a.Engine() == nil && c.alive(entity) {
		if component := c.world.Attributes(entity); component != nil {
			return *component
		}
	}
	return a
}

// EntityOf returns the entity that owns a.
func (c *Core[E]) EntityOf(a gauge.Attributes) (entity E, ok bool) {
	if id := c.ownerOf(a); id != 0 && c.world.Installed() {
		return c.byID[id].entity, true
	}
	return entity, false
}

// Owner is EntityOf for a [Column], which is only used while the plugin is installed. It gives the zero entity for none.
func (c *Core[E]) Owner(a gauge.Attributes) E {
	if i := a.Index(); i < len(c.byIndex) {
		if p := &c.byID[c.byIndex[i]]; p.attributes == a {
			return p.entity
		}
	}
	return c.displaced[a]
}

// Abandon despawns those of the attributes that no entity owns.
func (c *Core[E]) Abandon(batch ...gauge.Attributes) {
	for _, a := range batch {
		if c.ownerOf(a) == 0 {
			c.despawn(a)
		}
	}
}

// Release despawns what an entity owns, because it or its component is going.
func (c *Core[E]) Release(entity E) {
	if a := c.ownedBy(entity); a.Engine() != nil {
		c.unbind(entity.ID())
		c.despawn(a)
	}
}

func (c *Core[E]) despawn(a gauge.Attributes) {
	refused := a.Alive() && a.Despawn() != nil
	// The end of a preview brings the attributes back, but not their entity.
	if refused || c.engine.Previewing() {
		c.doomed = append(c.doomed, a)
	}
}

// idle returns the reason why no Update, Restore or Compact can start now, if there is one.
func (c *Core[E]) idle() error {
	switch {
	case !c.world.Installed():
		return ErrReset
	case c.updating:
		return gauge.ErrBusy
	}
	return nil
}

// Update writes derived components back, updates the engine, and fills them again.
func (c *Core[E]) Update(dt time.Duration) (recomputed int, err error) {
	if err := c.idle(); err != nil {
		return 0, err
	}
	// A negative dt is refused before anything is written back, and components keep out of a preview, which could not undo them.
	if dt < 0 || c.engine.Previewing() {
		return c.engine.Update(dt)
	}
	c.updating = true
	defer func() { c.updating = false }()

	c.catchUp()
	c.loaded = c.loaded[:0]
	if recomputed, err = c.engine.Update(dt); err != nil {
		return 0, err
	}
	c.readChanged()
	return recomputed, nil
}

// catchUp gives the engine what has so far happened only in the world: removals that had to wait, and moved fields.
func (c *Core[E]) catchUp() {
	c.tidy()
	if len(c.loaded) > 0 {
		c.refreshLoaded()
	}
	for _, d := range c.derived {
		d.writeBack()
	}
}

// tidy undoes the pairs of previews that have ended, and despawns what is still alive of removed entities.
func (c *Core[E]) tidy() {
	if len(c.trials) > 0 {
		c.undoTrials()
	}
	if doomed := c.doomed; len(doomed) > 0 {
		c.doomed = nil
		c.Abandon(doomed...)
	}
}

// Synced brings the engine up to date and returns it, so that a save or a
// checkpoint holds what the game has put in write fields. During an Update, that is done already.
func (c *Core[E]) Synced() *gauge.Engine {
	if c.idle() == nil && !c.engine.Previewing() {
		c.updating = true
		defer func() { c.updating = false }()
		c.catchUp()
	}
	return c.engine
}

func (c *Core[E]) readChanged() {
	for _, d := range c.derived {
		d.readChanged()
	}
}

// Restore rewinds the engine and refreshes derived components at once, so that
// the first tick of a replay reads and writes them as the first run did.
func (c *Core[E]) Restore(checkpoint *gauge.Checkpoint) error {
	if err := c.idle(); err != nil {
		return err
	}
	c.updating = true
	defer func() { c.updating = false }()
	err := c.engine.Restore(checkpoint)
	if err == nil {
		c.refreshLoaded()
	}
	return err
}

// Compact is the engine's, and also shortens the tables that grew with a peak of entities.
func (c *Core[E]) Compact() error {
	if err := c.idle(); err != nil {
		return err
	}
	if err := c.engine.Compact(); err != nil {
		return err
	}
	c.owners.compact()
	c.bulk, c.loaded = bulk{}, trimmed(c.loaded)
	for _, d := range c.derived {
		d.compact()
	}
	return nil
}
