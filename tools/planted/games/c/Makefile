CFLAGS ?= -O2 -Wall -Wextra
SOURCES = engine.c combat.c magic.c tables.c

# With these, the kit can tell which lines of the game ran. `make LINE_FLAGS=` optimizes it instead.
# clang needs one more flag to list the headers that hold only macros or data.
LINE_FLAGS ?= -O0 -g3 -grecord-gcc-switches $(if $(findstring clang,$(shell $(CC) --version)),-fdebug-macro)

# Several engines may start at once, so a file is written under its own name and then moved.
WHOLE = -o $@.$$$$.tmp && mv -f $@.$$$$.tmp $@

engine: $(SOURCES) game.h ruletrace/kit.o
	$(CC) -std=c11 -I. $(CFLAGS) $(LINE_FLAGS) $(SOURCES) ruletrace/kit.o $(LDFLAGS) $(WHOLE)

ruletrace/kit.o: ruletrace/kit.c ruletrace/kit.h
	$(CC) -std=c11 -I. $(CFLAGS) -c ruletrace/kit.c $(WHOLE)
