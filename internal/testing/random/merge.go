package random

import (
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
)

// row returns an attribute for a template. Most rows of a child merge over the parent's, and some unset a key.
func (d Dice) row(name string, inChild bool) gauge.Attribute {
	row := d.Attribute(name)
	row.Merge = inChild && !strings.HasPrefix(name, "Hit") && d.Percent(70)
	if row.Merge && row.Pool == "" && row.Min.String()+row.Max.String() == "" && d.Percent(40) {
		row.Unset = Pick(d, []string{"min"}, []string{"pool"}, []string{"max", "pool"})
	}
	return row
}

// keepMergesLoadable stops a child's row from merging if its base could be outside a constant bound that it inherits.
func keepMergesLoadable(parent gauge.TemplateSpec, child *gauge.TemplateSpec) {
	child.Attributes = slices.Clone(child.Attributes)
	for i, row := range child.Attributes {
		base, err := strconv.ParseFloat(row.Base.String(), 64)
		at := slices.IndexFunc(parent.Attributes, func(a gauge.Attribute) bool { return a.Name == row.Name })
		if err == nil && at >= 0 && !(allows(parent.Attributes[at].Min, base, 1) && allows(parent.Attributes[at].Max, base, -1)) {
			child.Attributes[i].Merge, child.Attributes[i].Unset = false, nil
		}
	}
}

// allows reports whether a base is surely no load error under a bound. The side is 1 for a min, and -1 for a max.
func allows(bound gauge.Value, base, side float64) bool {
	text := strings.ReplaceAll(bound.String(), "Cap", "")
	x, err := strconv.ParseFloat(text, 64)
	if err == nil {
		return side*base >= side*x
	}
	readsAnAttribute := strings.ContainsAny(text, "ABCDEFH")
	return bound.String() == "" || readsAnAttribute
}
