/* Where the names around the changes come up in a game. */
#ifndef RT_SEARCH_AIM_MENTIONS_H
#define RT_SEARCH_AIM_MENTIONS_H

#include "code/names.h"
#include "model/steps.h"

typedef enum {
    RT_NAMED_IN_GIVEN,
    RT_NAMED_IN_INPUT, /* or in a move that was made */
    RT_NAMED_OPTION,   /* that was not taken */
    RT_NAMED_DRAW,
    RT_NAMED_IN_OUTCOME,
    RT_NAMED_FIELD, /* of an outcome */
} rt_mention_kind;

typedef struct {
    rt_name_match match;
    rt_mention_kind kind;
    uint32_t step;
    rt_str choice;         /* that has the move or the option; otherwise empty */
    const rt_value *value; /* the move, the option, or what the field holds */
    const rt_draw *draw;
} rt_mention;

typedef RT_ARRAY(rt_mention) rt_mentions;

/* In the order of the steps. They live in the arena, and point into the steps. */
rt_mentions rt_mentions_in(rt_names *names, rt_arena *arena, const rt_scenario *scenario,
                           rt_steps steps);

/* The same for the texts in one value. */
rt_mentions rt_mentions_in_value(rt_names *names, rt_arena *arena, const rt_value *value);

/* From 0 to 1: how much it has to do with a change. */
static inline double rt_mention_weight(const rt_mention *mention, size_t change)
{
    return rt_name_weight(mention->match.name, change) * rt_name_match_strength(mention->match);
}

#endif
