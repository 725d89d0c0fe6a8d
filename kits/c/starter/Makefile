CFLAGS ?= -O2 -Wall -Wextra

# With these, the kit can tell which lines of the game ran. `make LINE_FLAGS=` optimizes it instead.
# clang needs one more flag to list the headers that hold only macros or data.
LINE_FLAGS ?= -O0 -g3 -grecord-gcc-switches $(if $(findstring clang,$(shell $(CC) --version)),-fdebug-macro)

# Several engines may start at once, and each runs make. So a file is written under a name of its
# own, and then moved into place whole.
WHOLE = -o $@.$$$$.tmp && mv -f $@.$$$$.tmp $@

engine: engine.c ruletrace/kit.o ruletrace/kit.h
	$(CC) -std=c11 -I. $(CFLAGS) -MM -MP -MT $@ engine.c >$@.$$$$.tmp && mv -f $@.$$$$.tmp $@.d
	$(CC) -std=c11 -I. $(CFLAGS) $(LINE_FLAGS) engine.c ruletrace/kit.o $(LDFLAGS) $(WHOLE)

# What engine.c includes. Name the game's other files above too, or a change to one goes unseen.
-include engine.d

# diff and bisect build each revision, and -Og takes a fifth of the time of -O2.
ruletrace/kit.o: ruletrace/kit.c ruletrace/kit.h
	$(CC) -std=c11 -I. $(CFLAGS) $(if $(LINE_FLAGS),-Og) -c ruletrace/kit.c $(WHOLE)

.PHONY: clean
clean:
	rm -f engine engine.d ruletrace/kit.o
