# The party against the ogre, with no map: everyone is in reach. The game does not run this script.
script: |
  spawn ada knight
  spawn mira mage
  spawn fang wolf
  spawn grok ogre
  link fang Master mira
  link ada Allies ada mira fang
  link mira Allies ada mira fang
  link fang Allies ada mira fang
  link ada Foes grok
  link ada Target grok
  link mira Target grok
  link fang Target grok
  link grok Target ada
  tick 2m until grok Health <= 0
  print grok $time as seconds
  print ada Health as health_left
  print ada Gold@Allies as gold
  expect grok stacks(dead) is 1
