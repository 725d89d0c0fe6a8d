/* What the kit's files share: the state of one scenario. */
#ifndef RT_KIT_PLAY_H
#define RT_KIT_PLAY_H

#include "lines.h"

#include "core/dice.h"
#include "ruletrace/kit.h"

struct rt_in {
    rt_play *play;
    const rt_value *value; /* NULL when absent */
    const rt_in *parent;   /* with `key` or `index`, this spells the field's name */
    rt_str key;
    size_t index;

    /* For a map: */
    const rt_member *order; /* its members as the request lists them; `value` has them sorted */
    rt_in **fields;         /* one for each member, NULL until that is read */
    const char **asked;     /* for "did you mean": the keys that were asked for and absent */
    size_t asked_count;
    bool allows_unknown;
    rt_in *next_unchecked;

    rt_in **items; /* for a list: NULL until an item is read */
};

struct rt_out {
    rt_play *play;
    rt_arena *arena; /* the scenario's, or a shorter-lived one for what a bot makes */
    rt_value *value;
    unsigned depth;
    bool keeps_order;    /* as a state does: its maps are not sorted, and can only be written */
    rt_value *places;    /* for such a map: the index of each key's member */
    const char *pool;    /* the name of the pool whose value this is, or NULL */
    bool takes_one_item; /* a list that stands for a pool's result */
};

/* The state of the stand-ins. */
typedef struct rt_sequence rt_sequence;
typedef struct {
    rt_arena *arena;
    rt_sequence *sequences; /* what was drawn after each seed */
    rt_sequence *sequence;  /* that of the latest seed, or NULL */
    size_t taken;           /* the calls since that seed */
    const char *unsaved;    /* why the game has state that no save holds, or NULL */
} rt_generator;

/* One call of a bot, with its own stream of dice. */
typedef struct {
    rt_str name; /* of the choice */
    uint32_t rolls;
    rt_arena arena; /* freed when the bot returns, since looking ahead can take much */
    rt_out outcome; /* which is dropped */
} rt_bot_call;

typedef struct rt_open_pool rt_open_pool;
typedef struct rt_pool_mark rt_pool_mark;

struct rt_play {
    rt_arena *arena; /* lasts for the scenario */
    rt_dice dice;
    rt_generator generator;
    rt_in *given;
    const rt_value *steps;
    size_t steps_begun, steps_finished;
    rt_in *unchecked; /* maps that rt_accept() has yet to search for unread fields */

    rt_buf *reply;     /* the step in hand is written here as it goes */
    size_t step_draws; /* how many draws that step has */
    size_t draws;      /* and the scenario */
    rt_out outcome;

    rt_in *step;               /* the input of the step in hand; NULL before the first */
    const rt_value *preferred; /* see rt_preferred_index() */
    bool is_brief;             /* a choice that takes its preferred value lists no other option */
    bool is_even;              /* an open choice takes no weights and asks no bot */
    rt_bot_call *bot;          /* NULL unless one runs */
    bool wants_lines;
    const rt_value *save; /* the steps to save the state after, rising; or NULL */
    /* The reply's lists; each NULL until it has an item. */
    rt_value *choices, *weights, *bots, *notes, *states;
    bool wants_more_steps; /* the rule asked for one after the last */

    rt_open_pool *pool; /* the innermost, or NULL. Those of a bot do not count */
    bool wants_pools;
    rt_pool_mark *first_mark, *last_mark;

    const char *rejection, *failure;
};

static inline bool rt_play_is_over(const rt_play *play)
{
    return play->rejection || play->failure;
}

/* Plays the scenario, and appends the members of its reply, after "id", to play->reply. */
void rt_play_run(rt_play *play, const rt_rule *rule);

/* The same in a child process. Returns NULL, or why that gave no reply. */
const char *rt_play_run_in_child(rt_play *play, const rt_rule *rule);
bool rt_play_can_fork(void);

/* Sets the scenario that rt_range() rolls in, or NULL. */
void rt_stand_in_use(rt_play *play);

/* An empty map or list, at the top level. */
static inline rt_out rt_out_root(rt_play *play, rt_arena *arena, rt_type type)
{
    return (rt_out){.play = play, .arena = arena, .value = rt_value_new(arena, type), .depth = 1};
}

/* `given`, or the input of a step. Its maps need not be sorted. */
rt_in *rt_in_root(rt_play *play, const rt_value *map);

/* When all steps are finished, the last one is still in hand. */
static inline size_t rt_play_step_in_hand(const rt_play *play)
{
    size_t finished = play->steps_finished;
    return finished > 0 && finished == play->steps->count ? finished - 1 : finished;
}

/* Weights as whole numbers, in `arena`, whose sum is 1 to 2^53. NULL after failing the
 * scenario, with a message about this kind of call. */
const int64_t *rt_weights_read(rt_play *play, rt_arena *arena, const char *kind, const char *label,
                               const double *weights, size_t count);
int64_t rt_gcd(int64_t a, int64_t b);

/* Whether the request asks for the state after this step. */
bool rt_play_saves(const rt_play *play, size_t step);

/* Fails if a pool is open. This choice is being made; or with NULL, a step is ending. */
void rt_play_forbid_in_pool(rt_play *play, const char *choice);

/* Appends the marks of the steps that the reply lists. */
void rt_play_write_pools(const rt_play *play);

/* Appends the reply's lists and lines, and why no state would be whole. */
void rt_play_write_lists(const rt_play *play);

#endif
