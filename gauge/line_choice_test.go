package gauge_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestSourcesKeepTheOrderTheyWereLinkedIn(t *testing.T) {
	tell(t, "instants: {first: Seen = Rank@foe}", `
do a: do Foes mark caller=self; do self first foe=Foes
expect a Trace is 231
expect a Seen is 2
link a Foes z x z y x
do a: Trace = 0; do Foes mark caller=self
expect a Trace is 312
expect a count(@Foes) is 3
link a Foes x y z
do a: Trace = 0; do Foes mark caller=self
expect a Trace is 123
link a Foes z y x
despawn z
do a: Trace = 0; do Foes mark caller=self; do self first foe=Foes
expect a Trace is 21
expect a Seen is 2`)
}

func TestTheOrderOfSourcesIsStateButChangesNoSum(t *testing.T) {
	s := newStory(t, "")
	s.play("base x Rank 0.1", "base y Rank 1e16", "base z Rank -1e16")
	a := s.byOwner("a")
	sum, err := a.Eval("Rank@Foes")
	require.NoError(t, err)
	checksum, hash := s.Checksum(), s.Hash()
	s.play("link a Foes x y z")
	s.expect(a, "Rank@Foes", sum)
	require.NotEqual(t, checksum, s.Checksum())
	require.NotEqual(t, hash, s.Hash())
}

func TestWithinALineItsSubjectMeansOneSource(t *testing.T) {
	tell(t, `
instants:
  echo: Seen = Rank@other
effects:
  hex: {duration: Rank, stacking: stack}
`, `
base z Health 0
do a: do Foes mark caller=self when Health@Foes > 0
expect a Trace is 21
base y Health 50
do a: Health@Foes -= Health@Foes / 10
expect x Health is 90
expect y Health is 45
add x ring: Rank += 10
do a: apply Foes hex when Rank@Foes < 10; apply Foes hex when Rank@Foes == 3
do a: Seen@Foes = base(Rank@Foes) * 100 + stacks(hex@Foes) * 10 + remaining(hex@Foes)
expect x Seen is 100
expect y Seen is 212
expect z Seen is 323
do a: do Foes echo other=Foes
expect x Seen is 11
expect z Seen is 3
do a friend=z: Count@Foes = same(Foes, friend)
expect a Count@Foes is 1
expect z Count is 1
do a: remove Foes hex when stacks(hex@Foes) == 2
expect a stacks(hex@Foes) is 1`)
}

func TestCountMinMaxLimitAndTimesGoOverAllSources(t *testing.T) {
	tell(t, "", `
do a: Seen@Foes = count(@Foes) * 100 + max(Rank@Foes) * 10 + min(Rank@Foes)
expect a Seen@Foes is 993
do a: Count@Foes += 1 limit Rank@Foes / 3 times Rank@Foes
expect y Count is 6
expect z Count is 6
expect x Count is 0
do a: $sum = Rank@Foes; Seen@Foes = $sum
expect x Seen is 6
link a Friends x y
do a: Seen@Foes = Rank@Friends
expect z Seen is 3`)
}

func TestALineIsWorkedOutForAllSourcesBeforeItActsOnAny(t *testing.T) {
	tell(t, "instants: {splash: Health@Friends -= $amount}", `
link y Friends z x
link z Friends x
link x Friends a
do a: do Foes splash $amount=Health@Foes / 10 when Health@Foes == 100
expect z Health is 90
expect x Health is 80
expect a Health is 90`)
}

func TestEachSourceGetsItsOwnRolls(t *testing.T) {
	tell(t, "", `
do a: Seen@Foes = random()
expect a min(Seen@Foes) < max(Seen@Foes) is 1
do a: do Foes take $amount=random()
expect a min(Health@Foes) < max(Health@Foes) is 1
do a: $all = random(); Seen@Foes = $all
expect a min(Seen@Foes) == max(Seen@Foes) is 1`)
}

func TestWhenPicksBySortsAndLimitKeeps(t *testing.T) {
	for line, trace := range map[string]string{
		"by Rank@Foes": "123", "by -Rank@Foes": "321", "by 7": "231", "by Rank@Foes % 2": "231", "by Rank@Foes > 1": "123",
		"limit 2": "23", "limit 1.9": "2", "limit 0": "0", "limit -3": "0", "limit 1e300": "231",
		"when Rank@Foes != 1 by Rank@Foes limit 1": "2", "by -Rank@Foes limit 2 times 2": "3232",
	} {
		t.Run(line, func(t *testing.T) {
			newStory(t, "").play("do a: do Foes mark caller=self "+line, "expect a Trace is "+trace)
		})
	}
}

func TestTiesKeepTheirOrderInALongList(t *testing.T) {
	s := newStory(t, "")
	a, foes := s.byOwner("a"), s.crowd("pawn", 100)
	for i, foe := range foes {
		s.set(foe, "Rank", float64(i%2))
	}
	s.link(a, "Foes", foes...)
	s.do(a, "Seen@Foes = $index by Rank@Foes")
	for i, foe := range foes {
		s.expect(foe, "Seen", float64(i/2+i%2*50))
	}
}

