/* Pools. The kit knows which are open, and on request marks where each starts and ends. The game
 * fills in a mark's values after it is made, so marks are written only when the scenario ends. */
#include "play.h"

#include "core/number.h"

struct rt_open_pool {
    const char *name;
    rt_open_pool *outer;
    size_t depth;
};

typedef enum { POOL_STARTS, POOL_RETURNS, POOL_IS_ABANDONED } mark_kind;

struct rt_pool_mark {
    size_t step, draws;
    mark_kind kind;
    rt_out values; /* a list: the arguments, or the result if it is not null */
    rt_pool_mark *next;
};

/* Marks the innermost pool. Returns the mark's values, or NULL if there is no mark. */
static rt_out *mark_pool(rt_play *play, mark_kind kind)
{
    if (!play->wants_pools || rt_play_is_over(play) || play->steps_finished == play->steps->count)
        return NULL;
    rt_pool_mark *mark = rt_arena_take(play->arena, sizeof *mark);
    *mark = (rt_pool_mark){.step = play->steps_finished,
                           .draws = play->step_draws,
                           .kind = kind,
                           .values = rt_out_root(play, play->arena, RT_LIST)};
    mark->values.pool = play->pool->name;
    mark->values.takes_one_item = kind == POOL_RETURNS;
    *(play->last_mark ? &play->last_mark->next : &play->first_mark) = mark;
    play->last_mark = mark;
    return &mark->values;
}

size_t rt_count_open_pools(const rt_play *play)
{
    return play->pool ? play->pool->depth : 0;
}

rt_out *rt_begin_pool(rt_play *play, const char *name)
{
    if (play->bot)
        return NULL;
    rt_open_pool *pool = rt_arena_take(play->arena, sizeof *pool);
    *pool = (rt_open_pool){.name = rt_str_copy(play->arena, rt_str_of(name)).at,
                           .outer = play->pool,
                           .depth = rt_count_open_pools(play) + 1};
    play->pool = pool;
    return mark_pool(play, POOL_STARTS);
}

rt_out *rt_end_pool(rt_play *play)
{
    if (play->bot)
        return NULL;
    if (!play->pool) {
        rt_fail(play, "rt_end_pool() is called with no pool open");
        return NULL;
    }
    rt_out *result = mark_pool(play, POOL_RETURNS);
    play->pool = play->pool->outer;
    return result;
}

void rt_abandon_pools(rt_play *play, size_t keep)
{
    for (; rt_count_open_pools(play) > keep; play->pool = play->pool->outer)
        mark_pool(play, POOL_IS_ABANDONED);
}

void rt_play_forbid_in_pool(rt_play *play, const char *choice)
{
    if (play->pool && choice)
        rt_fail(play, "the choice \"%s\" is made inside the pool \"%s\"", choice, play->pool->name);
    else if (play->pool)
        rt_fail(play, "a step ends inside the pool \"%s\"", play->pool->name);
}

/* Returns how many pools are open then. */
static size_t begin_call(rt_play *play, const char *name, const int64_t *arguments, size_t count)
{
    rt_out *list = rt_begin_pool(play, name);
    for (size_t i = 0; i < count; i++)
        rt_out_int(list, NULL, arguments[i]);
    return rt_count_open_pools(play);
}

static int64_t end_call(rt_play *play, size_t open_pools, int64_t result)
{
    if (rt_count_open_pools(play) > open_pools)
        rt_fail(play, "the pool \"%s\" is never ended", play->pool->name);
    rt_out_int(rt_end_pool(play), NULL, result);
    return result;
}

int64_t rt_pool0(rt_play *play, const char *name, int64_t (*function)(rt_play *))
{
    size_t open_pools = begin_call(play, name, NULL, 0);
    return end_call(play, open_pools, function(play));
}

int64_t rt_pool1(rt_play *play, const char *name, int64_t (*function)(rt_play *, int64_t),
                 int64_t a)
{
    size_t open_pools = begin_call(play, name, &a, 1);
    return end_call(play, open_pools, function(play, a));
}

int64_t rt_pool2(rt_play *play, const char *name, int64_t (*function)(rt_play *, int64_t, int64_t),
                 int64_t a, int64_t b)
{
    size_t open_pools = begin_call(play, name, (int64_t[]){a, b}, 2);
    return end_call(play, open_pools, function(play, a, b));
}

int64_t rt_pool3(rt_play *play, const char *name,
                 int64_t (*function)(rt_play *, int64_t, int64_t, int64_t), int64_t a, int64_t b,
                 int64_t c)
{
    size_t open_pools = begin_call(play, name, (int64_t[]){a, b, c}, 3);
    return end_call(play, open_pools, function(play, a, b, c));
}

static void write_mark(rt_buf *reply, const rt_pool_mark *mark)
{
    const rt_value *values = mark->values.value;
    rt_buf_putc(reply, '[');
    rt_number_write_int(reply, (int64_t)mark->step);
    rt_buf_putc(reply, ',');
    rt_number_write_int(reply, (int64_t)mark->draws);
    if (mark->kind == POOL_STARTS) {
        rt_buf_putc(reply, ',');
        rt_json_write_text(reply, rt_str_of(mark->values.pool));
        rt_buf_putc(reply, ',');
        rt_json_write(reply, values);
    } else if (mark->kind == POOL_RETURNS) {
        rt_buf_putc(reply, ',');
        rt_json_write(reply, values->count ? values->items[0] : &(rt_value){.type = RT_NULL});
    }
    rt_buf_putc(reply, ']');
}

void rt_play_write_pools(const rt_play *play)
{
    size_t listed_steps = play->steps_finished + (play->step_draws > 0);
    const rt_pool_mark *first = play->first_mark;
    if (!first || first->step >= listed_steps)
        return;
    for (const rt_pool_mark *mark = first; mark && mark->step < listed_steps; mark = mark->next) {
        rt_buf_puts(play->reply, mark == first ? ",\"pools\":[" : ",");
        write_mark(play->reply, mark);
    }
    rt_buf_putc(play->reply, ']');
}
