/* The declarations that are judged at each step that differs. */
#ifndef RT_SEARCH_ALLOWED_STEPS_H
#define RT_SEARCH_ALLOWED_STEPS_H

#include "input/allow.h"
#include "model/compare.h"
#include "model/game.h"

/* What the declarations leave of two traces. It lives in the arena. */
typedef struct {
    /* The steps, with the new side's made like the old side's wherever a difference is declared,
     * up to the first step whose outcome or choice differs. */
    rt_steps steps[2];
    size_t comparable; /* how many steps that is; all, if there is no such step */
    /* If all that differs in that step is declared, the games part there: by this declaration. */
    const rt_declaration *parts_by;
    bool chose_otherwise;                 /* there, so nothing else of that step can be compared */
    bool needs_old_moves;                 /* and yet the old move was legal */
    RT_ARRAY(rt_field_change) undeclared; /* in that step, if others are declared */

    bool *is_used;                  /* for each declaration */
    const rt_declaration *at_fault; /* whose condition could not be evaluated, or NULL */
    const char *error;

    rt_game game; /* the old side's */
} rt_set_aside;

/* Whether any declaration of the rule is judged by step. */
bool rt_allowance_is_by_step(const rt_allowance *allowance, rt_str rule);

/* Neither trace is a fault. The options say what counts, less what is declared for the whole
 * scenario. */
rt_set_aside rt_allowance_set_aside(const rt_allowance *allowance, rt_arena *arena,
                                    const rt_compare_options *options,
                                    const rt_trace *const traces[2], rt_resumption resumption);

/* Whether the declaration is for this game, and its condition, if it has one, holds in a step. */
bool rt_declaration_holds_at(const rt_declaration *declaration, rt_set_aside *aside,
                             rt_arena *arena, size_t step);

/* Whether its `draws` match the label on either side. */
bool rt_declaration_names_draw(const rt_declaration *declaration, const rt_draw_change *change);

#endif
