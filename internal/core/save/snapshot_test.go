package save

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func golden(t testing.TB, name string) []byte {
	data, err := os.ReadFile("../../../gauge/testdata/" + name)
	require.NoError(t, err)
	return data
}

func (enc *Encoder) load(s *Snapshot) *Encoder {
	enc.Reset(len(s.Entities))
	enc.SetWorld(s.World)
	for i := range s.Entities {
		enc.Add(&s.Entities[i])
	}
	return enc
}

func encode(t testing.TB, s *Snapshot) []byte {
	var out bytes.Buffer
	require.NoError(t, new(Encoder).load(s).Write(&out))
	return out.Bytes()
}

func frame(t testing.TB, payload []byte) io.Reader {
	data, err := snapshotFormat().Frame(nil, payload)
	require.NoError(t, err)
	return bytes.NewReader(data)
}

func payloadOf(frame []byte) []byte { return frame[16 : len(frame)-4] }

// everything has a value in each field of each record.
func everything() *Snapshot {
	formula := Value{Kind: FormulaValue, Text: "Str * 2"}
	return &Snapshot{World{
		Seed: math.MaxUint64, Spawned: 9, Counted: true, Lives: []Life{{"orc", 2}},
		Changes: []Change{{2, "Health", "FIRE", 1 << 62, 3, 4, true}},
		Events:  []Event{{2, "bash", Cooldown, false, "ended", "expired", 4, 5, 6, 7}, {Name: "bash", OfUse: true, Kind: "used"}},
	}, []Entity{{Born: 3}, {
		Owner: "ann", Template: "hero", Dropped: 2,
		Attributes: []Attribute{
			{Name: "Health", Base: 7, LastMax: 10, Default: true, Hidden: []Modifier{{Attribute: "Health", Value: Value{Kind: FuncValue}, Group: "g"}}},
			{Name: "Damage", Base: 1, LastMax: 2, Definition: &Definition{
				"added", "max", "floor", "ratio", Value{Kind: NumberValue, Number: -1}, formula, []Part{{"added", "sum"}},
			}},
		},
		Modifiers: []Modifier{{"Damage", "FIRE", 3, Value{Kind: NamedFuncValue, Text: "f"}, "Health < 5", math.MinInt32, "aura", "ring", true}},
		Links:     []Link{{"Party", []int{1, 2}}},
		Effects: []Effect{{Name: "mark", Stacks: 1}, {
			"bash", Cooldown, 4, "turn", 5, 6, 7, 8.5, 9, "FIRE", 1 << 63, []Role{{"caster", -1}}, []Number{{"power", 1}}, []Number{{"Str", math.Inf(1)}},
			true, 0.5, 2, 11, 12, []Trigger{{On: "becomes", What: "Health < 1", True: true}}, 3,
		}},
		Triggers: []Trigger{{"hero", "after", "take", 1, 13, false, 15}},
		Streams:  []Stream{{"instant", "hit", "do", math.MaxUint64, 14}},
	}}}
}

func TestVersion1OpensAndIsTheEntitiesSection(t *testing.T) {
	data := golden(t, "snapshot-v1.bin")
	s, version, err := Read(bytes.NewReader(data))
	require.NoError(t, err)
	require.Equal(t, 1, version)
	require.Equal(t, "ann", s.Entities[0].Owner)

	enc := new(Encoder).load(s)
	header, body := enc.section(entitiesSection)
	require.Equal(t, payloadOf(data), body)
	require.Equal(t, slices.Concat(header, body), payloadOf(encode(t, s)), "empty sections are left out")
	hash := fnv.New64a()
	hash.Write(payloadOf(data))
	require.Equal(t, hash.Sum64(), enc.Checksum())
}

func TestEveryFieldComesBack(t *testing.T) {
	s, version, err := Read(bytes.NewReader(encode(t, everything())))
	require.NoError(t, err)
	require.Equal(t, Version, version)
	require.Equal(t, everything(), s)
}

