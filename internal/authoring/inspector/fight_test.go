package inspector

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const duel = `
tags: [FIRE]
groups: {gems: [1, 0.5]}
templates:
  fighter:
    attributes:
      Health: {base: 100, min: 0, max: 100}
      Mana: 30
      Haste: 2
    modifiers: [Ward += 8 group gems, Ward += 4 group gems, Ward += 2 group gems]
    triggers:
      - {after: hit, when: Health > 0, cooldown: 5, do: [Health@attacker -= 1]}
      - {becomes: Health <= 0, do: [Mana = 0]}
instants:
  hit: ["$dealt = $damage + roll(1, 1)", Health -= $dealt]
  poke: [Mana += 1]
effects:
  curse: {duration: 10s, duration_rate: Haste, params: {power: 3}, modifiers: [Ward -= $power * Haste@caster]}
  "<b>calm</b>": {requires: [Mana > 100]}
abilities:
  bolt:
    params: {damage: 20}
    cost: {Mana: $damage / 2}
    cooldown: 4s
    do: ["do foe hit{*} attacker=self $damage=$damage"]
`

func (g *game) act(op string, a gauge.Attributes, name, rest string) (int, string) {
	response, _ := g.serve(post(op, fmt.Sprintf(`{"entity": %q, "name": %q %s}`, g.ids.ref(a).ID, name, rest)))
	return response.Code, response.Body.String()
}

func (g *game) as(role string, a gauge.Attributes) string {
	return fmt.Sprintf(`, "roles": {%q: %q}`, role, g.ids.ref(a).ID)
}

func TestAnEffectIsAppliedOrRefusedWithNoChange(t *testing.T) {
	g := newGameOf(t, duel, Config{Writable: true})
	ada, bob, ghost := g.spawn("fighter", "ada"), g.spawn("fighter", "bob"), g.spawn("fighter", "")
	dead := g.as("caster", ghost)
	require.NoError(t, ghost.Despawn())
	assert.Equal(t, []signature{{"curse", []string{"caster"}, map[string]string{"power": "3"}}}, answerTo[effectListing](g, "op=effects&text=CUR").Effects)

	before := g.e.Checksum()
	for _, test := range []struct {
		name, rest string
		status     int
		why        string
	}{
		{"cures", "", http.StatusNotFound, `no effect "cures"`},
		{"curse", "", http.StatusBadRequest, "caster"},
		{"curse", dead, http.StatusNotFound, "caster is not alive"},
		{"curse", g.as("Unheard", bob), http.StatusBadRequest, `no role "Unheard"`},
		{"curse", `, "params": {"Unheard": 1}`, http.StatusBadRequest, `no parameter "Unheard"`},
		{"curse", `, "tags": "FIER"`, http.StatusBadRequest, "FIER"},
		{"<b>calm</b>", "", http.StatusConflict, "Mana > 100"},
	} {
		status, why := g.act("apply", ada, test.name, test.rest)
		assert.Equal(t, test.status, status, why)
		assert.Contains(t, why, test.why)
	}
	_, interned := g.e.FindID("Unheard")
	require.False(t, interned)
	require.Equal(t, before, g.e.Checksum())

	status, why := g.act("apply", ada, "curse", g.as("caster", bob)+`, "params": {"power": 4}`)
	require.Equal(t, http.StatusOK, status, why)
	assert.Equal(t, 2.0, ada.GetByName("Ward"))
	assert.Equal(t, 2.0, g.look("owner=ada").Entity.Effects[0].Rate)
}

func TestAnAbilityIsJudgedWithTheArgumentsItWouldBeUsedWith(t *testing.T) {
	g := newGameOf(t, duel, Config{Writable: true})
	ada, bob := g.spawn("fighter", "ada"), g.spawn("fighter", "bob")
	g.update()
	judge := func(damage int) ability {
		given := fmt.Sprintf(`{"params": {"bolt": {"damage": %d}} %s}`, damage, g.as("foe", bob))
		return g.look("owner=ada&tags=FIRE&arguments=" + url.QueryEscape(given)).Entity.Abilities[0]
	}
	before := g.e.Checksum()
	assert.Contains(t, g.look("owner=ada").Entity.Abilities[0].Refusal, "foe")
	assert.Empty(t, judge(60).Refusal)
	assert.Equal(t, "needs 31 Mana, has 30", judge(62).Refusal)
	assert.Equal(t, before, g.e.Checksum())

	status, why := g.act("use", ada, "bolt", g.as("foe", bob))
	require.Equal(t, http.StatusOK, status, why)
	assert.Equal(t, 4.0, judge(2).Wait)
	status, why = g.act("use", ada, "bolt", g.as("foe", bob))
	assert.Equal(t, http.StatusConflict, status)
	assert.Equal(t, "ada cannot use bolt: cooling down\n", why)
	assert.Equal(t, []trigger{
		{Source: "fighter", Event: "after hit", Tests: []string{"when Health > 0", "cooldown 5"}, Do: []string{"Health@attacker -= 1"}, Wait: 5},
		{Source: "fighter", Event: "becomes Health <= 0", Tests: []string{}, Do: []string{"Mana = 0"}},
	}, g.look("owner=bob").Entity.Triggers)
}

