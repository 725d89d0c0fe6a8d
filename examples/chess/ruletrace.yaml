engines:
  chess: node adapter.cjs
corpus: [corpus]
build: npm ci