func TestTheChecksumCoversAllButSpawnsAndDefaults(t *testing.T) {
	changes := func(edit func(*Snapshot, *Entity)) bool {
		s := everything()
		edit(s, &s.Entities[1])
		return new(Encoder).load(s).Checksum() != new(Encoder).load(everything()).Checksum()
	}
	require.False(t, changes(func(s *Snapshot, e *Entity) { s.Spawned, e.Attributes[0].Default = 0, false }))
	for i, edit := range []func(*Snapshot, *Entity){
		func(s *Snapshot, _ *Entity) { s.Seed-- },
		func(_ *Snapshot, e *Entity) { e.Attributes[0].Hidden[0].Group = "" },
		func(_ *Snapshot, e *Entity) { e.Effects[1].HeldBeat++ },
		func(_ *Snapshot, e *Entity) { e.Effects[1].Triggers[0].True = false },
		func(_ *Snapshot, e *Entity) { e.Streams[0].Count++ },
	} {
		require.True(t, changes(edit), i)
	}
}

func TestAReusedEncoderGivesTheSameBytesAndAllocatesNothing(t *testing.T) {
	old, _, err := Read(bytes.NewReader(golden(t, "snapshot-v1.bin")))
	require.NoError(t, err)
	var enc Encoder
	var out bytes.Buffer
	for _, s := range []*Snapshot{everything(), old, everything()} {
		require.Zero(t, testing.AllocsPerRun(5, func() {
			out.Reset()
			enc.load(s).Checksum()
			err = enc.Write(&out)
		}))
		require.NoError(t, err)
		require.Equal(t, encode(t, s), out.Bytes())
	}
	enc.Reset(1)
	require.ErrorContains(t, enc.Write(&out), "0 of its 1 entities")
}

func TestValuesOutOfRangeAreRefused(t *testing.T) {
	for want, edit := range map[string]func(*Entity){
		"its id is repeated":            func(e *Entity) { e.Born = 3 },
		"a spawn number is":             func(e *Entity) { e.Born = 1 << 63 },
		"the name is blank":             func(e *Entity) { e.Attributes[0].Name = " " },
		"+Inf is not a finite number":   func(e *Entity) { e.Attributes[0].Base = math.Inf(1) },
		"NaN is not a finite number":    func(e *Entity) { e.Effects[1].Params[0].Value = math.NaN() },
		"an operation is 7":             func(e *Entity) { e.Modifiers[0].Op = 7 },
		"the kind of a value is 5":      func(e *Entity) { e.Modifiers[0].Value.Kind = 5 },
		"it refers to entity 3 of 2":    func(e *Entity) { e.Links[0].Sources[0] = 3 },
		"it refers to entity 4 of 2":    func(e *Entity) { e.Effects[1].Roles[0].Entity = 4 },
		"effect mark has no stacks":     func(e *Entity) { e.Effects[0].Stacks = 0 },
		"effect bash has no stacks, or": func(e *Entity) { e.Effects[1].Every = 0 },
		"a time is":                     func(e *Entity) { e.Effects[0].Ends = math.MaxInt64 },
		"the kind of an effect is 3":    func(e *Entity) { e.Effects[0].Kind = 3 },
		"effect bash has a rate below":  func(e *Entity) { e.Effects[1].PeriodRate = -1 },
		`"during" is none of`:           func(e *Entity) { e.Triggers[0].On = "during" },
		`"curve" is none of`:            func(e *Entity) { e.Streams[0].Kind = "curve" },
	} {
		s := everything()
		edit(&s.Entities[1])
		_, _, err := Read(bytes.NewReader(encode(t, s)))
		require.ErrorContains(t, err, `entity 2 "ann": `+want)
	}
}

