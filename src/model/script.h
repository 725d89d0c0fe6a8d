/* A script: the one form in which a game is edited. It has each step's input, the moves that the
 * step prefers and the dice that it forces, and it becomes a scenario in one way.
 *
 * A step carries its moves and dice wherever it goes. Without that, dropping one step would roll
 * all later ones anew, since the dice function depends on a step's number. A script lives in its
 * arena, and borrows the values and labels that it is given. */
#ifndef RT_MODEL_SCRIPT_H
#define RT_MODEL_SCRIPT_H

#include "core/array.h"
#include "model/steps.h"

typedef struct {
    rt_str label;
    uint32_t n;
    int64_t value;
} rt_script_die;

typedef struct {
    const rt_value *input;
    const rt_value *moves; /* a map from a choice's name to its value, or NULL */
    RT_ARRAY(rt_script_die) dice;
} rt_script_step;

typedef struct {
    rt_arena *arena;
    rt_scenario start; /* its identity, its seed and its `given`; the rest is unused */
    RT_ARRAY(rt_script_step) steps;
} rt_script;

/* With no step yet. */
rt_script rt_script_begin(rt_arena *arena, const rt_scenario *start);

/* With the moves and dice that the scenario lays down. It points into the scenario's text. */
rt_script rt_script_of(rt_arena *arena, const rt_scenario *scenario);

typedef enum { RT_MOVES_ALONE, RT_MOVES_AND_DICE } rt_script_pins;

/* With those that a game of the scenario had, in place of those that it lays down. */
rt_script rt_script_of_game(rt_arena *arena, const rt_scenario *scenario, rt_steps played,
                            rt_script_pins pins);

/* Returns the index of the new last step. */
size_t rt_script_add_step(rt_script *script, const rt_value *input);

/* These replace what the step had for that choice or draw. Forcing tells whether it changed. */
void rt_script_prefer(rt_script *script, size_t step, rt_str name, const rt_value *move);
bool rt_script_force(rt_script *script, size_t step, rt_script_die die);

/* The same for a draw that the step is known not to have yet. */
static inline void rt_script_add_die(rt_script *script, size_t step, rt_script_die die)
{
    rt_script_step *at = &script->steps.at[step];
    *RT_PUSH(script->arena, at->dice.at, at->dice.count) = die;
}

/* The step's die for the same draw, or NULL. The search goes round from `*place`, and leaves there
 * where it ended, so dice that are asked for in their order are found at once. */
const rt_script_die *rt_script_find_die(const rt_script_step *step, const rt_script_die *like,
                                        size_t *place);

/* Has a step make the moves, and roll the dice, of one that was played. */
void rt_script_pin(rt_script *script, size_t step, const rt_step *played, rt_script_pins pins);

/* At most `count` of its steps, from `first` on. It shares them, and must not grow. With a saved
 * state as its `given`, it goes on from there. */
rt_script rt_script_part(const rt_script *script, size_t first, size_t count);

/* The text of the steps, the moves and the dice lives in the arena. It asks for no state. */
rt_scenario rt_script_write(rt_arena *arena, const rt_script *script);

#endif