func TestByRandomShufflesEvenly(t *testing.T) {
	s := newStory(t, "instants: {shuffle: [Trace = 0, do Foes mark caller=self by random()]}")
	a, orders := s.byOwner("a"), map[float64]int{}
	for range 6000 {
		s.run(a, "shuffle")
		orders[a.GetByName("Trace")]++
	}
	require.Len(t, orders, 6)
	for order, count := range orders {
		require.InDelta(t, 1000, count, 120, order)
	}
}

func TestIndexCountsKeptSourcesAndRepetitions(t *testing.T) {
	tell(t, `
instants:
  own: [$index = 7, do self note $n=$index times 2]
  nested: do self note $n=$index + 1 times 2
effects:
  declared: {params: {index: 5}, on_apply: do self note $n=$index times 2}
`, `
do a: Seen@Foes = 1 + $index when Rank@Foes != 2 by Rank@Foes
expect x Seen is 1
expect y Seen is 0
expect z Seen is 2
do a: do Foes note $n=$index + 1 limit 2 times 3
expect y Trace is 135
expect z Trace is 246
do a: do self note $n=$index + 1 times 2; do self nested times 2
expect a Trace is 121212
do x own
apply x declared
expect x Trace is 7755`)
}

func TestIndexStartsAgainWithEachLine(t *testing.T) {
	tell(t, "", `
do a: Seen@Foes = $index; Count@Foes = $index; Mana += $index; do self note $n=1 + $index
expect a Seen@Foes is 3
expect a Count@Foes is 3
expect a Mana is 50
do a: Count += 1 times 3; do self note $n=2 + $index; do Foes ping; Mana += $index; Count@Foes += 1
do a: do self note $n=3 + $index
expect a Mana is 50
expect a Trace is 123`)
}

func TestAnIndexInAWhenIsToldWhereItCounts(t *testing.T) {
	s := newStory(t, "instants: {volley: Count += 1 when $index < 2 times 5}")
	_, err := s.byOwner("a").Do(s.instant("volley"))
	require.ErrorContains(t, err, "it only counts by itself in a line's amount and arguments")
}

func TestALineToSelfChoosesTheSourceThatItGivesAsARole(t *testing.T) {
	tell(t, `
instants:
  aim: Trace = Trace * 10 + Rank@victim
  pair: Trace = Trace * 100 + Rank@victim * 10 + Rank@friend
effects:
  cursed: {}
abilities:
  curse: {do: apply victim cursed}
`, `
do a: do self aim victim=Foes; do self aim victim=Foes by Rank@Foes; do self aim victim=Foes by -Rank@Foes limit 2
expect a Trace is 2132
do a: Trace = 0; do self aim victim=Foes when Rank@Foes != 2; do self aim victim=Foes when count(@Foes) == 3
expect a Trace is 32
do a helper=x: do helper aim victim=Foes by -Rank@Foes
expect x Trace is 3
link a Friends z y
do a: Trace = 0; do self pair victim=Foes friend=Friends by Rank@Foes limit 2
expect a Trace is 1323
do a: use self curse victim=Foes when not stacks(cursed@Foes) times 2
expect y stacks(cursed) is 1
expect z stacks(cursed) is 1
expect x stacks(cursed) is 0
do a: use self curse victim=Foes when not stacks(cursed@Foes) times 5
expect a stacks(cursed@Foes) is 3`)
}

func TestEachRepetitionIsAPartOfItsOwn(t *testing.T) {
	tell(t, "", `
do a: Count = 3; Count *= 2 times Count; Seen = Count
expect a Seen is 24
do a: Health -= 60 times 2.9; Health += 5
expect a Health is 5
do a: Mana += 1 times 0.9; Mana += 1 times -4; Mana -= 20 when Mana >= 20 times 9
expect a Mana is 10
do a: $x = 1; $x *= 3 times 4; Seen = $x
expect a Seen is 81
do a: Health@Foes -= 40 by -Health@Foes limit 1 times 4
expect y Health is 20
expect z Health is 60
expect x Health is 60`)
}

func TestAControlFormulaThatIsNotFiniteFailsItsPart(t *testing.T) {
	s := newStory(t, "effects: {hex: {}}")
	s.play("apply a hex")
	for _, line := range []string{
		"do Foes take $amount=1 by sqrt(2 - Rank@Foes)", "do Foes take $amount=1 limit log(0)", "Count += 1 times exp(1000)",
		"remove self hex oldest sqrt(-1)", "Count = pick(1, sqrt(-1))", "Count@Foes += sqrt(2 - Rank@Foes) + random()",
	} {
		s.unchanged(func() {
			_, err := s.byOwner("a").Do(s.lines(line))
			require.ErrorIs(t, err, gauge.ErrNotFinite, line)
		})
	}
}

const wardRules = `
effects:
  ward: {labels: magic, params: {n: 0}, on_end: do self note $n=$n, modifiers: Seen += Rank@caster * 0}
instants:
  wards: apply self ward caster=caster $n=$from + $index times 3
`