func TestBadSectionsAreRefused(t *testing.T) {
	const one = "\x01\x0a\x01\x00\x00\x00\x01\x00\x00\x00\x00\x00" // an entity with nothing
	for payload, want := range map[string]string{
		"":                               "ends in the middle",
		one + "\x63\x00":                 "tag 99, which this release does not know",
		one + one:                        `section "entities" is repeated or out of order`,
		"\x02\x01\x05":                   `section "seed" is repeated or out of order`,
		one + "\x02\x02\x05\x05":         `section "seed": 1 bytes are left over`,
		one + "\x07\x02\x02\x00":         "the number of an entity is 2",
		one + "\x07\x04\x01\x00\x01\x00": "entity 1 is repeated",
		one + "\x07\x09\x01":             "a count is 9",
	} {
		_, _, err := Read(frame(t, []byte(payload)))
		require.ErrorContains(t, err, want, "%q", payload)
	}
}

func FuzzRead(f *testing.F) {
	old, _, err := Read(bytes.NewReader(golden(f, "snapshot-v1.bin")))
	require.NoError(f, err)
	f.Add(payloadOf(encode(f, old)))
	f.Add(payloadOf(encode(f, everything())))
	patch, _ := NewPatch(Renamed{Attributes: map[string]string{"Damage": "a b", "Str": "Health"}}, Retired{Effects: []string{"mark"}})
	f.Fuzz(func(t *testing.T, payload []byte) {
		s, _, err := Read(frame(t, payload))
		if err != nil {
			return
		}
		written := encode(t, s)
		again, _, err := Read(bytes.NewReader(written))
		require.NoError(t, err)
		require.Equal(t, written, encode(t, again))
		for i := range s.Entities {
			require.True(t, patch.Entity(&s.Entities[i], nil))
		}
	})
}

func BenchmarkChecksum(b *testing.B) {
	s := &Snapshot{Entities: make([]Entity, 10_000)}
	var attributes []Attribute
	for i := range 20 {
		attributes = append(attributes, Attribute{Name: fmt.Sprint("Attribute", i), Base: float64(i), LastMax: math.NaN()})
	}
	for i := range s.Entities {
		s.Entities[i] = Entity{Template: "orc", Attributes: attributes}
	}
	var enc Encoder
	for b.Loop() {
		enc.load(s).Checksum()
	}
}

func TestBasesKeepTheirBytes(t *testing.T) {
	data := golden(t, "bases-v1.json")
	owners, err := ReadBases(bytes.NewReader(append([]byte("\ufeff"), data...)))
	require.NoError(t, err)
	require.Equal(t, Owner{ID: "bo", Bases: []Base{{"Health", 100, ""}, {"Vitality", 10, ""}}}, owners[1])
	data = golden(t, "bases-v2.json")
	owners, err = ReadBases(bytes.NewReader(data))
	require.NoError(t, err)
	slices.Reverse(owners)
	slices.Reverse(owners[0].Bases)
	var out bytes.Buffer
	require.NoError(t, WriteBases(&out, owners))
	require.Equal(t, string(data), out.String())

	require.ErrorIs(t, WriteBases(&out, []Owner{{ID: "\xff"}}), ErrNotUTF8)
	require.ErrorIs(t, WriteBases(&out, []Owner{{ID: "a", Bases: []Base{{"A", math.NaN(), WrittenBase}}}}), ErrNotFinite)
	require.Equal(t, len(data), out.Len())
}

func TestABadOwnerIsRefusedAlone(t *testing.T) {
	owners, err := ReadBases(strings.NewReader(`{"format": "gauge bases", "version": 1, "owners": [
		{"id": " a ", "bases": [{"name": " A", "value": 1}]}, {"id": "b", "bases": [{"name": "A", "value": 1e999}]},
		{"id": "c"}, {"id": "d", "bases": []}, {"id": "d ", "bases": []}]}`))
	require.NoError(t, err)
	require.Equal(t, Owner{ID: "a", Bases: []Base{{"A", 1, ""}}}, owners[0])
	require.ErrorIs(t, owners[1].Err, ErrNotFinite)
	require.ErrorContains(t, owners[2].Err, "no list of bases")
	require.ErrorContains(t, owners[3].Err, "blank or repeated")
}
