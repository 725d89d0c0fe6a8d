/* The longest start of the game that the process survives tells all moves but those of the last
 * step, and for that step each option is tried. */
#include "search/lost_moves.h"

#include "model/moves.h"
#include "model/replay.h"

enum {
    FIRST_STEPS = 16,  /* a game may allow far more steps than it takes, and a death is dear */
    MOST_OPTIONS = 64, /* that are tried in the last step */
};

typedef struct {
    rt_runner runner;
    rt_arena arena;
    rt_scenario game; /* it prefers the moves that are known */
    rt_error *err;
    rt_work_end end;
} finder;

/* Whether the process dies within so many steps. If it does not, sets `moves` to those it made. */
static bool dies(finder *self, size_t steps, rt_choosing choosing, rt_moves *moves)
{
    const rt_trace *traces[2];
    rt_scenario start = rt_scenario_part(&self->arena, &self->game, 0, steps);
    start.choosing = choosing;
    *moves = (rt_moves){0};
    if (self->end != RT_WORK_DONE ||
        (self->end = rt_runner_play_one(&self->runner, &start, traces, self->err)) != RT_WORK_DONE)
        return false;
    const rt_trace played = rt_trace_copy(&self->arena, traces[0]);
    *moves = rt_trace_moves(&self->arena, &played);
    return rt_trace_is_fault(&played);
}

/* Returns the fewest steps in which it dies. */
static size_t find_last_step(finder *self)
{
    size_t survived = 0, fatal = self->game.step_count;
    while (fatal - survived > 1 && self->end == RT_WORK_DONE) {
        size_t steps = RT_MIN(survived + (fatal - survived) / 2, 2 * survived + FIRST_STEPS);
        rt_moves moves;
        if (dies(self, steps, RT_AS_RULE_SAYS, &moves)) {
            fatal = steps;
        } else {
            survived = steps;
            rt_scenario_pin(&self->game, &self->arena, moves);
        }
    }
    return fatal;
}

static bool find_last_move(finder *self, size_t steps)
{
    rt_moves made, others;
    if (dies(self, steps, RT_EVENLY, &made))
        return true;
    int tries = 0;
    for (; made.count && made.at[made.count - 1].step == steps - 1; made.count--) {
        rt_move *last = &made.at[made.count - 1];
        RT_EACH (option, last->options) {
            if (tries++ == MOST_OPTIONS)
                return false;
            last->value = option;
            rt_scenario_pin(&self->game, &self->arena, made);
            if (dies(self, steps, RT_EVENLY, &others))
                return true;
        }
    }
    return false;
}

rt_work_end rt_lost_moves_find(rt_runner *runner, const rt_scenario *game, rt_pins *pins,
                               rt_error *err)
{
    finder self = {rt_runner_side(runner, 0), .err = err, .end = RT_WORK_DONE};
    self.game = rt_scenario_copy(&self.arena, game);
    if (find_last_move(&self, find_last_step(&self))) {
        self.game.choosing = RT_EVENLY;
        self.end = rt_pins_keep(pins, &self.game, err) ? self.end : RT_WORK_FAILED;
    }
    rt_arena_free(&self.arena);
    return self.end;
}
