package derive

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/misspelt"
)

// A Reader is a struct that fills itself from attributes by hand.
type Reader interface {
	// Inputs names what ReadAttributes reads, each as "Name" or "Name{TAGS}".
	// It is called once, on a zero value.
	Inputs() []string
	// ReadAttributes runs after the tagged fields were filled.
	ReadAttributes(a gauge.Attributes)
}

// A Writer is a struct T that writes itself back by hand. T must be comparable.
type Writer[T any] interface {
	// WriteAttributes runs after the tagged fields were written, and only if
	// the struct differs from synced, which is what it held at the last sync.
	WriteAttributes(a gauge.Attributes, synced T) error
}

// A Binding copies between structs of type T and the entities of one engine.
// Reading and writing allocate nothing, once an entity has been read. One goroutine at a time may use it.
type Binding[T any] struct {
	engine         *gauge.Engine
	name           string
	fields         []field
	keys           []gauge.Key
	reader, writer bool
	writes         bool
	unbound        uintptr // how many of T's bytes are in no bound field
	outcome        gauge.Outcome
	// moves has the field behind each of the outcome's writes.
	moves []move
	// Reading fills copies of the structs in here, where the fields' addresses are
	// known. That is faster than finding them by reflection in each struct.
	scratch    [batch]T
	components [batch]*T
	single     [1]gauge.Attributes
}

// A move is a write field that differs from what it held at the last sync.
type move struct {
	field       *field
	before, now float64
}

// batch is how many structs are filled at a time.
const batch = 128

// Bind looks up T's tags and methods. The tags that its queries name must be
// defined by now. An error names the field, and is a [gauge.ErrInvalid].
//
// The rules may be loaded later, so an attribute that they do not know is no
// error here. It goes to the report handler, at the first Update with an entity.
func Bind[T any](e *gauge.Engine) (*Binding[T], error) {
	b := &Binding[T]{engine: e, name: reflect.TypeFor[T]().String()}
	if err := b.bind(e); err != nil {
		return nil, fmt.Errorf("%w derived component %s: %w", gauge.ErrInvalid, b.name, err)
	}
	var reads []gauge.ID
	for _, k := range b.keys {
		reads = append(reads, k.Attribute)
	}
	misspelt.Watch(e, "derived component "+b.name, reads, b.Bases())
	return b, nil
}

func (b *Binding[T]) bind(e *gauge.Engine) error {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct {
		return errors.New("it is not a struct")
	}
	name, _, _ := strings.Cut(t.Name(), "[") // without type arguments
	found := search{engine: e}
	if err := found.inStruct(t, place{name: name, attribute: name}); err != nil {
		return err
	}
	b.fields, b.unbound = found.fields, t.Size()
	for i := range b.fields {
		f := &b.fields[i]
		for j := range b.scratch {
			f.locate(j, reflect.ValueOf(&b.scratch[j]).Elem())
		}
		b.keys, b.writes, b.unbound = append(b.keys, f.Key), b.writes || f.write, b.unbound-f.size
	}
	if err := b.bindHooks(e); err != nil {
		return err
	}
	var unreached error
	if len(found.unreached) > 0 {
		unreached = fmt.Errorf(`%s: tags behind a pointer, array, slice or map are not followed; hold the struct by value, or tag the field gauge:"-"`,
			strings.Join(found.unreached, ", "))
	}
	if len(b.keys) == 0 && !b.writer {
		return cmp.Or(unreached, errors.New("it has no gauge tag, no Inputs and no WriteAttributes"))
	}
	if unreached != nil { // no error, since the field may well point at another entity's component
		e.Report(gauge.Report{Subject: b.name, Err: fmt.Errorf("%w field %w", gauge.ErrInvalid, unreached)})
	}
	return nil
}

func (b *Binding[T]) bindHooks(e *gauge.Engine) (err error) {
	defer b.isolate(&err)
	var reader Reader
	reader, b.reader = any(new(T)).(Reader)
	_, b.writer = any(new(T)).(Writer[T])
	b.writes = b.writes || b.writer

	// A hook with the wrong signature would otherwise never run, in silence.
	if _, meant := reflect.TypeFor[*T]().MethodByName("ReadAttributes"); meant && !b.reader {
		return errors.New("a derive.Reader needs Inputs() []string and ReadAttributes(gauge.Attributes)")
	}
	if _, meant := reflect.TypeFor[*T]().MethodByName("WriteAttributes"); meant && !b.writer {
		return fmt.Errorf("a derive.Writer needs WriteAttributes(gauge.Attributes, %s) error", b.name)
	}
	if _, onCopy := any(*new(T)).(Reader); onCopy {
		return errors.New("ReadAttributes needs a pointer receiver, or it fills a copy")
	}
	if b.writer && !reflect.TypeFor[T]().Comparable() {
		return errors.New("a derive.Writer must be comparable, to tell when it moved")
	}
	if b.reader {
		for _, input := range reader.Inputs() {
			name, query, err := parseKey(e, input)
			if err != nil {
				return fmt.Errorf("input %q: %w", input, err)
			}
			b.keys = append(b.keys, gauge.Key{Attribute: e.ID(name), Query: query})
		}
	}
	return nil
}

// Keys returns what T reads, for [gauge.Engine.Watch].
func (b *Binding[T]) Keys() []gauge.Key { return slices.Clone(b.keys) }

// Bases returns the attributes whose bases T's write fields mirror, for [gauge.Watch.AddBases].
func (b *Binding[T]) Bases() (attrs []gauge.ID) {
	for _, f := range b.fields {
		if f.write {
			attrs = append(attrs, f.Attribute)
		}
	}
	return attrs
}

// Writes reports whether T has a write field or is a [Writer].
func (b *Binding[T]) Writes() bool { return b.writes }

