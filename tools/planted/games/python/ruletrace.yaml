# A game for tools/planted/run, which copies the kit in.
engines:
  voyage: python3 engine.py
corpus: [corpus]
sources: [cards.csv, foes.json, effects.py, fighters.py, voyage.py]
