# Feedback is applied once, whichever value is read first.
templates:
  pair:
    attributes: {A: 1, B: 2}
    modifiers: [A += B, B += A]
  ally:
    attributes: {Morale: 10}
    modifiers: Morale += Morale@Friend / 2
script: |
  spawn p pair
  spawn q pair
  expect p A is 3
  expect p B is 3
  expect q B is 3
  expect q A is 3
  base p A 10
  expect p A + B is 24

  spawn x ally
  spawn y ally
  link x Friend y
  expect x Morale is 15
  link y Friend x
  base y Morale 20
  expect x Morale is 20
  expect y Morale is 25
  link x Friend x
  expect x Morale is 15
  expect y Morale is 27.5
  unlink x Friend
  expect y Morale is 25

  # Reading the base is no cycle.
  spawn s
  base s Strength 20
  add s belt: Strength += base(Strength) / 2
  add s ring: Strength += 10
  expect s Strength is 40
