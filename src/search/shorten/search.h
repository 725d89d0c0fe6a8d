/* What the parts of the search for a shorter game share: the best game so far, and trying another.
 */
#ifndef RT_SEARCH_SHORTEN_SEARCH_H
#define RT_SEARCH_SHORTEN_SEARCH_H

#include "search/shorten/positions.h"
#include "search/shrink/attempt.h"

/* A game that was played. It lives in its arena. */
typedef struct {
    rt_arena *arena;
    rt_steps steps;
    rt_position_row *positions; /* see rt_played_position() */
} rt_played;

/* How often each of some ways of doing a thing has been tried, and has worked. */
enum { RT_MOST_WAYS = 8 };
typedef struct {
    double tries[RT_MOST_WAYS], wins[RT_MOST_WAYS];
} rt_record;

typedef struct {
    rt_shrinker *shrinker;
    rt_runner *runner;
    rt_columns columns;
    rt_script script; /* of the best game, with its moves and dice */
    bool has_freedom; /* it has moves or dice to choose, and not only inputs */
    rt_played best;   /* which lacks the last step, if that is a crash */

    rt_arena arena;   /* for the whole search */
    rt_arena of_best; /* until there is another best */
    rt_arena scratch; /* for one try of a method */
} rt_shortener;

/* `best` may have no steps, as after a crash in the first. */
void rt_shortener_begin(rt_shortener *self, rt_shrinker *shrinker);
void rt_shortener_free(rt_shortener *self);
/* After a game has failed, and so has become the shrinker's example. */
void rt_shortener_take_best(rt_shortener *self);

static inline size_t rt_best_length(const rt_shortener *self)
{
    return self->script.steps.count;
}

/* Plays a script that is no longer than the best. Unless it fails, `played` gets what came of it,
 * in the script's arena; that has no steps after a crash, or if the budget is spent. */
rt_try_end rt_shortener_try(rt_shortener *self, const rt_script *script, rt_try_kind kind,
                            rt_played *played);

/* The position before a step, up to the one after the last. */
rt_position_row rt_played_position(const rt_shortener *self, const rt_played *game, size_t step);

/* The first `count` of the best game's inputs, with no move or die. */
rt_script rt_open_script(const rt_shortener *self, rt_arena *arena, size_t count);
/* Has a step make the moves of one that was played, and roll its dice if they can be forced. */
void rt_copy_step(const rt_shortener *self, rt_script *script, size_t step, const rt_step *played);
/* The same, as a step with no input that borrows nothing. */
rt_script_step rt_keep_step(const rt_shortener *self, rt_arena *arena, const rt_step *played);
/* Has the open moves and dice of a script fall anew. */
void rt_change_seed(rt_shortener *self, rt_script *script);

/* Of a step's moves, and the branches that its dice took. */
uint64_t rt_step_digest(rt_arena *arena, const rt_step *step, uint64_t seed);
bool rt_step_offers(const rt_step *step, rt_str name, const rt_value *move);
/* `moves` is a map, or NULL. */
bool rt_step_offers_all(const rt_step *step, const rt_value *moves);

/* One of the first `count` ways, at random, in proportion to how often each has worked. */
size_t rt_record_choose(rt_shortener *self, const rt_record *record, size_t count);
void rt_record_add(rt_record *record, size_t way, bool has_worked);

static inline size_t rt_any_below(rt_shortener *self, size_t count)
{
    return rt_runner_random_below(self->runner, count);
}

/* From 1 to `most`, where each doubling is as likely as any other. */
size_t rt_any_size(rt_shortener *self, size_t most);

#endif
