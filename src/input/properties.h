/* Reading what a corpus states of its games: `always`, `sometimes` and `finally`. */
#ifndef RT_INPUT_PROPERTIES_H
#define RT_INPUT_PROPERTIES_H

#include "input/golden.h"

/* Adds a case for each property that `owner` states. The owner is the corpus document, or one of
 * its entries. */
RT_MUST_USE bool rt_properties_read(rt_reading *in, const rt_node *document, const rt_node *owner,
                                    rt_suite *properties);

/* The case RULE/save-and-load, which no file states. `entry` gives it a place. */
rt_case rt_save_and_load_case(rt_arena *arena, rt_str rule, const rt_node *entry);

#endif
