/* A scenario's input as a tree that can be edited, in which each part knows the range that its
 * corpus entry gave it. Shrinking and hunting both work on this. It lives in an arena. */
#ifndef RT_COMMANDS_DIFF_KNOBS_H
#define RT_COMMANDS_DIFF_KNOBS_H

#include "input/corpus.h"

typedef struct rt_knob {
    rt_value value;           /* for a list or a map, only its type counts */
    rt_str key;               /* in a map */
    const rt_template *shape; /* the generator that made it, or NULL */
    struct rt_knob *parts;
    size_t count, fewest; /* parts, and how many of them must stay */
    bool dropped;
} rt_knob;

typedef struct {
    rt_scenario scenario; /* all but its input */
    rt_knob given, steps;
} rt_knobs;

/* `entry` may be NULL: then no number has a range. */
rt_knobs *rt_knobs_of(rt_arena *arena, const rt_scenario *scenario, const rt_entry *entry);

/* The scenario as edited, with its input in `text`. False if a unique list has a repeat. */
bool rt_knobs_write(const rt_knobs *knobs, rt_buf *text, rt_scenario *scenario);

typedef struct {
    rt_knob **at;
    size_t count;
} rt_knob_list;

/* The numbers that $int or $float made, and that have not been dropped. */
rt_knob_list rt_knobs_numbers(rt_arena *arena, rt_knobs *knobs);

void rt_knob_set_real(rt_knob *knob, double real);

#endif
