script: |
  spawn k knight
  spawn k2 knight
  spawn m mage
  spawn pup wolf
  spawn g goblin
  link pup Master m
  tick
  # The set counts once, and only while both pieces are worn. A new weapon replaces the old.
  expect k Haste is 1.25
  remove k wolf_helm
  expect k Haste is 1
  apply k ember_staff $power=4
  expect k Power is 16
  # Two auras do not add up.
  link m Allies k k2
  expect m Armor is 20
  expect pup Power - Power@Master / 2 is 0
  # A shield soaks burns too, and armor does not.
  apply g shield $left=5
  apply g burn caster=k
  tick 1s
  expect g Health is 60
  tick 1s
  expect g Health is 57
  # Each stun is half the last.
  apply g stun
  apply g stun
  expect g remaining(stun) is 1
  # Death ends what passes, pays the killer once, and is for good.
  do g take attacker=pup $amount=1000
  do g take attacker=k $amount=1000
  expect m Gold is 7.5 within 2.5
  expect k Gold is 0
  base g Vitality 500
  tick
  expect g Health + stacks(passing) is 0
  ! apply g burn caster=k
