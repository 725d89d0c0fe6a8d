/* Where two games parted, before a tolerance was passed, and whether by drift or by a jump. */
#ifndef RT_MODEL_PARTING_H
#define RT_MODEL_PARTING_H

#include "model/compare.h"

typedef enum {
    RT_BY_DRIFT, /* a gap no larger than rounding makes, which grew */
    RT_BY_JUMP,  /* a gap that neither rounding nor any earlier gap accounts for */
    RT_BY_TIE,   /* a jump after drift, from a value at which the last digit may decide */
} rt_parting_cause;
extern const char *const rt_parting_cause_names[3];

typedef struct {
    int64_t step;
    rt_field_change change; /* the widest; its path is NULL if no field differs there */
    rt_words fields;        /* all that part there, folded and sorted */
} rt_parting_place;

struct rt_parting {
    rt_parting_cause cause;
    rt_parting_place first;       /* where any value differs at all */
    const rt_parting_place *jump; /* if there is one in a later step; or NULL */
};

/* Looks at the steps up to the difference's own. NULL if no value differs there, or if the first
 * that does is a jump in that very step. The difference may be RT_SAME. */
const rt_parting *rt_parting_find(rt_arena *arena, const rt_compare_options *options,
                                  const rt_difference *difference);

/* The place that the difference is put down to. */
static inline const rt_parting_place *rt_parting_origin(const rt_parting *parting)
{
    return parting->cause == RT_BY_JUMP && parting->jump ? parting->jump : &parting->first;
}

/* The parting, if the difference is known by that and not by what differs in its own step. */
const rt_parting *rt_difference_parting(const rt_difference *difference);

/* The step of that parting's origin, or else the difference's own. */
size_t rt_difference_origin(const rt_difference *difference);

#endif