func (g *game) poke(a gauge.Attributes, times int) {
	poke, _ := g.e.Instant("poke")
	for range times {
		_, err := a.Do(poke)
		require.NoError(g.t, err)
	}
	g.update()
}

func TestTheLogIsBoundedAndCountsWhatItLeavesOut(t *testing.T) {
	g := newGameOf(t, duel, Config{})
	ada, bob := g.spawn("fighter", "ada"), g.spawn("fighter", "bob")
	id := g.look("owner=ada&log=0").Entity.ID
	g.poke(bob, 3)
	g.poke(ada, 1000)
	g.poke(ada, 1)
	records := g.look("owner=ada&log=0").Log.Records
	require.Len(t, records, maxTaken+1)
	last := records[maxTaken]
	assert.Equal(t, []uint64{maxTaken, 1001}, []uint64{records[maxTaken-1].Place, last.Place})
	assert.Equal(t, []logWrite{{g.ids.ref(ada), "Mana", 1030, 1031, 1031}}, last.Writes)

	g.poke(ada, 1)
	require.NoError(t, ada.Despawn())
	assert.Len(t, g.look(fmt.Sprint("entity=", id, "&log=", last.Number)).Log.Records, 1, "only the latest, though the entity is dead")

	for range 4 {
		g.poke(bob, maxTaken)
	}
	assert.Len(t, g.look("owner=bob&log=0").Log.Records, maxRecords)

	for range 2 * maxJournals {
		g.look("log=0&entity=" + g.ids.ref(g.spawn("fighter", "")).ID)
	}
	assert.Len(t, g.log.journals, maxJournals)
}

func TestARunIsIndentedOnlyUnderCausesThatAreListed(t *testing.T) {
	g := newGameOf(t, duel, Config{Writable: true})
	ada, bob := g.spawn("fighter", "ada"), g.spawn("fighter", "bob")
	g.look("owner=bob&log=0")
	g.poke(bob, 1)
	require.NoError(t, ada.Link(g.e.ID("foe"), bob)) // so bob has no part in the use, only in the hit
	status, why := g.act("use", ada, "bolt", "")
	require.Equal(t, http.StatusOK, status, why)
	g.update()
	var runs []string
	for _, r := range g.look("owner=bob&log=0").Log.Records {
		runs = append(runs, fmt.Sprint(r.Name, r.Depth))
	}
	assert.Equal(t, []string{"poke0", "hit0", "fighter1"}, runs)
}

func TestRunsAreRecordedOnlyWhileSomebodyLooks(t *testing.T) {
	g, now := newGameOf(t, duel, Config{}), time.Unix(1, 0)
	g.queue.now = func() time.Time { return now }
	ada := g.spawn("fighter", "ada")
	g.look("owner=ada")
	assert.Nil(t, g.log.cancels)

	start := g.look("owner=ada&log=0").Log.Start
	now = now.Add(logLife)
	g.poke(ada, 1)
	assert.Len(t, g.look("owner=ada&log=0").Log.Records, 1)

	now = now.Add(logLife + 1)
	g.update()
	assert.Nil(t, g.log.cancels)
	g.poke(ada, 1)
	again := g.look("owner=ada&log=0").Log
	assert.Empty(t, again.Records)
	assert.NotEqual(t, start, again.Start)
}

func TestARefusalIsListedOnceUntilItChanges(t *testing.T) {
	g := newGameOf(t, `
templates: {mage: {attributes: {Mana: 0}}}
instants: {poke: [Mana += 1, use self bolt]}
abilities: {bolt: {cost: {Mana: 3}}}`, Config{})
	ada := g.spawn("mage", "ada")
	g.look("owner=ada&log=0")
	for range 5 {
		g.poke(ada, 1)
	}
	var bolts []string
	for _, r := range g.look("owner=ada&log=0").Log.Records {
		if r.Name == "bolt" {
			bolts = append(bolts, r.Part)
		}
	}
	assert.Equal(t, []string{"refused", "on_use", "do", "refused"}, bolts)
}

