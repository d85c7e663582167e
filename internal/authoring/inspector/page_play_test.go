package inspector

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// The tests in this file are run by [TestThePage].

const skirmish = `
templates:
  unit:
    attributes: {Health: 100, Armor: 3, Power: 8, Dazed: 0, Gold: 0}
    triggers:
      - {name: bounty, after: hit, do: ["do Banker pay", Armor += 0]}
      - {becomes: Health > 0, every: 1s, do: use self smash when Health < 0}
instants:
  hit: ["Health -= $amount - Armor"]
  pay: [Gold += 1]
effects:
  poison: {clock: turn, duration: 3, every: 1, do: [Health -= 10], text: "Lasts {duration} turns"}
  rage: {on_apply: [use self smash, use self smash, Gold += 1 when Power > 9]}
  patrol: {every: 1s, do: [use self smash when Health < 0]}
abilities:
  smash: {cast: 1.5s, cooldown: 7s, interrupt: Dazed > 0}
  strike: {do: "do Foe hit $amount=Power * 2", text: "Deals {Power * 2} <damage>"}
`

func (s *stage) apply(effect string) {
	s.tab.Type("#effect-name", effect)
	s.tab.Click("#apply button", "Apply")
}

func (s *stage) setBase(attribute, text string) {
	s.tab.Type(cell(attribute, "input"), text)
	s.tab.Press("Enter")
}

func turnsAreTaken(t *testing.T, s *stage) {
	s.enter("unit", "ada")
	bob, tab := s.enter("unit", "bob"), s.tab
	s.play(func() {
		poison, _ := s.e.Effect("poison")
		_, err := bob.Apply(poison)
		require.NoError(t, err)
	})
	s.open("#owner=ada")
	s.apply("poison")
	shown := cell("Health", ".value") + ", .effect .left"
	tab.See(shown, "100,3 steps of turn")
	tab.Click("[data-clock=turn] button", "+1")
	tab.See(shown, "90,2 steps of turn")
	tab.Click("[data-clock=turn] button", "+1 for all")
	tab.See(shown, "80,1 step of turn")
	tab.Click(".effect .end", "")
	tab.See(shown, "80")
	s.play(func() { assert.Equal(t, 90.0, bob.GetByName("Health")) })
}

func aCastIsBroken(_ *testing.T, s *stage) {
	s.enter("unit", "ada")
	s.open("#owner=ada")
	s.tab.Click("[data-ability=smash] button", "Use")
	const shown = ".ability :is(.readiness, .left, .broken)"
	s.tab.See(shown, "casting,1.5 s,busy casting smash,1.5 s")
	s.pass(time.Second)
	s.setBase("Dazed", "1")
	s.tab.See("[data-ability=smash] :is(.readiness, .left, .broken)", "cooling down,6.0 s,Its cast was broken at 1.00 s.")
	s.tab.Match(".run:last-child", "^1.00smash cast broken")
}

func theLogIsWhole(t *testing.T, s *stage) {
	ada, bob, bank, tab := s.enter("unit", "ada"), s.enter("unit", "bob"), s.enter("unit", "bank"), s.tab
	now := time.Unix(1, 0)
	s.play(func() {
		s.queue.now = func() time.Time { return now }
		require.NoError(t, ada.Link(s.e.ID("Foe"), bob))
		require.NoError(t, bob.Link(s.e.ID("Banker"), bank))
	})
	s.open("#owner=ada")
	s.apply("patrol")
	tab.See(".run b", "patrol")
	s.pass(3 * time.Second) // whose periods do nothing
	tab.Click("[data-ability=strike] button", "Use")
	const runs = "patrol,strike,strike,hit,unit,pay"
	tab.See(".run b", runs)

	tab.Click("#entities button", "bank")
	tab.See(".run b", "pay")
	for i := range 2 {
		s.play(func() { now = now.Add(logLife - time.Second) })
		s.pass(time.Second)
		tab.See("#time", fmt.Sprintf("%d.00 s", 4+i))
	}
	tab.Click("#entities button", "ada")
	tab.See(".run b, .gap", runs)
}

func theLogSaysWhy(_ *testing.T, s *stage) {
	s.enter("unit", "ada")
	tab := s.tab
	s.open("#owner=ada")
	tab.Type("#effect-name", "hit")
	tab.Type("#apply [data-param=amount]", "16")
	tab.Click("#apply button", "Run")
	tab.See(".run:first-child :is(.write, .trace)", "Health 100 → 87,Health -= $amount - Armor $amount 16 Armor 3")
	tab.Match(".run:nth-child(2) p", `^unit bounty \(after hit\)`)

	s.apply("rage")
	tab.See(".run:nth-child(3) .skipped", "use self smash,Gold += 1 when Power > 9 Power 8")
	tab.See(".refused p", "smash refused: it is casting")
}

func aBaseIsTakenOff(t *testing.T, s *stage) {
	s.enter("hero", "ada")
	tab := s.tab
	var before uint64
	s.pass(0)
	s.play(func() { before = s.e.Checksum() })
	s.open("#owner=ada")
	for _, takeOff := range []func(){
		func() { tab.Click(cell("Might", ".end"), "") },
		func() { s.setBase("Might", " ") },
	} {
		s.setBase("Might", "5")
		tab.See(cell("Might", ".value"), "225")
		takeOff()
		tab.See(cell("Might", ".value")+","+cell("Might", ".none"), ",220")
	}
	s.setBase("Strength", " ")
	tab.See("#toast", "Strength has no formula to fall back on; type a number")
	s.play(func() { assert.Equal(t, before, s.e.Checksum()) })
}

