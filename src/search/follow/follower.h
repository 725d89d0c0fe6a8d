/* One build that follows logs, and what has been learnt of it from game to game. */
#ifndef RT_SEARCH_FOLLOW_FOLLOWER_H
#define RT_SEARCH_FOLLOW_FOLLOWER_H

#include "core/table.h"
#include "run/runner.h"
#include "search/follow/history.h"
#include "search/odds/known_pools.h"

typedef struct {
    rt_runner runner; /* with one build */
    rt_arena *arena;  /* for the four below */
    rt_error *err;
    rt_work_end end; /* once it is not RT_WORK_DONE, nothing more is played */

    const rt_trace *fault; /* the first crash or time-out */
    const char *unstable;  /* how it first showed that it is not deterministic */
    const char *unsound;   /* how a pool proved false; nothing more is played then */
    const char *flaw;      /* of its states, which have not been loaded since */
    int64_t mishaps;       /* how often any of those has come up */

    size_t state_bytes; /* of the first that it was seen to save; or 0 */
    int64_t test_steps; /* that tests of its states have taken */

    rt_dice_pools pools;
    bool lists_single_dice; /* with no use of its pools */

    rt_table listings; /* by the state and the step that they are of */
    rt_arena cache;
    size_t cached_bytes;
} rt_follower;

/* It must not move after this. Fails if the engine keeps its own dice. */
RT_MUST_USE bool rt_follower_begin(rt_follower *self, rt_runner *whole, int side, rt_arena *arena,
                                   rt_error *err);
void rt_follower_forget_listings(rt_follower *self);
void rt_follower_free(rt_follower *self);

static inline bool rt_follower_loads_states(const rt_follower *self)
{
    return !self->flaw;
}

static inline bool rt_follower_has_states(const rt_follower *self)
{
    return self->state_bytes && !self->flaw;
}

static inline void rt_follower_note_state(rt_follower *self, rt_str state)
{
    self->state_bytes = self->state_bytes ? self->state_bytes : state.len;
}

/* Time must not decide a verdict, but the size of a state may, and a step from a large one is slow.
 * So a reserve, which is meant to last some seconds, pays for fewer of those. */
static inline int64_t rt_follower_step_weight(const rt_follower *self)
{
    enum { BYTES_FOR_A_STEP = 500 };
    return 1 + (int64_t)self->state_bytes / BYTES_FOR_A_STEP;
}

static inline bool rt_follower_can_go_on(const rt_follower *self)
{
    return self->end == RT_WORK_DONE && !self->unsound && !rt_runner_has_given_up(&self->runner);
}

void rt_follower_note_fault(rt_follower *self, const rt_trace *fault);

/* A step came out otherwise when the game was played from its start. If states were loaded, they
 * are blamed and given up. Otherwise the engine is not deterministic. */
void rt_follower_note_mismatch(rt_follower *self, const rt_log *log, size_t step);

/* Whether a trace of the history, played from the start, fits the log. If not, that is noted. */
bool rt_follower_accepts(rt_follower *self, const rt_log *log, const rt_trace *trace);

/* Plays a history from the start, and then a way of the next step. NULL unless the history fits and
 * the way is as it was; if not, that is noted. The trace lives in the arena. */
const rt_trace *rt_follower_replay_way(rt_follower *self, const rt_log *log,
                                       const rt_history *history, const rt_way *way,
                                       rt_arena *arena);

/* The same for a history alone. */
const rt_trace *rt_follower_replay(rt_follower *self, const rt_log *log, const rt_history *history,
                                   bool saves, rt_arena *arena);

#endif
