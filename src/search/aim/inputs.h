/* Giving a scenario the input that a change names, as far as its entry could have made that. */
#ifndef RT_SEARCH_AIM_INPUTS_H
#define RT_SEARCH_AIM_INPUTS_H

#include "input/corpus.h"
#include "run/runner.h"
#include "search/aim/mentions.h"

/* It lives in the arena of the names, and borrows the rest. */
typedef struct {
    const rt_corpus *corpus;
    rt_names *names;
    rt_runner *runner;                /* for its random numbers */
    rt_table by_template;             /* what the alternatives of each mention */
    struct rt_named_entries *entries; /* for each change */
} rt_aimed_inputs;

rt_aimed_inputs rt_aimed_inputs_of(const rt_corpus *corpus, rt_names *names, rt_runner *runner);

/* Whether some entry has a value that the change names. */
bool rt_aimed_inputs_have(const rt_aimed_inputs *self, size_t change);

/* Most often such an entry. */
const rt_entry *rt_aimed_inputs_choose_entry(rt_aimed_inputs *self, size_t change);

typedef struct {
    size_t change;
    double named;       /* the chance that a place gets a value that is named, if it can have one */
    double fresh_given; /* about how many places of `given` get any other value */
    size_t kept_steps;  /* which are left as they are. The others are made anew */
} rt_input_variation;

/* The text lives in the arena. If the entry could not have made the result, nothing is changed. */
void rt_aimed_inputs_vary(rt_aimed_inputs *self, rt_arena *arena, rt_input_variation how,
                          rt_scenario *scenario);

#endif
