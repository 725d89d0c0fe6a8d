CFLAGS ?= -O2 -Wall -Wextra

# Where tools/build puts the kit. For an installed one: make KIT="$(pkg-config --cflags --libs ruletrace)"
KIT ?= -I../../include ../../build/libruletrace-kit.a

risk: risk.c
	$(CC) -std=c11 $(CFLAGS) risk.c $(KIT) -o $@