func namesAndTexts(t *testing.T, s *stage) {
	s.play(func() {
		require.NoError(t, s.e.LoadRules(gauge.Rules{Enums: []gauge.Enum{{Name: "Type", Members: []string{"fire"}}}}))
	})
	s.enter("unit", "ada")
	tab := s.tab
	s.open("#owner=ada&attribute=Gold")
	s.apply("poison")
	tab.See(".text", "Lasts 3 turns,Deals 16 <damage>")
	s.setBase("Gold", "Type.fire")
	tab.See(cell("Gold", ".value")+", #breakdown .value", "Type.fire,Type.fire,Type.fire")
	s.setBase("Gold", "Type.ice")
	tab.Match("#toast", "“Type.ice” is not a number")
}

func typingIntoAMovingBase(t *testing.T, s *stage) {
	ada, tab := s.enter("hero", "ada"), s.tab
	move := func(health float64) {
		s.play(func() { require.NoError(t, ada.SetBaseByName("Health", health)) })
		tab.See(cell("Health", ".value"), fmt.Sprint(health))
	}
	s.open("#owner=ada")
	tab.Click(cell("Health", "input"), "")
	for _, typed := range []string{"50", "60"} {
		move(17)
		tab.Wait("document.activeElement.value", "^17$")
		tab.Insert(typed[:1])
		move(16)
		tab.Insert(typed[1:])
		tab.Press("Enter")
		tab.See(cell("Health", ".value"), typed)
		tab.Wait("document.activeElement.edited", "false")
	}

	t.Log("a caret keeps the text that it was put in")
	tab.Do("document.activeElement.setSelectionRange(2, 2)")
	move(17)
	tab.Wait("document.activeElement.value", "^60$")
}

func basesComeBack(t *testing.T, s *stage) {
	tab := s.tab
	afresh := func(why string) {
		s.play(func() {
			s.e = newGame(t, Config{}).e
			s.spawn("hero", "ada")
			s.Attach(s.e, why)
		})
		tab.Match("#fresh p", why)
	}
	shown := cell("Health", ".value") + "," + cell("Might", ".value") + "," + cell("Strength", ".value") + ", #toast"
	s.enter("hero", "ada")
	s.open("#owner=ada")
	s.setBase("Strength", "100")
	s.setBase("Health", "1000")
	s.setBase("Strength", "150")
	tab.See(shown, "1000,1650,150,")
	afresh("of one save")
	s.setBase("Might", "3")
	tab.See(shown, "200,223,20,")
	afresh("of another")
	tab.Click("#fresh button", "Put the bases back")
	tab.See(shown, "1000,1653,150,")

	t.Log("a base that no longer fits is named")
	s.setBase("Strength", "50")
	tab.See(shown, "500,553,50,")
	afresh("of a third")
	tab.Click("#fresh button", "Put the bases back")
	tab.See(shown, "500,553,50,Health of ada cannot be 1000: its bounds made it 500")
}

func theBestMatchIsFirst(_ *testing.T, s *stage) {
	for i := range maxListed + 1 {
		s.enter("hero", fmt.Sprint("npc", 29600+i))
	}
	s.enter("sword", "npc2")
	s.open("")
	s.tab.Type("#search", "NPC2")
	s.tab.Press("Enter")
	s.tab.See("#entity h2", "npc2sword")
}

func anUnknownTagIsDropped(_ *testing.T, s *stage) {
	s.enter("sword", "blade")
	s.open("#owner=blade&attribute=Damage&tags=FIRE|ICE|PHYSICAL")
	s.tab.See("#tags [aria-pressed=true], #detail output", "PHYSICAL,FIRE,8")
	s.tab.Match("#toast", `unknown tag "ICE"`)
}

// inView is an expression for whether an element can be seen and clicked as the page is scrolled now.
func inView(selector string) string {
	return fmt.Sprintf(`(e => {
		const box = e.getBoundingClientRect();
		return [box.top + 2, box.bottom - 2].every(y => e.contains(document.elementFromPoint(box.x + box.width / 2, y)));
	})(document.querySelector(%q))`, selector)
}

func allIsInReach(t *testing.T, s *stage) {
	a := s.enter("the_merchant_of_many_wares", "ada")
	s.play(func() {
		for i := range 20 {
			_, err := a.AddNumber(fmt.Sprint("gem", i), s.e.ID("Damage"), gauge.Add, 1)
			require.NoError(t, err)
		}
	})
	s.open("#owner=ada&attribute=Damage")
	s.tab.Wait(inView("#graph .root"), "true")
	for _, width := range []int{800, 360} {
		s.tab.Display(width, 640, "dark")
		for _, top := range []int{0, 10_000} {
			s.tab.Wait(fmt.Sprintf("innerWidth === %d && (scrollTo(0, %d), %s)", width, top, inView("#pace button")), "true")
		}
	}
}
