# What is refused changes nothing.
tags: [FIRE]
templates:
  unit: {attributes: {Health: 100, Mana: 10}}
  golem: {strict: true, attributes: {Health: 50}}
instants:
  drain: [Health -= $amount, Health@caster += $amount]
effects:
  slow: {duration: $seconds, params: {seconds: 1}, modifiers: Health -= Mana@caster}
script: |
  spawn u unit
  spawn g golem
  ! spawn u unit
  ! spawn v unti
  ! print v Health
  ! despawn nobody
  ! link u Friend nobody
  ! link u Friend
  ! base u Health NaN
  ! base u Health -Inf
  ! base u Health 1e999
  ! base u Health 1,5
  ! base u Health 15%
  ! base u Health
  ! add u s: Health += NaN
  ! do u: Mana = 1; Health = -Inf
  ! add u s: Health
  ! add u s: Health +=
  ! add u s: Health ** 2
  ! add u s: Health += (1
  ! add u s: Health += $power
  ! add u s: Health{ICE} += 1
  ! add u Health += 1
  ! do u drian
  ! do u drain caster=g
  ! do u drain $amount=1
  ! do u drain caster=nobody $amount=1
  ! do u drain caster=g $amount=NaN
  ! do u drain caster=g caster=u $amount=1
  ! do u {ICE}: Health += 1
  ! do u: Health += 1; Mana /= 0
  ! do u: Health += 1; Mana = sqrt(-1)
  ! do u: Health more 1
  ! apply u slwo
  ! apply u slow
  ! apply u slow caster=g $second=1
  ! apply u slow caster=g $seconds=0
  ! apply u slow caster=g $seconds=-1
  ! tick -1s
  ! tick soon
  ! advance u turn -1
  ! advance u turn 1.5
  ! load nothing
  ! print u 1 +
  ! explain u 1 + Health
  ! expect u Health is 99
  expect u Health is 100
  expect u Mana is 10

  ! base g Mana 1
  ! add g s: Mana += 1
  ! do g: Health += 1; Mana += 1
  expect g Health is 50

  # These succeed with nothing to act on.
  remove u nothing
  disable u nothing
  enable u nothing
  unlink u Nobody

  # A despawned entity reads 0 and takes no writes.
  despawn g
  expect g Health is 0
  ! despawn g
  ! base g Health 1
  ! add g s: Health += 1
  ! link u Friend g
  spawn g unit
  expect g Health is 100
