package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// gameSeam is the game as the executor sees it. Its methods are documented with [act.Game].
type gameSeam struct {
	*Engine
	// firings has one for each depth of calls, so that a call allocates nothing.
	firings []*Firing
	depth   int
}

func (s *gameSeam) Call(f *act.Frame, fn *compile.TriggerFunc) error {
	if s.isTrial() && !fn.Safe {
		s.recorder.skipped(f, fn.Name)
		return nil
	}
	if s.depth == len(s.firings) {
		s.firings = append(s.firings, &Firing{})
	}
	firing := s.firings[s.depth]
	*firing = Firing{s.Engine, f}
	s.depth++
	err := guard(fn.Code.(triggerFunc), firing)
	s.depth--
	*firing = Firing{}
	return err
}

func (s *gameSeam) IsNews(slot uint32, text string) bool {
	return s.firstTime(address{slot: slot}, faultKey{kind: actingFault, text: text})
}

func (s *gameSeam) Report(on act.Entity, subject string, err error) {
	report := Report{Subject: subject, Err: err}
	if a := s.attributesFor(on); a.Alive() {
		report.Entity = a
		report.Subject = a.String()
	}
	s.queueReport(report)
}

func (s *gameSeam) EffectEvent(ref act.Ref, kind act.EffectEvent, why act.EndReason) {
	running, _ := s.exec.Info(ref)
	s.observers.queueEffectEvent(EffectEvent{
		Kind: EffectEventKind(kind), Entity: s.attributesFor(running.Target), Effect: (*Effect)(running.Rule.Effect),
		Instance: Instance{s.issuer(), ref}, Stacks: int(running.Numbers[compile.StacksNumber]), Reason: EndReason(why), Time: s.Now(),
	})
}

func (s *gameSeam) AbilityEvent(on act.Entity, ability *compile.Ability, kind act.AbilityEvent) {
	s.observers.queueAbilityEvent(AbilityEvent{AbilityEventKind(kind), s.attributesFor(on), (*Ability)(ability), s.Now()})
}

func (s *gameSeam) Hear() { s.hear() }
