# A game for tools/planted/run, which copies the kit in.
engines:
  crawl: make -s engine >&2 && exec ./engine
corpus: [corpus]
build: make -s engine
sources: [combat.c, magic.c, tables.c, game.h]