func TestAPausedGameKeepsItsLogWhileThePageIsAway(t *testing.T) {
	g, now := newGameOf(t, duel, Config{Writable: true}), time.Unix(1, 0)
	g.queue.now = func() time.Time { return now }
	ada := g.spawn("fighter", "ada")
	g.look("owner=ada&log=0")
	g.poke(ada, 1)
	g.Pace(0)
	require.Equal(t, http.StatusOK, g.status(post("pace", `{"paused": true}`)))
	now = now.Add(time.Hour)
	g.update()
	assert.Len(t, g.look("owner=ada&log=0").Log.Records, 1)
}

func TestABusyGameLogsOnlyTheEntitiesThatWereShown(t *testing.T) {
	g := newGameOf(t, duel, Config{})
	ada, bob := g.spawn("fighter", "ada"), g.spawn("fighter", "bob")
	g.look("owner=ada&log=0")
	g.poke(ada, busyRuns+1)
	g.poke(bob, 1)
	assert.Empty(t, g.look("owner=bob&log=0").Log.Records)
	assert.False(t, g.e.TraceLines(false))
}

func TestAGameGetsBackItsOwnChoiceOfTracing(t *testing.T) {
	for _, chosen := range []bool{false, true} {
		g := newGameOf(t, duel, Config{})
		g.e.TraceLines(chosen)
		ada := g.spawn("fighter", "ada")
		g.look("owner=ada&log=0")
		g.poke(ada, 1)
		assert.Len(t, g.look("owner=ada&log=0").Log.Records[0].Lines, 1)
		g.Close()
		assert.Equal(t, chosen, g.e.TraceLines(false))
	}
}

// aFightIsTried is one of the tests of [TestThePage].
func aFightIsTried(t *testing.T, s *stage) {
	s.enter("fighter", "ada")
	s.enter("fighter", "<i>bob</i>")
	tab := s.tab
	s.open("#owner=ada&attribute=Ward&tags=FIRE")
	tab.See("#breakdown code + .dim", "weighted 0.5 in its group,left out: "+string(gauge.ReasonGroup))
	tab.See(".trigger .event", "after hit,becomes Health <= 0")

	t.Log("an ability with a role and a parameter, and all that it sets off")
	tab.Choose("#abilities [data-role=foe]", "<i>bob</i>")
	tab.See(".readiness", "ready")
	tab.Type("[data-param=damage]", "200")
	tab.See(".readiness", "needs 100 Mana, has 30")
	tab.Type("[data-param=damage]", "40")
	tab.See(".readiness", "ready")
	tab.Click(".ability button", "Use")
	tab.See(".readiness, .ability .left", "cooling down,4.0 s")
	tab.See(".run b", "bolt,bolt,hit,fighter")
	tab.See(".run .write", "Mana 30 → 10,Health 100 → 59,Health 100 → 99 on ada")
	tab.Match(".run:nth-child(3) p", `^hit\{FIRE\} +on <i>bob</i> attacker ada roll\(1, 1\) → 1 .*\$dealt = 41`)

	t.Log("an effect, with its rate")
	tab.Type("#effect-name", "curse")
	tab.Choose("#apply [data-role=caster]", "ada")
	tab.Type("[data-param=power]", "much")
	tab.Click("#apply button", "Apply")
	tab.Match("#toast", "“much” is not a number")
	tab.Type("[data-param=power]", "1")
	tab.Click("#apply button", "Apply")
	tab.See("#detail output, .effect .note", "8,cooldown,speed ×2")
	tab.Type("#effect-name", "<b>calm</b>")
	tab.Click("#apply button", "Apply")
	tab.Match("#toast", "<b>calm</b>.*Mana > 100")
	tab.Wait(`document.querySelectorAll("i, #toast b").length`, "^0$")

	t.Log("a name in the log leads to that entity, which has a log of its own")
	tab.Click(".run .who", "bob")
	tab.See("#entity h2, .trigger .left, .run b", "<i>bob</i>fighter,5.0 s,,bolt,bolt,hit,fighter")

	t.Log("a role is chosen for one entity, or the next would aim at itself")
	const foe = `document.querySelector("#abilities [data-role=foe]").selectedOptions[0].text`
	tab.Wait(foe, "^not given$")
	tab.Click("#entities button", "ada")
	tab.Wait(foe, "^<i>bob</i>$")
}
