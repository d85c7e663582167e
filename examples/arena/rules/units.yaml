tables:
  monsters.csv: {rows: templates, extends: monster, ignore: [Notes]}

templates:
  knight:
    extends: unit
    attributes: {Vitality: 220, Power: 12, Aura: 20}
    triggers:
      - becomes: Health > 0
        do: [apply self knight_tactics, apply self longsword, apply self wolf_helm, apply self wolf_boots, apply self spiked_mail]
  mage:
    extends: unit
    attributes:
      Vitality: 120
      Power: 11
      Reach: 7
      Mana: {min: 0, max: 100, pool: clamp}
    triggers:
      - becomes: Health > 0
        do: [apply self mage_tactics, apply self ember_staff]
  # A pet grows with its master, and brings its gold home.
  wolf:
    extends: unit
    attributes: {Vitality: 40 + Vitality@Master / 2, Power: Power@Master / 2, Speed: 5, Haste: 1.5}
    triggers:
      - becomes: Gold > 0
        do: [Gold@Master += Gold, Gold = 0]

  # Whoever deals the last point gets the loot.
  monster:
    extends: unit
    triggers:
      - after: take
        when: $lost > 0 and Health <= 0
        do:
          - Gold@attacker += roll(Bounty / 2, Bounty)
          - apply attacker ring when chance(Bounty / 40)
  brute:
    extends: monster
    triggers: [{becomes: Health > 0, do: apply self brute_tactics}]

# A use that is not ready is skipped, so each list is an order of preference.
effects:
  tactics: {labels: passing, every: Thinking}
  knight_tactics:
    extends: tactics
    do:
      # One charge is kept to break a cast.
      - use self bash when count(@Target) and (stacks(casting@Target) or not stacks(bash))
      - use self cleave
  mage_tactics:
    extends: tactics
    do: [Mana += 2, use self ward, use self frost_nova, use self fireball]
  brute_tactics: {extends: tactics, do: use self smash}
