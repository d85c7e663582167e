package rulefile

import (
	"fmt"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

func (d *decoder) constant(name document.Text, n *document.Node) {
	path := Path("constants").Index(len(d.Rules.Constants))
	d.places[path], d.places[path.Key("value")] = name, n.Text().Trim()
	c := gauge.Constant{Name: notation.Unquote(name.Value)}
	c.Value, _ = d.value(n, "constant "+c.Name, 1)
	d.Rules.Constants = append(d.Rules.Constants, c)
}

func (d *decoder) group(name document.Text, n *document.Node) {
	d.places[Path("groups").Index(len(d.Rules.Groups))] = name
	g := gauge.Group{Name: notation.Unquote(name.Value)}
	for _, item := range items(n) {
		weight, _ := d.number(item, "group "+g.Name+": a weight")
		g.Weights = append(g.Weights, weight)
	}
	if g.Weights == nil {
		d.report(name, fmt.Errorf("group %s needs a list of weights, such as [1, 0.5]", g.Name))
		g.Weights = []float64{1}
	}
	if comma, found := n.DecimalComma(); found {
		d.report(comma, fmt.Errorf("group %s: YAML splits this number at its comma; write a decimal point, as in 0.5, or else put a space after the comma", g.Name))
	}
	d.Rules.Groups = append(d.Rules.Groups, g)
}
