package inspector

import (
	"errors"
	"fmt"
	"math"
	"net/http"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

const (
	// castName is the name of the running effect that stands for a cast.
	castName = "casting"
	// coolingDown is said of an ability with a single charge, whose designer does not think in charges.
	coolingDown = "cooling down"
)

// A readiness is a [gauge.Readiness] in a designer's words.
type readiness struct {
	// Refusal is blank if the ability can be used.
	Refusal    string `json:"refusal"`
	Charges    int    `json:"charges"`
	MaxCharges int    `json:"maxCharges"`
	// Wait, in seconds, or else Steps is what is left of the entity's cast or, without one, of the cooldown.
	Wait  float64 `json:"wait"`
	Steps int64   `json:"steps"`
}

func readinessOf(a gauge.Attributes, ab *gauge.Ability, args []gauge.Arg) (readiness, error) {
	r, err := a.Readiness(ab, args...)
	out := readiness{Refusal: string(r.Refusal), Charges: r.Charges, MaxCharges: r.MaxCharges, Wait: r.Wait.Seconds(), Steps: r.Steps}
	switch {
	case r.Refusal == gauge.RefusalCasting:
		cast := castOf(a)
		out.Wait, out.Steps = cast.Left.Seconds(), cast.StepsLeft
		out.Refusal = "casting"
		if cast.Ability != ab {
			out.Refusal = "busy casting " + cast.Ability.Name()
		}
	case r.Refusal == gauge.RefusalCooldown && r.MaxCharges == 1:
		out.Refusal = coolingDown
	case r.Refusal == gauge.RefusalCost:
		// Each is rounded away from the other, so that the two never look alike.
		cost := math.Ceil(float64(r.Cost*100)-1e-6) / 100
		available := math.Floor(float64(r.Available*100)+1e-6) / 100
		out.Refusal = fmt.Sprintf("needs %s %s, has %s", num.Format(cost), r.Detail, num.Format(available))
	case r.Detail != "":
		out.Refusal += ": " + r.Detail
	}
	return out, err
}

func castOf(a gauge.Attributes) gauge.EffectInfo {
	for info := range a.EachEffect {
		if info.Ability != nil && info.Name == castName {
			return info
		}
	}
	return gauge.EffectInfo{}
}

// use uses an ability, and words a refusal as the page's list of abilities does.
func use(a gauge.Attributes, ab *gauge.Ability, args []gauge.Arg) error {
	err := a.Use(ab, args...)
	if !errors.Is(err, gauge.ErrRefused) || errors.Is(err, gauge.ErrRequirement) {
		return err // the engine's text for a requirement has the values that it read
	}
	r, unknown := readinessOf(a, ab, args)
	if unknown != nil || r.Refusal == "" {
		return err
	}
	return refusal{http.StatusConflict, fmt.Sprintf("%s cannot use %s: %s", a, ab.Name(), r.Refusal)}
}
