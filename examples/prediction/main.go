// Command prediction runs a server and a client in one process, with a slow and
// lossy network between them. The client's spells show at once. The first stands
// as it was shown, and the second is taken back, since the server knew of a silence.
package main

import (
	"embed"
	"fmt"
	"log"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/rules"
)

//go:embed rules.yaml
var ruleFiles embed.FS

const tick = 50 * time.Millisecond

// casting returns the function that carries out an input, which here is the name of an ability.
// The server and the client use the same one, each on its own engine.
func casting(engine *gauge.Engine, owner string) func(input []byte) error {
	return func(input []byte) error {
		ability, known := engine.Ability(string(input))
		if !known {
			return fmt.Errorf("there is no ability %q", input)
		}
		caster, _ := engine.ByOwner(owner)
		return caster.Use(ability)
	}
}

func main() {
	server, client := newEngine(), newEngine()
	mage, _ := server.Template("mage")
	ada, err := server.SpawnWith(mage, gauge.Birth{Owner: "ada"})
	check(err)

	authority := replica.NewAuthority(server)
	player := authority.Join(func() []gauge.Attributes { return ada.Following() }, casting(server, "ada"))
	predictor := replica.NewPredictor(client, casting(client, "ada"))

	var up, down link
	for now := time.Duration(0); now <= 3*time.Second; now += tick {
		// The server's tick.
		for _, message := range up.arrivals(now) {
			check(player.Receive(message))
		}
		check(authority.Update(tick))
		state, err := player.Message()
		check(err)
		down.send(now, state)

		// The client's frame.
		check(predictor.Update(tick))
		for _, message := range down.arrivals(now) {
			corrected, err := predictor.Receive(message)
			check(err)
			if corrected {
				show(now, "the client takes the server's state", client)
			}
		}
		switch now {
		case time.Second:
			check(predictor.Input([]byte("hurry")))
			show(now, "the player hurries", client)
			show(now, "the server has yet to hear", server)
		case 2 * time.Second:
			silence, _ := server.Effect("silence")
			_, err := ada.Apply(silence)
			check(err)
			show(now, "the server silences Ada", server)
			check(predictor.Input([]byte("shield")))
			show(now, "the player, unaware, shields", client)
		}
		up.send(now, predictor.Message())
	}
}

func newEngine() *gauge.Engine {
	engine := gauge.New()
	check(rules.Load(engine, rules.FS(ruleFiles, "rules.yaml")))
	return engine
}

// show prints Ada as one of the two engines has her.
func show(now time.Duration, event string, engine *gauge.Engine) {
	ada, _ := engine.ByOwner("ada")
	fmt.Printf("%.2fs %s: mana %g, speed %g", now.Seconds(), event, ada.GetByName("Mana"), ada.GetByName("Speed"))
	for _, effect := range ada.Effects() {
		fmt.Printf(", %s %v", effect.Name, effect.Left.Round(tick))
	}
	fmt.Println()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
