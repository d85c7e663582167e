package inspector

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFreshStartListsTheEditsItDropsAndPutsBackThoseThatMeanTheSame(t *testing.T) {
	g := newGame(t, Config{Writable: true})
	g.spawn("hero", "ada")
	f := g.look("owner=ada")
	assert.Nil(t, f.FreshStart)
	for _, write := range [][2]string{{"Strength", "1"}, {"Might", "3"}, {"Strength", "30"}, {"Health", "70"}} {
		require.Equal(t, http.StatusOK, g.status(setBase(f.Entity.ID, write[0], write[1])))
	}

	g.e = newGameOf(t, strings.Replace(armoury, "Strength + MaxHealth", "9", 1), Config{}).e
	ada := g.spawn("hero", "ada")
	g.Attach(g.e, "of one save")
	g.Attach(g.e, "of another")
	assert.Equal(t, &freshStart{Why: "of another", Bases: []edit{
		{Entity: "ada", Attribute: "Might", Base: 3}, {Entity: "ada", Attribute: "Strength", Base: 30}, {Entity: "ada", Attribute: "Health", Base: 70},
	}}, g.look("").FreshStart)

	response, _ := g.serve(post("redo", "{}"))
	assert.Contains(t, response.Body.String(), "Might of ada was not put back, since it has gained or lost a formula\n")
	assert.Equal(t, []float64{9, 30, 70}, []float64{ada.GetByName("Might"), ada.GetByName("Strength"), ada.GetByName("Health")})
	assert.Nil(t, g.look("").FreshStart)
}
