/* Where requests come from and messages go: the standard streams, or a connection to ruletrace. */
#ifndef RT_KIT_WIRE_H
#define RT_KIT_WIRE_H

#include "core/text.h"

/* Connects, if RULETRACE_CONNECT is set. If that fails, says why on standard error. */
bool rt_wire_open(void);
/* Waits for some bytes. Returns how many came, 0 at the end, or less after an error. */
long rt_wire_read(char *into, int room);
/* Sends all the bytes, after whatever the game has printed. */
bool rt_wire_write(rt_str bytes);

#endif
