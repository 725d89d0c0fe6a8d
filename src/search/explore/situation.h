/* What exploring sees of a step: the fields of its outcome, or else the cells that the entry names,
 * and the situation that they make together. Fields and values are known by 64-bit hashes. */
#ifndef RT_SEARCH_EXPLORE_SITUATION_H
#define RT_SEARCH_EXPLORE_SITUATION_H

#include "input/corpus.h"
#include "model/game.h"

enum { RT_COUNTER_PERIODS = 4 }; /* a round of up to four players */

/* The items of a list are all one field. */
typedef struct {
    uint64_t hash;
    size_t value_count; /* for outcome_goals.c to keep, like the next two */
    bool has_many_values;
    double records[2]; /* the least, negated, and the greatest */

    /* For telling whether it merely counts steps. */
    int64_t recent[RT_COUNTER_PERIODS], gains[RT_COUNTER_PERIODS];
    uint8_t trends[RT_COUNTER_PERIODS];
    size_t run, next_step; /* for how many steps in a row it has been there, up to which */
} rt_field_record;

typedef struct {
    rt_field_record *field;
    const rt_value *value; /* never a list or a map */
    uint64_t hash;         /* of both */
} rt_feature;

typedef struct {
    uint64_t hash;
    RT_ARRAY(rt_feature) features; /* less those that merely count steps */
} rt_situation;

/* Start with the entry and `.fields.arena`. */
typedef struct {
    const rt_entry *entry;
    rt_table fields;
} rt_situations;

/* One for each finished step, in the arena. NULL if a cell cannot be evaluated. */
RT_MUST_USE const rt_situation *rt_situations_of(rt_situations *self, rt_arena *arena,
                                                 const rt_game *game, rt_error *err);

#endif
