engines:
  pokemon: node adapter.cjs
corpus: [corpus]
build: npm ci
