#include "search/shorten/tasks.h"

#include "core/dice.h"
#include "core/digest.h"
#include "core/lookup.h"
#include "model/compare.h"

#include <math.h>

enum { SETS_WEIGHED = 32 };

static const double FIRST_NEED = 0.2, MOST_NEED = 0.9; /* one of several like moves may still go */

static uint64_t digest_without_numbers(rt_arena *arena, rt_str text)
{
    rt_buf folded = {0};
    rt_label_fold(&folded, text);
    return rt_digest(rt_buf_finish(&folded, arena));
}

static void name_task(rt_arena *arena, rt_move_task *task)
{
    rt_str text = rt_value_json(arena, task->move->value);
    task->player = rt_digest(task->move->key) + task->slot;
    task->kind = digest_without_numbers(arena, text);
    task->verb = digest_without_numbers(arena, (rt_str){text.at, strcspn(text.at, " ,")});
}

rt_tasks rt_tasks_of(rt_shortener *search, rt_turns *turns)
{
    rt_tasks tasks = {0};
    size_t last = rt_best_length(search) - 1;
    for (size_t step = 0, from = 0, slot = 0; step <= last; step++) {
        const rt_step played = rt_steps_at(search->best.steps, step);
        rt_move_task task = {from, step, rt_awaited_move(turns, &played), .slot = slot};
        if (task.move)
            name_task(&search->scratch, &task);
        if (task.move || step == last) {
            *RT_PUSH(&search->scratch, tasks.at, tasks.count) = task;
            from = step + 1;
        }
        slot = (slot + (!task.move || turns->ends_turn)) % turns->round;
    }
    return tasks;
}

/* The moves that open a game with no wait before them, as placing the first pieces, cannot go. */
static size_t count_opening(rt_tasks tasks)
{
    size_t count = 0;
    while (count + 1 < tasks.count && tasks.at[count].step == count)
        count++;
    return count;
}

/* Leaves out tasks that are like some one: all of them, or those from that one on, or a few. */
static void leave_out_some(rt_shortener *search, rt_tasks tasks, size_t opening)
{
    size_t end = tasks.count - 1, pick = opening + rt_any_below(search, end - opening);
    const rt_move_task sample = tasks.at[pick];
    size_t likeness =
        rt_any_below(search, 4); /* by the verb, none, or twice as often by the kind */
    bool is_by_player = rt_any_below(search, 4);
    size_t from = rt_any_below(search, 2) ? pick : opening;
    if (rt_any_below(search, 3) == 0)
        end = pick + rt_any_size(search, end - pick);
    for (rt_move_task *task = tasks.at + from; task < tasks.at + end; task++)
        task->is_left_out |= (!is_by_player || task->player == sample.player) &&
                             (likeness != 0 || task->verb == sample.verb) &&
                             (likeness < 2 || task->kind == sample.kind);
}

typedef struct {
    double chance;
    bool is_listed;
} need;

static need *need_of(rt_task_memory *memory, const rt_move_task *task)
{
    uint64_t key = task->kind + task->player;
    rt_table_entry *entry = rt_table_put(&memory->needs, rt_key_of(&key));
    if (!entry->value) {
        entry->value = RT_NEW(memory->needs.arena, need, 1);
        ((need *)entry->value)->chance = FIRST_NEED;
    }
    return entry->value;
}

bool rt_task_seems_needed(rt_task_memory *memory, const rt_move_task *task)
{
    return need_of(memory, task)->chance > 0.5;
}

typedef struct {
    RT_ARRAY(need *) needs;
    double hope; /* that none of them is needed */
} omission;

static omission omission_of(rt_task_memory *memory, rt_tasks tasks)
{
    omission self = {.hope = 1};
    RT_FOR_EACH (rt_move_task, task, tasks) {
        need *it = task->is_left_out ? need_of(memory, task) : NULL;
        if (it && !it->is_listed) {
            *RT_PUSH(&memory->search->scratch, self.needs.at, self.needs.count) = it;
            it->is_listed = true;
            self.hope *= 1 - it->chance;
        }
    }
    for (size_t i = 0; i < self.needs.count; i++)
        self.needs.at[i]->is_listed = false;
    return self;
}

/* By Bayes' rule. */
void rt_tasks_learn(rt_task_memory *memory, rt_tasks tasks, bool has_failed, double reliability)
{
    const omission left_out = omission_of(memory, tasks);
    for (size_t i = 0; i < left_out.needs.count; i++) {
        double *chance = &left_out.needs.at[i]->chance;
        *chance =
            has_failed ? *chance / 2 : fmin(*chance / (1 - reliability * left_out.hope), MOST_NEED);
    }
}

static uint64_t digest_of_kept(rt_tasks tasks, const uint64_t *digests, uint64_t purpose)
{
    uint64_t digest = purpose;
    for (size_t i = 0; i + 1 < tasks.count; i++)
        if (!tasks.at[i].is_left_out)
            digest = rt_dice_mix(digest + digests[i]) + tasks.at[i].slot;
    return digest;
}

/* A large set counts for less than its size, since the game must then be mended in many places. */
static double promise_of(rt_task_memory *memory, rt_tasks tasks)
{
    double size = 0;
    RT_FOR_EACH (rt_move_task, task, tasks)
        size += task->is_left_out;
    return sqrt(size) * omission_of(memory, tasks).hope;
}

size_t rt_tasks_leave_out(rt_task_memory *memory, rt_tasks *tasks, uint64_t purpose)
{
    rt_shortener *search = memory->search;
    rt_arena *arena = &search->scratch;
    const rt_tasks all = *tasks;
    size_t opening = count_opening(all), first = 0;
    uint64_t *digests = RT_NEW(arena, uint64_t, all.count), chosen = 0;
    double most = 0;
    for (size_t i = 0; i + 1 < all.count; i++)
        digests[i] = rt_digest(rt_value_json(arena, all.at[i].move->value));
    for (size_t i = 0; i < SETS_WEIGHED && opening + 1 < all.count; i++) {
        rt_tasks set = all;
        set.at = memcpy(RT_NEW(arena, rt_move_task, all.count), all.at, all.count * sizeof *all.at);
        do
            leave_out_some(search, set, opening);
        while (rt_any_below(search, 3) == 0);
        uint64_t digest =
            digest_of_kept(set, digests, purpose * RT_MOST_WAYS + memory->turns->guess);
        double promise = promise_of(memory, set);
        if (promise > most && !rt_table_get(&memory->tried, rt_key_of(&digest))) {
            most = promise;
            chosen = digest;
            *tasks = set;
        }
    }
    rt_table_put(&memory->tried, rt_key_of(&chosen))->value = memory;
    while (first + 1 < tasks->count && !tasks->at[first].is_left_out)
        first++;
    return first;
}

size_t rt_tasks_reorder(rt_shortener *search, rt_tasks tasks)
{
    size_t last = tasks.count - 1, opening = count_opening(tasks);
    if (last < opening + 2)
        return last;
    size_t low = opening + rt_any_below(search, last - opening - 1);
    size_t span = rt_any_size(search, last - 1 - low);
    rt_move_task *at = tasks.at + low;
    bool comes_sooner = rt_any_below(search, 2);
    const rt_move_task moved = at[comes_sooner ? span : 0];
    memmove(at + comes_sooner, at + !comes_sooner, span * sizeof *at);
    at[comes_sooner ? 0 : span] = moved;
    return low;
}
