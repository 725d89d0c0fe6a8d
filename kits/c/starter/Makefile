CFLAGS ?= -O2 -Wall -Wextra

# Several engines may start at once, and each runs make. So a file is written under a name of its
# own, and then moved into place whole.
WHOLE = -o $@.$$$$.tmp && mv -f $@.$$$$.tmp $@

engine: engine.c ruletrace/kit.o ruletrace/kit.h
	$(CC) -std=c11 -I. $(CFLAGS) engine.c ruletrace/kit.o $(LDFLAGS) $(WHOLE)

ruletrace/kit.o: ruletrace/kit.c ruletrace/kit.h
	$(CC) -std=c11 -I. $(CFLAGS) -c ruletrace/kit.c $(WHOLE)

.PHONY: clean
clean:
	rm -f engine ruletrace/kit.o
