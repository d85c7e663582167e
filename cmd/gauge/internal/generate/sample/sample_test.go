package sample

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

// load loads the sample's rules as a game would, with pairs of an old and a new text replaced.
func load(t testing.TB, e *gauge.Engine, changes ...string) {
	files := fstest.MapFS{}
	for _, name := range []string{"rules.yaml", "kinds.csv"} {
		text, err := os.ReadFile("testdata/" + name)
		require.NoError(t, err)
		files[name] = &fstest.MapFile{Data: []byte(strings.NewReplacer(changes...).Replace(string(text)))}
	}
	require.NoError(t, rules.Load(e, rules.FS(files, "rules.yaml")))
}

func newEngine(t testing.TB, changes ...string) *gauge.Engine {
	e := gauge.New()
	e.ID("Level")
	require.NoError(t, e.DefineTriggerFunc("draw", func(*gauge.Firing) {}))
	load(t, e, changes...)
	return e
}

func start(t testing.TB) (n *Names, a, b gauge.Attributes) {
	e := newEngine(t)
	n, err := Bind(e)
	require.NoError(t, err)
	return n, spawn(t, e, n.Templates.Unit), spawn(t, e, n.Templates.Unit)
}

func spawn(t testing.TB, e *gauge.Engine, template *gauge.Template) gauge.Attributes {
	entity, err := e.Spawn(template)
	require.NoError(t, err)
	return entity
}

func TestRequiredAndOptionalArgumentsReachTheRules(t *testing.T) {
	n, a, b := start(t)
	_, err := n.Instants.Hit.Do(b, RoleAttacker(a), ParamPower(2), Under(n.Tags.Fire))
	require.NoError(t, err)
	assert.Equal(t, 78.0, b.Get(n.Attributes.Health))

	// Only a trigger knows this role and this parameter.
	_, err = n.Effects.Leech.Apply(a)
	require.NoError(t, err)
	_, err = n.Instants.Take.Do(b, ParamAmount(8), RoleAttacker(a), ParamBonus(4))
	require.NoError(t, err)
	assert.Equal(t, 105.0, a.Get(n.Attributes.Health))

	require.NoError(t, n.Abilities.Bash.Use(a, RoleVictim(b)))
	require.NoError(t, n.Abilities.Bash.Use(a, RoleVictim(b), ParamPower(10)))
	assert.Equal(t, 58.0, b.Get(n.Attributes.Health))
	ready, err := n.Abilities.Bash.Readiness(a)
	require.NoError(t, err)
	assert.Empty(t, ready.Refusal)
	text, err := n.Abilities.Bash.Describe(a, ParamPower(3))
	require.NoError(t, err)
	assert.Equal(t, "Deals 3", text)
}

func TestAliasesClocksAndEnumsAreThoseOfTheRules(t *testing.T) {
	n, a, b := start(t)
	require.NoError(t, a.Link(n.Aliases.Foes, b))
	_, err := n.Instants.Sweep.Do(a)
	require.NoError(t, err)
	assert.Equal(t, 99.0, b.Get(n.Attributes.Health))
	assert.Equal(t, "Bag", a.Engine().Name(n.Aliases.Bag))

	_, err = n.Effects.Stun.Apply(a)
	require.NoError(t, err)
	require.NoError(t, a.Advance(n.Clocks.Turn, 1))
	assert.Empty(t, a.Effects())

	assert.True(t, spawn(t, a.Engine(), n.Templates.Elf).Get(n.Attributes.Kind) == KindHalfElf)
	assert.True(t, spawn(t, a.Engine(), n.Templates.Imp).Get(n.Attributes.Kind) == KindFire)
}

func TestAChildWithTheSameArgumentsHasItsParentsType(t *testing.T) {
	n, a, b := start(t)
	require.NoError(t, a.SetBase(n.Attributes.Level, 4))
	for _, blessing := range []BlessingEffect{n.Effects.Blessing, n.Effects.SmallBlessing} {
		_, err := blessing.Apply(b, RoleCaster(a))
		require.NoError(t, err)
	}
	assert.Equal(t, 106.0, b.Get(n.Attributes.Health))
}

