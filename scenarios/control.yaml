# Order, choice and repetition in lines.
templates:
  unit:
    attributes: {Health: {base: 100, min: 0}, Mana: 30, Speed: 0, Seen: 0, Order: 0, Dashes: 1, Count: 0}
instants:
  take: Health -= $amount
  mark: Order@by = Order@by * 10 + Speed
  execute:
    - $was = Health
    - do self take $amount=30
    - Health -= 5
    - Seen = Health            # 70: writes that stand together see the same state
    - then Count = $was - Health
    - apply self empowered when Health < 70
  finisher: [apply self slicing, Dashes = 0]
  grade:
    - $grade = 3 when Health > 80
    - else $grade = 2 when Health > 40
    - else $grade = 1
    - Seen = $grade
  rotation:
    - use self trinket
    - use self nuke when stacks(empowered)
    - else use self curse victim=Foes when not stacks(cursed@Foes)
    - else use self poke
    - Count += 1
effects:
  empowered: {duration: 1s}
  cursed: {duration: 1m}
  slicing: {duration: 6 + 3 * Dashes}
  ward: {labels: magic, params: {n: 0}, modifiers: Seen += $n}
  venom: {stacking: stack, max_stacks: 1 + Dashes}
abilities:
  trinket: {cooldown: 1m, do: apply self empowered}
  nuke: {cost: {Mana: 30}, do: Order = 1}
  curse: {do: [apply victim cursed, Order = 2]}
  poke: {do: Order = 3}
  dash: {cooldown: 10s, charges: Dashes}
  gem_spell: {cooldown: 10s, per: gem}
script: |
  spawn a unit
  do a execute
  expect a Seen is 70
  expect a Count is 35
  expect a stacks(empowered) is 1
  do a finisher
  expect a remaining(slicing) is 9
  base a Dashes 1
  do a grade
  expect a Seen is 2

  # A priority list: the first that can be used.
  spawn p unit
  spawn boss unit
  spawn add unit
  spawn imp unit
  link p Foes boss add
  do p rotation
  expect p Order is 1
  do p rotation
  expect boss stacks(cursed) is 1
  expect add stacks(cursed) is 0
  do p rotation
  expect add stacks(cursed) is 1
  do p rotation
  expect p Order is 3
  expect p Count is 4

  # A line that goes to an alias means each source by itself.
  base add Health 40
  do p: Health@Foes -= Health@Foes / 10
  expect boss Health is 90
  expect add Health is 36
  do p: do Foes take $amount=1 when Health@Foes > 50
  expect p Health@Foes is 125
  do p: $all = Health@Foes; Health@Foes = ($all + 75) / count(@Foes)
  expect add Health is 100

  # Choosing among sources.
  link p Foes boss add imp
  base boss Speed 1
  base add Speed 3
  base imp Speed 2
  base p Order 0
  do p: do Foes mark by=self by -Speed@Foes
  expect p Order is 321
  do p: do Foes take $amount=40 * 0.5 ^ $index by Speed@Foes limit 2
  expect boss Health is 60
  expect imp Health is 80
  expect add Health is 100
  do p: Health@Foes += 5 when Health@Foes == min(Health@Foes)
  expect boss Health is 65
  do p: do Foes take $amount=1 when Health@Foes > 100; else Seen = 7
  expect p Seen is 7

  # Each repetition looks again: the weakest that lives, four times.
  do p: do Foes take $amount=50 when Health@Foes > 0 by Health@Foes limit 1 times 4
  expect p Health@Foes is 100
  do p: Count += $index times 5
  expect p Count is 14

  # Choosing among effects.
  do imp: apply self ward $n=10 ^ $index times 4
  do imp: remove self magic newest 1
  expect imp Seen is 111
  do imp: remove self magic oldest 1
  expect imp Seen is 110
  do imp: remove self magic random 1
  expect imp stacks(magic) is 1

  do p: Count = pick(0, 5, 0) + 10 * pick(0, 0)
  expect p Count is 2
  do p friend=p foe=boss: Count = same(friend, self) + 10 * same(foe, self) + 100 * same(foe, Foes)
  expect p Count is 101

  # Limits that are stats, and a wait for each gem.
  use a dash
  ! use a dash
  base a Dashes 2
  use a dash
  do a: apply self venom times 9
  expect a stacks(venom) is 3
  use a gem_spell gem=boss
  use a gem_spell gem=add
  ! use a gem_spell gem=boss
