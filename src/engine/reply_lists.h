/* The choices, weights, bots, notes and states of a reply: lists whose items start with their step.
 */
#ifndef RT_ENGINE_REPLY_LISTS_H
#define RT_ENGINE_REPLY_LISTS_H

#include "model/moves.h"

/* A zeroed one has none. It points into the reply, and into the arena that read it. */
typedef struct {
    const rt_value *choices, *weights, *bots, *notes, *states;
    rt_str choices_text, states_text;
    rt_moves moves; /* once they are attached */
} rt_reply_lists;

/* Reads the value of a reply's key, and returns true, if it is one of these lists. */
bool rt_reply_lists_read(rt_json *json, rt_str key, rt_reply_lists *lists);

/* Checks the lists, and gives each step its choices and options. Returns NULL, or what is wrong. */
const char *rt_reply_lists_attach(rt_reply_lists *lists, rt_arena *arena, size_t asked,
                                  rt_status status, rt_steps *steps);

/* Checks that the calls fit the steps, and ends those that a refusal has left open. Returns NULL,
 * or what is wrong. */
const char *rt_reply_fit_pools(rt_pool_calls calls, rt_moves moves, rt_status status,
                               rt_steps steps);

/* NULL, or a description of the first choice that is not the one that was due. An engine with its
 * own dice may make an open choice as it likes. */
const char *rt_reply_wrong_choice(const rt_reply_lists *lists, rt_arena *arena,
                                  const rt_scenario *scenario, bool own_dice);

/* Sets those of the trace, with text in `keep`, and pins its scenario to the moves of any bots.
 * After an error, these only help to report it, so any that make no sense are passed over. */
void rt_reply_lists_keep(const rt_reply_lists *lists, rt_arena *arena, rt_trace *trace,
                         rt_arena *keep);

#endif
