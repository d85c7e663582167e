package inspector

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

const (
	// catalogLife is how long a list of the rules is trusted. The engine does not
	// tell of a reload, and listing thousands of rules for each frame would slow the game.
	catalogLife = 2 * time.Second
	// maxOffered is how many effects, and how many instants, are offered for one text.
	maxOffered = 50
)

// A catalog is the names of the effects, instants and abilities, sorted. Abilities that
// others extend come last, since they are seldom meant to be used.
type catalog struct {
	effects, instants, abilities []string
	// clocks are the named ones that those rules use.
	clocks  []string
	expires time.Time
}

func (in *Inspector) rules() *catalog {
	if now := in.queue.now(); !now.Before(in.catalog.expires) {
		rules, c := in.engine.Rules(), catalog{expires: now.Add(catalogLife)}
		for _, spec := range rules.Effects {
			c.effects = append(c.effects, spec.Name)
			c.addClock(spec.Clock)
		}
		for _, spec := range rules.Instants {
			c.instants = append(c.instants, spec.Name)
		}
		extended := map[string]int{}
		for _, spec := range rules.Abilities {
			c.abilities = append(c.abilities, spec.Name)
			c.addClock(spec.Clock)
			extended[spec.Extends] = 1
		}
		slices.SortStableFunc(c.abilities, func(a, b string) int { return extended[a] - extended[b] })
		in.catalog = c
	}
	return &in.catalog
}

func (c *catalog) addClock(name string) {
	if name != "" && !slices.Contains(c.clocks, name) {
		c.clocks = append(c.clocks, name)
	}
}

// A signature is what an effect, an instant or an ability can be given.
type signature struct {
	Name  string   `json:"name"`
	Roles []string `json:"roles"`
	// Params holds each default as it is written: a number or a formula. It is blank where there is none.
	Params map[string]string `json:"params"`
}

func effectSignature(fx *gauge.Effect) signature {
	spec := fx.Spec()
	return signature{fx.Name(), fx.Roles(), defaults(spec.Params, spec.ParamFormulas)}
}

func instantSignature(instant *gauge.Instant) signature {
	params := map[string]string{}
	for _, name := range instant.Params() {
		params[name] = ""
	}
	return signature{instant.Name(), instant.Roles(), params}
}

func abilitySignature(ab *gauge.Ability) signature {
	spec := ab.Spec()
	return signature{ab.Name(), ab.Roles(), defaults(spec.Params, spec.ParamFormulas)}
}

func defaults(numbers map[string]float64, formulas map[string]string) map[string]string {
	all := make(map[string]string, len(numbers)+len(formulas))
	for name, x := range numbers {
		all[name] = strconv.FormatFloat(x, 'f', -1, 64)
	}
	for name, formula := range formulas {
		all[name] = formula
	}
	return all
}

// An effectListing holds the effects and the instants whose names contain a text, the best match first.
type effectListing struct {
	Effects  []signature `json:"effects"`
	Instants []signature `json:"instants"`
	More     int         `json:"more"`
}

func (in *Inspector) serveEffects(w http.ResponseWriter, r *http.Request) error {
	m := newMatcher(r.URL.Query().Get("text"))
	return consult(in, w, r, func() (out effectListing, _ error) {
		effects, moreEffects := capped(m.matches(in.rules().effects), maxOffered)
		for _, name := range effects {
			if fx, ok := in.engine.Effect(name); ok {
				out.Effects = append(out.Effects, effectSignature(fx))
			}
		}
		instants, moreInstants := capped(m.matches(in.rules().instants), maxOffered)
		for _, name := range instants {
			if instant, ok := in.engine.Instant(name); ok {
				out.Instants = append(out.Instants, instantSignature(instant))
			}
		}
		out.More = moreEffects + moreInstants
		return out, nil
	})
}
