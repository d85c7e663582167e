templates:
  mage:
    attributes:
      Mana: {base: 100, min: 0, max: 100}
      Speed: 5

effects:
  haste: {duration: 3s, modifiers: Speed more 0.4}
  ward: {duration: 4s}
  silence: {duration: 2s}

abilities:
  spell: {requires: not stacks(silence)}
  hurry: {extends: spell, cost: {Mana: 30}, cooldown: 5s, do: apply self haste}
  shield: {extends: spell, cost: {Mana: 20}, cooldown: 8s, do: apply self ward}
