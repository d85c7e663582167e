package sim

import (
	"fmt"
	"io"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/combatlog"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// Replay plays one run in each variant, and writes its log and its measures.
// It stops at a [Failure].
func (j *Job) Replay(run uint64, w io.Writer, warn func(document.Problem)) error {
	variants := j.variants()
	players := map[*Build]*player{}
	for _, v := range variants {
		p := players[v.build]
		if p == nil {
			var err error
			if p, err = newPlayer(j, v.build, warn); err != nil {
				return err
			}
			p.runner.Out, players[v.build] = w, p
			combatlog.Follow(p.runner, w)
		}
		if len(variants) > 1 {
			fmt.Fprintf(w, "# %s\n", notation.Printable(v.describe(run)))
		}
		names := v.build.measures()
		err := p.play(v, run, func(print int, x float64) {
			fmt.Fprintf(w, "%s = %s\n", notation.Printable(names[print]), num.Format(x))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
