package docs_test

import (
	"bytes"
	"fmt"
	"log"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

// These are the examples of saves.md.

const saveRules = `
templates:
  hero:
    attributes: {Health: 100, Luck: Luck@Bag}
    triggers: [{before: take, do: $amount /= 2}]
  ring: {attributes: {Luck: 0}}
instants:
  hit: do self take $amount=30
  take: Health -= $amount
effects:
  of_the_fox: {params: {luck: "roll(10, 20)"}, modifiers: Luck += $luck}`

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func saveEngine() *gauge.Engine {
	engine := gauge.New()
	check(rules.Load(engine, rules.Reader("rules.yaml", strings.NewReader(saveRules))))
	return engine
}

// adaWithARing returns a game in which Ada has a ring with a rolled affix in her bag.
func adaWithARing() (engine *gauge.Engine, ada gauge.Attributes, hit *gauge.Instant) {
	engine = saveEngine()
	hero, _ := engine.Template("hero")
	jewel, _ := engine.Template("ring")
	affix, _ := engine.Effect("of_the_fox")
	hit, _ = engine.Instant("hit")
	ada, err := engine.SpawnWith(hero, gauge.Birth{Owner: "ada"})
	check(err)
	ring, err := engine.Spawn(jewel)
	check(err)
	_, err = ring.Apply(affix)
	check(err)
	check(ada.Link(engine.ID("Bag"), ring))
	return engine, ada, hit
}

func Example_export() {
	engine, ada, _ := adaWithARing()
	tomorrow := saveEngine()

	var file bytes.Buffer
	check(engine.Export(&file, ada.Following(engine.ID("Bag"))...))

	arrived, err := tomorrow.Import(&file) // Ada first, then her things
	check(err)
	luck := arrived[0].GetByName("Luck")
	fmt.Println(len(arrived), luck >= 10, luck == ada.GetByName("Luck"))
	// Output: 2 true true
}

func Example_snapshot() {
	engine, _, _ := adaWithARing()
	tomorrow := saveEngine()
	var file bytes.Buffer

	check(engine.SaveSnapshot(&file))

	entities, err := tomorrow.LoadSnapshot(&file)
	check(err)
	fmt.Println(len(entities), tomorrow.Hash() == engine.Hash())
	// Output: 2 true
}

func Example_rollback() {
	engine, ada, hit := adaWithARing()

	var checkpoint gauge.Checkpoint
	check(engine.Checkpoint(&checkpoint))
	_, err := ada.Do(hit)
	check(err)
	check(engine.Restore(&checkpoint)) // the hit never happened
	fmt.Println(ada.GetByName("Health"))
	// Output: 100
}

func Example_whatIf() {
	engine, ada, hit := adaWithARing()

	forecast, err := engine.Preview(func() error {
		_, err := ada.Do(hit)
		return err
	})
	check(err)
	for _, change := range forecast.Changes {
		fmt.Println(engine.Name(change.Attribute), change.Old, "->", change.New)
	}

	trial := engine.Sandbox().Of(ada)
	_, err = trial.Do(hit)
	check(err)
	fmt.Println(trial.GetByName("Health"), ada.GetByName("Health"))
	// Output:
	// Health 100 -> 85
	// 85 100
}

func Example_safeFunction() {
	engine, ada, _ := adaWithARing()

	check(engine.DefineSafeTriggerFunc("bleed", func(f *gauge.Firing) {
		check(f.Entity().SetBaseByName("Bleeding", 1))
		if !f.InSandbox() {
			fmt.Println("blood splatters")
		}
	}))

	cut := engine.MustInstant(gauge.InstantSpec{Name: "cut", Lines: []string{"bleed"}})
	trial := engine.Sandbox().Of(ada)
	_, err := trial.Do(cut)
	check(err)
	fmt.Println(trial.GetByName("Bleeding"), ada.GetByName("Bleeding"))
	_, err = ada.Do(cut)
	check(err)
	// Output:
	// 1 0
	// blood splatters
}
