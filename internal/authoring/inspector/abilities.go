package inspector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// arguments are what the page's forms hold, so that each ability is judged as it would be used.
type arguments struct {
	// Roles holds ids, for all abilities alike. Params is by ability.
	Roles  map[string]string           `json:"roles"`
	Params map[string]map[string]typed `json:"params"`
}

type ability struct {
	signature
	readiness
	Text string `json:"text,omitempty"`
}

// abilities judges the game's abilities for one entity, since the engine does not know who has learnt which.
func (in *Inspector) abilities(a gauge.Attributes, query tags.Mask, given arguments) (out []ability, more int) {
	names, more := capped(in.rules().abilities, maxAbilities)
	aliases := a.Aliases()
	for _, name := range names {
		ab, ok := in.engine.Ability(name)
		if !ok {
			continue
		}
		shown := ability{signature: abilitySignature(ab)}
		roles := maps.Clone(given.Roles)
		maps.DeleteFunc(roles, func(role, _ string) bool { return !slices.Contains(shown.Roles, role) })
		args, err := in.args(shown.signature, roles, given.Params[name])
		if err == nil {
			args = append(args, gauge.Under(query))
			shown.Text = textOf(a, ab, args...)
			shown.readiness, err = readinessOf(a, ab, args)
		}
		// The engine judges a button before its target is picked, so "ready" would promise too much.
		unfilled := slices.IndexFunc(shown.Roles, func(role string) bool { return roles[role] == "" && !slices.Contains(aliases, role) })
		if err != nil {
			shown.Refusal = strings.TrimPrefix(err.Error(), name+": ")
		} else if unfilled >= 0 && shown.Refusal == "" {
			shown.Refusal = "nobody is @" + shown.Roles[unfilled]
		}
		out = append(out, shown)
	}
	return out, more
}

type trigger struct {
	Source string `json:"source"`
	Name   string `json:"name,omitempty"`
	// Event and Tests are as a rule file has them, such as "after hit" and "chance 0.3".
	Event string   `json:"event"`
	Tests []string `json:"tests"`
	Do    []string `json:"do"`
	Wait  float64  `json:"wait"` // in seconds
	Steps int64    `json:"steps"`
	True  bool     `json:"true"`
}

func triggers(a gauge.Attributes) (out []trigger, more int) {
	all, more := capped(a.Triggers(), maxTriggers)
	for _, t := range all {
		shown := trigger{
			Source: t.Source, Name: t.Name, Event: cmp.Or(keyed("before", t.Before), keyed("after", t.After), keyed("becomes", t.Becomes)),
			Do: slices.Clone(t.Do), Wait: t.Wait.Seconds(), Steps: t.Steps, True: t.True,
		}
		tests := []string{keyed("as", t.As), keyed("tags", t.Tags), keyed("when", t.When), keyedValue("cooldown", t.Cooldown), keyedValue("chance", t.Chance)}
		tests = append(tests, keyedValue("every", t.Every))
		if t.Priority != 0 {
			tests = append(tests, fmt.Sprint("priority ", t.Priority))
		}
		if t.Echo {
			tests = append(tests, "echo")
		}
		shown.Tests = slices.DeleteFunc(tests, func(test string) bool { return test == "" })
		out = append(out, shown)
	}
	return out, more
}

// keyed returns a key with its text, or nothing if that is blank.
func keyed(key, text string) string {
	if text == "" {
		return ""
	}
	return key + " " + text
}

func keyedValue(key string, v gauge.Value) string { return keyed(key, v.String()) }
