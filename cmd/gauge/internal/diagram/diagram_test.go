package diagram

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestTraceFollowsAliasesAndEndsOnCycles(t *testing.T) {
	e := gauge.New()
	e.SetReportHandler(func(gauge.Report) {})
	spawn := func(name string, lines ...string) gauge.Attributes {
		entity, err := e.Spawn(nil)
		require.NoError(t, err)
		require.NoError(t, entity.SetOwner(name))
		for _, line := range lines {
			m, err := gauge.ParseModifier(line)
			require.NoError(t, err)
			_, err = entity.Add("s", m)
			require.NoError(t, err)
		}
		return entity
	}
	sword := spawn("sword", "Damage += Might@Wielder", "Damage += 2 * Might@Wielder", "Damage += 1 when Luck@Owner", "Weight += 1")
	hero := spawn("hero", "Might += Might + 2")
	require.NoError(t, sword.Link(e.ID("Wielder"), hero))

	assert.Equal(t, `digraph gauge {
  rankdir=LR;
  node [shape=box, style=rounded];
  subgraph cluster_0 {
    label="sword";
    n0 [label="Damage\n6"];
  }
  subgraph cluster_1 {
    label="hero";
    n1 [label="Might\n2"];
  }
  subgraph cluster_2 {
    label="(not linked)";
    n2 [label="Luck\n0"];
  }
  n1 -> n0 [label="@Wielder"];
  n2 -> n0 [label="@Owner"] [style=dashed];
  n1 -> n1;
}
`, Trace(e, []Value{{Entity: sword, Attribute: e.ID("Damage")}}).DOT())
}

func TestNamesStayText(t *testing.T) {
	const name = "\"]\\N<b>&#\n`"
	d := Diagram{groups: []group{{name, []node{{0, name, "1"}}}}, edges: []edge{{0, 0, name, true}}}
	const dot, mermaid = "\\\"]\\\\N<b>&amp;# `", "#34;#93;#92;N#60;b#62;#38;#35; #96;"
	assert.Contains(t, d.DOT(), `label="`+dot+`";`+"\n"+`    n0 [label="`+dot+`\n1"];`)
	assert.Contains(t, d.DOT(), `n0 -> n0 [label="`+dot+`"]`)
	assert.Equal(t, "flowchart LR\n  subgraph e0[\""+mermaid+"\"]\n    n0[\""+mermaid+" = 1\"]\n  end\n  n0 -.->|\""+mermaid+"\"| n0\n", d.Mermaid())
}

func TestTracingAChainTakesLinearWork(t *testing.T) {
	const length = 200
	e, calls := gauge.New(), 0
	require.NoError(t, e.DefineFunc("counted", 1, func(x []float64) float64 { calls++; return x[0] }))
	entity, err := e.Spawn(nil)
	require.NoError(t, err)
	for i := 1; i <= length; i++ {
		_, err := entity.Add("s", gauge.Modifier{Attribute: fmt.Sprint("A", i), Value: gauge.Formula(fmt.Sprintf("counted(A%d)", i-1))})
		require.NoError(t, err)
	}
	d := Trace(e, []Value{{Entity: entity, Attribute: e.ID(fmt.Sprint("A", length))}})
	assert.Len(t, d.edges, length)
	assert.LessOrEqual(t, calls, 5*length)
}
