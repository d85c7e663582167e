package gauge

// waitingEvents wait for the end of an Update. Checkpoints and snapshots keep them, so that a replay hears what the first run did.
type waitingEvents struct {
	effectEvents  []EffectEvent
	abilityEvents []AbilityEvent
	log           runLog
	// lost counts the events that found their queue full.
	lost int
	// latestEvent has, by the index of an instance, where its latest event may be.
	latestEvent []int32
}

// hasRoom reports whether a queue of some length can take another event, and counts the event as lost if not.
func (w *waitingEvents) hasRoom(length int) bool {
	if length >= maxRecords {
		w.lost++
	}
	return length < maxRecords
}

func (w *waitingEvents) waiting() bool {
	return len(w.effectEvents)+len(w.abilityEvents)+len(w.log.records) > 0
}

// queueEffectEvent counts an instance's run of periods in one event, so a long Update needs no more memory than a short one.
func (w *waitingEvents) queueEffectEvent(event EffectEvent) {
	index := int(event.Instance.ref.Index)
	for index >= len(w.latestEvent) {
		w.latestEvent = append(w.latestEvent, 0)
	}
	if event.Kind == EffectTicked {
		event.Periods = max(event.Periods, 1)
		at := int(w.latestEvent[index])
		if at < len(w.effectEvents) && w.effectEvents[at].Instance == event.Instance && w.effectEvents[at].Kind == EffectTicked && index != 0 {
			w.effectEvents[at].Periods += event.Periods
			return
		}
	}
	if w.hasRoom(len(w.effectEvents)) {
		w.latestEvent[index] = int32(len(w.effectEvents))
		w.effectEvents = append(w.effectEvents, event)
	}
}

func (w *waitingEvents) queueAbilityEvent(event AbilityEvent) {
	if w.hasRoom(len(w.abilityEvents)) {
		w.abilityEvents = append(w.abilityEvents, event)
	}
}

func (w *waitingEvents) copyFrom(src *waitingEvents) {
	if !w.waiting() && !src.waiting() && w.lost+w.log.lost == 0 {
		return
	}
	w.effectEvents = w.effectEvents[:0]
	for _, event := range src.effectEvents {
		w.queueEffectEvent(event)
	}
	w.abilityEvents = append(w.abilityEvents[:0], src.abilityEvents...)
	w.log.copyFrom(&src.log)
	w.lost = src.lost
}