func TestEveryNameHasAFieldOfItsOwnHoweverItIsSpelt(t *testing.T) {
	n, a, b := start(t)
	var names []string
	fields := reflect.ValueOf(n.Attributes)
	for i := range fields.NumField() {
		names = append(names, a.Engine().Name(gauge.ID(fields.Field(i).Uint())))
	}
	assert.ElementsMatch(t, []string{
		"Health", "Kind", "Might", "Level", "Damage", "Damage.added",
		"max health", "max_health", "2-handed", "体力", "func", `"); panic("*/`, "%d {{.}}", "+",
	}, names)
	assert.Equal(t, 3.0, a.Get(n.Attributes.X2Handed))
	assert.Equal(t, 4.0, a.Get(n.Attributes.X体力))
	_, hasPlainName := fields.Type().FieldByName("MaxHealth")
	assert.False(t, hasPlainName, "neither rival may take over the other's identifier")

	_, err := n.Effects.BadName.Apply(a, RoleTheGiver(b), ParamAB(5))
	require.NoError(t, err)
	assert.Equal(t, 205.0, a.Get(n.Attributes.Health))
}

func TestTheNamesStayRightAcrossAHotReload(t *testing.T) {
	n, a, b := start(t)
	load(t, a.Engine(), "[FIRE, COLD]", "[AIR, COLD, FIRE]", "Health: 100", "Armor: 1\n      Health: 500",
		"Health -= $amount", "Health -= $amount + Armor", "{power: 2}", "{first: 0, power: 3}")
	require.NoError(t, n.Abilities.Bash.Use(a, RoleVictim(b)))
	assert.Equal(t, 96.0, b.Get(n.Attributes.Health))
	assert.Equal(t, 10.0, a.Query(n.Attributes.Damage, n.Tags.Fire))
	assert.Equal(t, 500.0, spawn(t, a.Engine(), n.Templates.Unit).Get(n.Attributes.Health))
}

func TestBindNamesWhatTheRulesLack(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"Might", "Strength"}:           `no attribute "Might"`,
		{"Master", "Lord"}:              `no alias "Master"`,
		{"clock: turn", "clock: day"}:   `no clock "turn"`,
		{"COLD", "ICE"}:                 `no tag "COLD"`,
		{"imp,", "ogre,"}:               `no template "imp"`,
		{"half-elf", "elf"}:             `no enum member "Kind.half-elf"`,
		{"sweep:", "swipe:"}:            `no instant "sweep"`,
		{"stun:", "daze:"}:              `no effect "stun"`,
		{"bash:", "smash:"}:             `no ability "bash"`,
		{"@taker", "@buyer"}:            `"trade" has no role "taker"`,
		{"do victim", "do foe"}:         `"bash" has no role "victim"`,
		{"size", "amount"}:              `"blessing" has no parameter "size"`,
		{"-= $amount", "-= $amount*$x"}: `"take" needs the new parameter "x"`,
	} {
		n, err := Bind(newEngine(t, change[0], change[1]))
		assert.Nil(t, n)
		assert.ErrorContains(t, err, want)
	}
}

func TestACallAllocatesNoMoreThanThePlainOne(t *testing.T) {
	n, a, b := start(t)
	e, x := a.Engine(), 0.5
	attacker, caster, victim := e.ID("attacker"), e.ID("caster"), e.ID("victim")
	amount, size, power := e.ID("amount"), e.ID("size"), e.ID("power")
	plain := testing.AllocsPerRun(100, func() {
		_, _ = b.Do(n.Instants.Take.Instant, gauge.Param(amount, x), gauge.Role(attacker, a), gauge.Under(n.Tags.Fire))
		_, _ = b.Apply(n.Effects.Blessing.Effect, gauge.Role(caster, a), gauge.Param(size, x))
		_ = a.Use(n.Abilities.Bash.Ability, gauge.Role(victim, b), gauge.Param(power, x))
		_, _ = a.Readiness(n.Abilities.Bash.Ability, gauge.Role(victim, b))
	})
	generated := testing.AllocsPerRun(100, func() {
		_, _ = n.Instants.Take.Do(b, ParamAmount(x), RoleAttacker(a), Under(n.Tags.Fire))
		_, _ = n.Effects.Blessing.Apply(b, RoleCaster(a), ParamSize(x))
		_ = n.Abilities.Bash.Use(a, RoleVictim(b), ParamPower(x))
		_, _ = n.Abilities.Bash.Readiness(a, RoleVictim(b))
	})
	assert.LessOrEqual(t, generated, plain)
}

func BenchmarkCall(b *testing.B) {
	n, ada, orc := start(b)
	attacker, power := ada.Engine().ID("attacker"), ada.Engine().ID("power")
	b.Run("plain", func(b *testing.B) {
		for range b.N {
			_, _ = orc.Do(n.Instants.Hit.Instant, gauge.Role(attacker, ada), gauge.Param(power, 1), gauge.Under(n.Tags.Fire))
		}
	})
	b.Run("generated", func(b *testing.B) {
		for range b.N {
			_, _ = n.Instants.Hit.Do(orc, RoleAttacker(ada), ParamPower(1), Under(n.Tags.Fire))
		}
	})
}
