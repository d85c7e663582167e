# Odd but legal names.
tags: [Feu, in]
templates:
  héros:
    attributes:
      Força: 7
      体力: Força * 2
      Max Health: 40
      "a#b;c:d": 3
      in: 1
      more: 2
      is: 3
      when: 4
      within: 5
      priority: 6
      base: 7
      max: 8
      count: 9
      increased: 10
      and: 11
      Total: in + more + is + when + within + priority + base + max + count + increased
    modifiers:
      - "`Max Health` += max(max, base)"
  town guard: {attributes: {Alert: 1}}
instants:
  second wind: "`Max Health` += $`how much`"
script: |
  spawn é héros   # a comment after a command
  expect é 体力 is 14
  expect é Total is 55
  expect é `Max Health` is 48
  expect é `a#b;c:d` is 3 # not the name's own #
  expect é `and` and 1 is 1
  expect é is is 3
  expect é within is 5 within 0
  expect é is + within is 8.05 within 0.1

  add é when: more more more
  expect é more is 6
  add é is: when += when when when
  expect é when is 8
  add é a: count = priority priority 2
  add é b: count = 1 priority 1
  expect é count is 6
  add é c: increased increased 1 when is == 3
  expect é increased is 20
  add é d: in{in|FEU} += 1
  expect é in{feu|IN} is 2

  do é: `a#b;c:d` += 1; is = is > 2 ? 30 : 0;
  expect é `a#b;c:d` + is is 34
  base é `Max Health` 10
  do é `second wind` $`how much`=5
  expect é `Max Health` is 23

  spawn `old tom` town guard
  link é `My Guard` `old tom`
  expect é Alert@`My Guard` is 1
  add `old tom` strong coffee: Alert += 1
  add `old tom` item:ring: Alert += 1 > 0 ? 2 : 0
  expect `old tom` Alert is 4
  remove `old tom` strong coffee
  remove `old tom` item:ring
  expect `old tom` Alert is 1

  base é Inf 2
  do é: count = Inf
  expect é base(count) is 2

  spawn spawn
  spawn is
  base is is 1
  expect is is is 1
