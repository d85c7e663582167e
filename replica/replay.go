package replica

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica/internal/exchange"
)

// A prediction is where a replay ended: the entities' owner ids, and their export.
type prediction struct {
	owners []string
	export []byte
}

// replay works out what a state of the server's comes to at a later time, with
// the inputs in between. It then rolls the engine back, so that entities which
// are not predicted neither age nor are hit again, and a bad state leaves no trace.
func (p *Predictor) replay(state []byte, inputs []exchange.Input, from, until time.Duration) (outcome prediction, err error) {
	if err := p.engine.Checkpoint(&p.beforeReplay); err != nil {
		return prediction{}, err
	}
	p.engine.Silently(func() {
		outcome, err = p.playForward(state, inputs, from, until)
		err = errors.Join(err, p.engine.Restore(&p.beforeReplay))
	})
	return outcome, err
}

// playForward makes the same calls of Update and act that the server will.
func (p *Predictor) playForward(state []byte, inputs []exchange.Input, now, until time.Duration) (prediction, error) {
	owners, err := p.rewindTo(state)
	if err != nil {
		return prediction{}, err
	}
	for _, input := range inputs {
		moment := actsAt(input.Time, now, until)
		if err := update(p.engine, moment-now); err != nil {
			return prediction{}, err
		}
		now = moment
		spawned, _ := p.carryOut(input.Data) // a refusal is one way for an input to turn out
		owners = append(owners, spawned...)
	}
	if err := update(p.engine, until-now); err != nil {
		return prediction{}, err
	}
	return p.predictionOf(owners)
}

// rewindTo makes the predicted entities those of a state, and returns their owner ids.
func (p *Predictor) rewindTo(state []byte) ([]string, error) {
	entities, err := p.engine.Overwrite(bytes.NewReader(state))
	if err != nil {
		return nil, err
	}
	owners := make([]string, len(entities))
	for i, a := range entities {
		owners[i] = a.Owner()
		if owners[i] == "" {
			return nil, fmt.Errorf("%w: entity %d has no owner id, or a template that is retired here", gauge.ErrSave, i+1)
		}
	}
	// Only now is it known who is gone. Their despawn may have touched the others, which therefore take the state again.
	if p.despawnAllBut(owners) {
		_, err = p.engine.Overwrite(bytes.NewReader(state))
	}
	return owners, err
}

// despawnAllBut despawns the predicted entities that are not among owners, and reports whether there were any.
func (p *Predictor) despawnAllBut(owners []string) (despawned bool) {
	staying := slices.Sorted(slices.Values(owners))
	for _, owner := range p.owners {
		a, alive := p.engine.ByOwner(owner)
		_, stays := slices.BinarySearch(staying, owner)
		if alive && !stays {
			_ = a.Despawn() // it fails only on a busy engine, where no replay starts
			despawned = true
		}
	}
	return despawned
}

// carryOut calls act, and returns the owner ids of what that spawned. Those
// entities are predicted too: the server will confirm them or leave them out.
func (p *Predictor) carryOut(input []byte) (spawned []string, refusal error) {
	before := map[gauge.Attributes]bool{}
	for a := range p.engine.Each {
		if a.Owner() != "" {
			before[a] = true
		}
	}
	refusal = carryOut(p.engine, p.act, input)
	for a := range p.engine.Each {
		if a.Owner() != "" && !before[a] {
			spawned = append(spawned, a.Owner())
		}
	}
	return spawned, refusal
}

// predictionOf returns the present state of those owners that are alive.
func (p *Predictor) predictionOf(owners []string) (prediction, error) {
	var result prediction
	var entities []gauge.Attributes
	for _, owner := range owners {
		if a, alive := p.engine.ByOwner(owner); alive {
			result.owners = append(result.owners, owner)
			entities = append(entities, a)
		}
	}
	var err error
	result.export, err = exportByOwner(p.engine, entities)
	return result, err
}

// show brings the engine to the outcome of a replay, and reports whether that took a correction.
func (p *Predictor) show(outcome prediction, present time.Duration) (corrected bool, err error) {
	// A client that has fallen behind the server catches up aloud, so that it misses no event.
	if behind := present - p.present(); behind > 0 {
		made := len(p.pending)
		if err := update(p.engine, behind); err != nil {
			return false, err
		}
		if len(p.pending) > made {
			return false, nil // a listener made an input that the outcome lacks, so leave it to the next state
		}
	}
	shown, err := p.predictionOf(p.owners)
	if err == nil && bytes.Equal(shown.export, outcome.export) {
		p.owners = outcome.owners
		return false, nil
	}
	p.engine.Silently(func() { p.despawnAllBut(outcome.owners) })
	p.owners = outcome.owners
	_, err = p.engine.Overwrite(bytes.NewReader(outcome.export))
	return err == nil, err
}
