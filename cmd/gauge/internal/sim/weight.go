package sim

import (
	"errors"
	"fmt"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A Weight asks what a point of one entity's attribute is worth.
type Weight struct {
	// Name is ENTITY:ATTRIBUTE.
	Name string
	Step float64

	entity   string
	modifier gauge.Modifier
}

// weightSource is the source of a weight's modifier. No script is likely to remove it.
const weightSource = "--weigh"

// ParseWeight reads ENTITY:ATTRIBUTE=STEP. The attribute may have tags.
func ParseWeight(flag string) (Weight, error) {
	name, step, found := document.Typed("", 1, flag).Cut('=')
	entity, attribute := splitName(name.Value)
	if !found || entity == "" || attribute == "" {
		return Weight{}, fmt.Errorf("--weigh %s: write ENTITY:ATTRIBUTE=STEP, as in ada:Strength=10", flag)
	}
	x, err := notation.Number(step.Value)
	if err == nil && x == 0 {
		err = errors.New("the step cannot be 0")
	}
	if err != nil {
		return Weight{}, fmt.Errorf("--weigh %s: %w", flag, err)
	}
	modifier := gauge.Flat(notation.Unquote(attribute), x)
	if brace := notation.Index(attribute, '{'); brace > 0 && strings.HasSuffix(attribute, "}") {
		modifier.Attribute, modifier.Tags = notation.Unquote(attribute[:brace]), attribute[brace+1:len(attribute)-1]
	}
	return Weight{Name: name.Value, Step: x, entity: entity, modifier: modifier}, nil
}

// splitName splits ENTITY:ATTRIBUTE, in which the entity may be left out. The attribute keeps its backticks.
func splitName(name string) (entity, attribute string) {
	before, after, found := document.Typed("", 1, name).Cut(':')
	if !found {
		return "", before.Value
	}
	return notation.Unquote(before.Value), after.Value
}
