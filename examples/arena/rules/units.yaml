tables:
  monsters.csv: {rows: templates, extends: monster, ignore: [Notes]}

# Tactics are priority lists: a use that is not ready is passed over for the next.
templates:
  knight:
    extends: unit
    attributes: {Vitality: 220, Power: 12, Aura: 20}
    triggers:
      - {becomes: Health > 0, do: [apply self longsword, apply self wolf_helm, apply self wolf_boots, apply self spiked_mail]}
      - before: act
        do:
          - use self bash when stacks(casting@Target) or not stacks(bash) # one charge is kept to break a cast
          - else use self cleave
  mage:
    extends: unit
    attributes:
      Vitality: 120
      Power: 11
      Reach: 7
      Mana: {min: 0, max: 100, pool: clamp}
    triggers:
      - {becomes: Health > 0, do: [apply self meditating, apply self ember_staff]}
      - before: act
        do:
          - use self ward friend=Allies when 0 < Health@Allies < Vitality@Allies by Health@Allies / Vitality@Allies
          - else use self frost_nova
          - else use self fireball
  # A pet grows with its master, and brings its gold home.
  wolf:
    extends: unit
    attributes: {Vitality: 40 + Vitality@Master / 2, Power: Power@Master / 2, Speed: 5, Haste: 1.5}
    triggers: [{becomes: Gold > 0, do: [Gold@Master += Gold, Gold = 0]}]

  # Whoever deals the last point gets the loot.
  monster:
    extends: unit
    triggers:
      - name: loot
        after: take
        when: $lost > 0 and Health <= 0
        do:
          - Gold@attacker += roll(Bounty / 2, Bounty)
          - apply attacker ring when chance(Bounty / 40)
  brute: {extends: monster, triggers: [{before: act, do: use self smash}]}
