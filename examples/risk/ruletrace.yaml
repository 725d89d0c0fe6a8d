engines:
  risk: ./risk
golden: [golden]
corpus: [corpus]
build: make
