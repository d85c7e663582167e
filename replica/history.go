package replica

import (
	"slices"

	"github.com/archegauge/arche-gauge/replica/internal/exchange"
)

// A history has the recent states that a later one may be given as a difference from, oldest first.
// Both ends drop old states by the same rule, so the server never builds on one that the client has dropped.
type history []pastState

type pastState struct {
	sequence uint64
	export   []byte
}

func (h *history) add(sequence uint64, export []byte) {
	*h = append(*h, pastState{sequence, export})
	if sequence > exchange.MaxBack {
		h.dropBefore(sequence - exchange.MaxBack)
	}
}

func (h *history) dropBefore(sequence uint64) {
	*h = slices.DeleteFunc(*h, func(s pastState) bool { return s.sequence < sequence })
}

func (h history) find(sequence uint64) (export []byte, found bool) {
	for _, s := range h {
		if s.sequence == sequence {
			return s.export, true
		}
	}
	return nil, false
}