func TestRemoveCanTakeTheOldestTheNewestOrARandomFew(t *testing.T) {
	tell(t, wardRules, `
do a wards caster=x $from=1
do a wards caster=y $from=4
add a magic: Count += 1
do a: remove self magic newest 2.5
do a who=x: remove self magic caster=who newest 1
do a: remove self ward oldest 1
expect a Trace is 5631
do a: remove self magic random 0; remove self magic oldest -1
expect a stacks(ward) is 2
do a: remove self magic random 1e18
expect a Trace is 563124
expect a Count is 1
do z wards caster=x $from=1
do z: remove self ward random 2
expect z Trace == 12 or Trace == 13 or Trace == 23 is 1`)
}

func TestRemovingARandomFewIsEven(t *testing.T) {
	s := newStory(t, wardRules+"  trial: [do self wards caster=self $from=1, Trace = 0, remove self ward random 2, Count = Trace, remove self ward]")
	a, pairs := s.byOwner("a"), map[float64]int{}
	for range 3000 {
		s.run(a, "trial")
		pairs[a.GetByName("Count")]++
	}
	for _, pair := range []float64{12, 13, 23} {
		require.InDelta(t, 1000, pairs[pair], 110, pair)
	}
}

func TestPickGoesByItsWeights(t *testing.T) {
	s := newStory(t, `instants: {loot: "Count = pick(1, -5, 3, 0, Mana / 12.5, 0)"}`)
	a, counts := s.byOwner("a"), map[float64]int{}
	for range 8000 {
		s.run(a, "loot")
		counts[a.GetByName("Count")]++
	}
	require.Len(t, counts, 3)
	require.InDelta(t, 1000, counts[1], 120)
	require.InDelta(t, 3000, counts[3], 180)
	require.InDelta(t, 4000, counts[5], 180)

	tell(t, "", `
do a: Seen = pick(0, -1) * 100 + pick(0, 1e-300) * 10 + pick(7)
expect a Seen is 21
do a: Count = Count * 4 + pick(1, 2, 3) times 10`)
}

func TestSameComparesLiveEntities(t *testing.T) {
	s := newStory(t, "")
	a, x, y := s.byOwner("a"), s.byOwner("x"), s.byOwner("y")
	dead := s.a("pawn")
	require.NoError(t, dead.Despawn())
	roles := []gauge.Arg{s.role("me", a), s.role("one", x), s.role("two", y), s.role("dead", dead), s.role("heir", s.a("pawn"))}
	for call, want := range map[string]float64{
		"same(self, self)": 1, "same(me, self)": 1, "same(one, two)": 0, "same(Foes, two)": 1, "same(one, Foes)": 0,
		"same(dead, dead)": 0, "same(dead, heir)": 0,
	} {
		s.do(a, "Seen = "+call, roles...)
		require.Equal(t, want, a.GetByName("Seen"), call)
	}
	require.NoError(t, y.Despawn())
	s.play("do a other=z: Seen = 5 + same(Foes, other)", "expect a Seen is 6")
}

func TestAddLinkAndRemoveLinkChangeOneSource(t *testing.T) {
	s := newStory(t, "")
	a, x, y, foes := s.byOwner("a"), s.byOwner("x"), s.byOwner("y"), s.ID("Foes")
	s.expect(a, "Rank@Foes", 6)
	require.True(t, a.RemoveLink(foes, y))
	require.False(t, a.RemoveLink(foes, y))
	require.False(t, a.RemoveLink(s.ID("Friends"), x))
	s.expect(a, "Rank@Foes", 4)
	require.NoError(t, a.AddLink(foes, y))
	require.NoError(t, a.AddLink(foes, x), "a source that is there keeps its place")
	require.Equal(t, []gauge.Attributes{s.byOwner("z"), x, y}, a.Sources(foes))
	s.expect(a, "Rank@Foes", 6)

	linked := newStory(t, "")
	linked.play("link a Foes z x y")
	require.Equal(t, linked.Checksum(), s.Checksum())
	require.Equal(t, linked.Hash(), s.Hash())

	require.NoError(t, x.AddLink(s.ID("Friends"), y))
	s.expect(x, "Rank@Friends", 2)
	require.NoError(t, y.Despawn())
	s.unchanged(func() {
		require.Error(t, a.AddLink(foes, linked.byOwner("x")))
		require.ErrorIs(t, y.AddLink(foes, x), gauge.ErrDead)
		require.False(t, y.RemoveLink(foes, x))
	})
}

func TestFollowingListsAllThatSomeAliasesReachOnce(t *testing.T) {
	s := newStory(t, "")
	s.play("link a Gear x", "link x Gems y", "link y Gear a x")
	a, x, y := s.byOwner("a"), s.byOwner("x"), s.byOwner("y")
	require.Equal(t, []gauge.Attributes{a}, a.Following())
	require.Equal(t, []gauge.Attributes{a, x}, a.Following(s.ID("Gear")))
	require.Equal(t, []gauge.Attributes{a, x, y}, a.Following(s.ID("Gear"), s.ID("Gems")))
	require.NoError(t, x.Despawn())
	require.Equal(t, []gauge.Attributes{a}, a.Following(s.ID("Gear"), s.ID("Gems")))
}
