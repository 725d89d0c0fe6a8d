CFLAGS ?= -O2 -Wall -Wextra
SOURCES = engine.c combat.c magic.c tables.c

# Several engines may start at once, so a file is written under its own name and then moved.
WHOLE = -o $@.$$$$.tmp && mv -f $@.$$$$.tmp $@

engine: $(SOURCES) game.h ruletrace/kit.o
	$(CC) -std=c11 -I. $(CFLAGS) $(SOURCES) ruletrace/kit.o $(LDFLAGS) $(WHOLE)

ruletrace/kit.o: ruletrace/kit.c ruletrace/kit.h
	$(CC) -std=c11 -I. $(CFLAGS) -c ruletrace/kit.c $(WHOLE)