// Read fills c from the entity. The only error is a [gauge.ErrPanic] from a [Reader].
func (b *Binding[T]) Read(a gauge.Attributes, c *T) error {
	b.single[0] = a
	return b.ReadEach(b.single[:], func(_ []gauge.Attributes, components []*T) { components[0] = c })
}

// ReadEach is [Binding.Read] for many entities, and faster. It calls locate for
// some of them at a time, to point each element of components at that entity's
// struct, or at nil to skip it. No game code runs between locate and the filling,
// so structs may move at any other time.
func (b *Binding[T]) ReadEach(entities []gauge.Attributes, locate func(entities []gauge.Attributes, components []*T)) (err error) {
	size := batch
	if b.reader {
		size = 1 // a hook may write what the next entity reads
	}
	for ; len(entities) > 0; entities = entities[min(size, len(entities)):] {
		some := entities[:min(size, len(entities))]
		for i := range b.fields {
			b.fields[i].fetch(b.engine, some)
		}
		components := b.components[:len(some)]
		locate(some, components)
		b.fill(components)
		if b.writes {
			b.noteRead(some, components)
		}
		if b.reader && components[0] != nil {
			err = cmp.Or(err, b.callReader(some[0], components[0]))
		}
	}
	return err
}

func (b *Binding[T]) fill(components []*T) {
	scratch := b.scratch[:len(components)]
	if b.unbound > 0 {
		for i, c := range components {
			if c != nil {
				scratch[i] = *c
			}
		}
	}
	for i := range b.fields {
		b.fields[i].store()
	}
	for i, c := range components {
		if c != nil {
			*c = scratch[i]
		}
	}
}

// noteRead remembers the bases that the write fields were just filled from.
func (b *Binding[T]) noteRead(entities []gauge.Attributes, components []*T) {
	for i := range b.fields {
		f := &b.fields[i]
		if !f.write {
			continue
		}
		for j, a := range entities {
			if components[j] != nil {
				f.seen.note(a, f.values[j], f.get(f.scratch[j]))
			}
		}
	}
}

// Moved reports whether [Binding.Write] would find anything to write.
func (b *Binding[T]) Moved(c, synced *T) bool {
	if b.writer {
		return differs(c, synced)
	}
	b.findMoves(c, synced)
	return len(b.moves) > 0
}

// differs is true where the comparison panics, as on a slice in an interface field.
func differs[T any](a, b *T) (different bool) {
	defer func() { different = recover() != nil || different }()
	return any(*a) != any(*b)
}

// Write writes back the fields in which c differs from synced, and reports
// whether there were any. Where the base has moved too since the entity's last
// Read, the field's difference is added to it. The fields are written as one
// instant is: all or none, and clamped once. If there were any, synced becomes a
// copy of c, even on an error; [Binding.Read] then tells what was really stored.
func (b *Binding[T]) Write(a gauge.Attributes, c, synced *T) (moved bool, err error) {
	b.findMoves(c, synced)
	if b.writer {
		return b.callWriter(a, c, synced)
	}
	if len(b.moves) == 0 {
		return false, nil
	}
	*synced = *c
	return true, b.writeMoves(a)
}

// findMoves lists the write fields in which c differs from synced.
func (b *Binding[T]) findMoves(c, synced *T) {
	current, last := reflect.ValueOf(c).Elem(), reflect.ValueOf(synced).Elem()
	b.moves = b.moves[:0]
	for i := range b.fields {
		f := &b.fields[i]
		if !f.write {
			continue
		}
		before, now := f.get(f.in(last)), f.get(f.in(current))
		// Compare, unlike !=, lets a NaN equal itself, so it is refused once and not at every sync.
		if cmp.Compare(before, now) != 0 {
			b.moves = append(b.moves, move{f, before, now})
		}
	}
}

func (b *Binding[T]) writeMoves(a gauge.Attributes) error {
	writes := b.outcome.Writes[:0]
	for _, m := range b.moves {
		// The engine would stop an infinity at a bound, as it does an overflow. In a field it is the game's mistake.
		if !num.Finite(m.now) {
			return fmt.Errorf("%s: %s: %v is %w", b.name, b.engine.Name(m.field.Attribute), m.now, gauge.ErrNotFinite)
		}
		writes = append(writes, m.field.writeFor(a, m.before, m.now))
	}
	b.outcome.Writes = writes

	var err error
	if len(writes) == 1 && writes[0].Op == gauge.Override {
		err = a.SetBase(writes[0].Attribute, writes[0].Amount) // the engine has a short path for this
	} else {
		err = b.outcome.Apply()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", b.name, err)
	}
	// A report handler may have used the binding meanwhile, and left the moves shorter.
	for i := range min(len(b.moves), len(writes)) {
		b.moves[i].field.noteWritten(writes[i], b.moves[i].now)
	}
	return nil
}

func (b *Binding[T]) callReader(a gauge.Attributes, c *T) (err error) {
	defer b.isolate(&err)
	any(c).(Reader).ReadAttributes(a)
	return nil
}

func (b *Binding[T]) callWriter(a gauge.Attributes, c, synced *T) (moved bool, err error) {
	defer b.isolate(&err) // comparing can panic too, on a slice in an interface field
	if any(*c) == any(*synced) {
		return false, nil
	}
	before := *synced
	*synced, moved = *c, true
	if err := b.writeMoves(a); err != nil {
		return true, err
	}
	if err := any(c).(Writer[T]).WriteAttributes(a, before); err != nil {
		return true, fmt.Errorf("%s: %w", b.name, err)
	}
	return true, nil
}

// isolate, when deferred, turns a panic of the game's code into an error.
func (b *Binding[T]) isolate(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("%s: %w: %v", b.name, gauge.ErrPanic, p)
	}
}
