engines:
  attack-groups: ref:attack-groups@aoc
  unit-capture-chance: ref:unit-capture@chance
  unit-capture-surround: ref:unit-capture@surround
  gem-usage-5.53: ref:gem-usage@5.53
  gem-usage-5.54: ref:gem-usage@5.54
golden: [golden]
corpus: [corpus]
